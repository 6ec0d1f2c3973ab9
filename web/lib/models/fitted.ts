// What the results of these models share: their saved form, and a way to ask the core about it.
import { models } from '../../engine/models.js';
import { Session } from '../../engine/session.js';
import { chunksOf, matchFeatures } from '../data/features.js';
import { allocate, RowMajor } from '../data/matrix.js';
import { upload, type Layout, type PerRow } from '../data/transfer.js';
import { forCore, onlyPlacement } from '../options.js';
import type { Data, Matrix } from '../types/data.js';
import type { SavedModel } from '../types/models.js';
import type { ComputeOptions } from '../types/options.js';
import { frozen, plain } from '../values.js';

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

/** Makes the arrays for an answer of that shape, and gives a way to fill them, a chunk of rows at a time. */
export type Collector<Result> = (shape: Shape) => {
  result: Result;
  put(chunk: Float64Array, first: number): void;
};

interface Shape {
  readonly width: number;
  readonly length: number;
  readonly logLikelihood: number;
}

export const asMatrix: Collector<Matrix & { logLikelihood: number }> = ({ width, length, logLikelihood }) => {
  const values = allocate(Float64Array, length, width);
  return {
    result: Object.assign(new RowMajor(values, width), { logLikelihood }),
    put: (chunk, first) => values.set(chunk, first * width),
  };
};

/** Copies the listed places of each of a chunk's rows, which are `width` wide, into `to` from row `first`. */
export function copyPlaces(
  chunk: Float64Array,
  width: number,
  places: readonly number[],
  to: Float64Array | Int32Array,
  first: number,
): void {
  for (let from = 0, next = first * places.length; from < chunk.length; from += width) {
    for (const place of places) to[next++] = chunk[from + place];
  }
}

export const placesFrom = (first: number, count: number, stride = 1): number[] =>
  Array.from({ length: count }, (_, index) => first + index * stride);

export class Methods {
  readonly #saved: SavedModel;

  /** The core has made `saved`, so it has the model's members and no others but those left out here. */
  constructor(saved: SavedModel) {
    this.#saved = frozen(saved);
    const { formatVersion, options, seed, ...members } = saved;
    Object.freeze(Object.assign(this, members));
  }

  toJSON(): SavedModel {
    return structuredClone(this.#saved);
  }

  protected async ask<Result>(question: Question, collect: Collector<Result>): Promise<Result> {
    const { name, data, options, allowed = [], extra, perRow = [] } = question;
    const placement = onlyPlacement(options, ...allowed);
    const { trace, warnings, options: fitted, ...model } = this.#saved;
    const columns = model.columns as string[];
    const features = await matchFeatures(data, columns, 'columns' in (fitted as object));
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
