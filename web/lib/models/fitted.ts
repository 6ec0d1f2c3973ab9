// What the results of these models share: their saved form, and a way to ask the core about it.
import { models } from '../../engine/models.js';
import { Session } from '../../engine/session.js';
import { chunksOf, matchFeatures } from '../data/features.js';
import { upload, type Layout, type PerRow } from '../data/transfer.js';
import { forCore, onlyPlacement } from '../options.js';
import type { Data } from '../types/data.js';
import type { SavedModel } from '../types/models.js';
import type { ComputeOptions } from '../types/options.js';
import { frozen, plain, stopReasonOf } from '../values.js';
import type { Collector, Shape } from './answers.js';

export interface Question {
  readonly name: string;
  readonly data: Data;
  readonly options: ComputeOptions;
  /** The options that it takes besides where to compute. */
  readonly allowed?: readonly string[];
  /** Arguments that the core reads beside the options. */
  readonly extra?: object;
  readonly perRow?: readonly PerRow[];
}

export class Methods {
  readonly #saved: SavedModel;

  /** The core has made `saved`, so it has the model's members and no others but those left out here. */
  constructor(saved: SavedModel) {
    this.#saved = frozen(saved);
    const { formatVersion, options, seed, ...members } = saved;
    Object.freeze(Object.assign(this, members, { stopReason: stopReasonOf(saved) }));
  }

  toJSON(): SavedModel {
    return structuredClone(this.#saved);
  }

  protected async ask<Result>(question: Question, collect: Collector<Result>): Promise<Result> {
    const { name, data, options, allowed = [], extra, perRow = [] } = question;
    const placement = onlyPlacement(options, ...allowed);
    const { trace, warnings, ...model } = this.#saved;
    const columns = model.columns as string[];
    const features = await matchFeatures(data, columns, 'columns' in (model.options as object));
    const input = { model: plain(model), columns, rows: features.length };
    return new Session<Layout>(models, placement, 'querying', input).use(async (session) => {
      await upload(session, await session.opened, features, perRow);
      const shape = await session.call<Shape>(name, forCore({ ...options, ...extra }));
      const { result, put } = collect(shape);
      for (const rows of chunksOf(shape.length, shape.width)) put(await session.call('fetch', rows), rows[0]);
      return result;
    });
  }
}
