// What the fitted models of every kind share: the members of a saved form, and the ways to ask the core about it.
import { Session, type Placement } from '../../engine/session.js';
import { chunksOf, matchFeatures, type Features } from '../data/features.js';
import { allocate } from '../data/matrix.js';
import { mapRows, type Layout, type PerRow } from '../data/transfer.js';
import { forCore, onlyPlacement } from '../options.js';
import type { Data } from '../types/data.js';
import type { SavedModel } from '../types/models.js';
import type { ComputeOptions } from '../types/options.js';
import { frozen, plain } from '../values.js';
import type { Collector, Shape } from './answers.js';
import { modelOf, type Kind } from './kind.js';
import { withoutHistory, type Saved } from './saved.js';
import { tableSupply } from './supply.js';

/** These are saved, but are no members of a model. */
const hidden = ['formatVersion', 'options', 'seed', 'passes'];

export interface Question {
  /** The core's command. */
  readonly name: string;
  readonly data: Data;
  readonly options: ComputeOptions;
  /** The options that it takes besides where to compute. */
  readonly allowed?: readonly string[];
}

export interface WholeQuestion extends Question {
  /** Arguments that the core reads beside the options. */
  readonly extra?: object;
  readonly perRow?: readonly PerRow[];
}

export class FittedModel<Model> {
  readonly #kind: Kind<Model>;
  readonly #saved: Saved;
  readonly #unknown?: object;

  constructor(kind: Kind<Model>, saved: Saved, unknown?: object) {
    this.#kind = kind;
    this.#saved = frozen(saved);
    this.#unknown = unknown;
    const isMember = (name: string): boolean =>
      !(hidden.includes(name) || kind.hidden?.includes(name) || name in this);
    Object.assign(this, Object.fromEntries(Object.entries(saved).filter(([name]) => isMember(name))), {
      // A saved model may say only whether its run converged.
      stopReason: saved.stopReason ?? (saved.converged ? 'converged' : 'max-iterations'),
    });
  }

  toJSON(): SavedModel {
    return structuredClone({ ...this.#saved, ...this.#unknown });
  }

  protected get saved(): Saved {
    return this.#saved;
  }

  /** The model's columns in other data. */
  protected featuresOf(data: Data): Promise<Features> {
    return matchFeatures(data, this.#saved.columns, 'columns' in this.#saved.options);
  }

  /** Opens the core's querying service on this model. The caller closes the session. */
  protected query<Opened>(placement: Placement, input?: object): Session<Opened> {
    const model = plain(withoutHistory(this.#saved));
    return new Session(this.#kind.pool, placement, 'querying', { ...input, model });
  }

  /** Asks for another model of this kind. */
  protected async derive(command: string, input: unknown, options: ComputeOptions): Promise<Model> {
    const session = this.query(onlyPlacement(options));
    return modelOf(this.#kind, await session.use(() => session.call<Saved>(command, input)));
  }

  /**
   * Asks a question that each row answers by itself with `width` values, so that workers can share the chunks.
   * A row takes about as long to answer as `cost` values take to copy.
   */
  protected async askRows<Results extends Float64Array | Int32Array>(
    { name, data, options, allowed = [] }: Question,
    Results: new (length: number) => Results,
    width: number,
    cost: number,
  ): Promise<Results> {
    const placement = onlyPlacement(options, ...allowed);
    const features = await this.featuresOf(data);
    const results = allocate(Results, features.length, width);
    return this.query(placement).use((session) => mapRows(session, name, features, results, { cost }));
  }

  /** Asks a question about all the rows together, such as a series. The answer comes back in chunks. */
  protected async askWhole<Result>(question: WholeQuestion, collect: Collector<Result>): Promise<Result> {
    const { name, data, options, allowed = [], extra, perRow } = question;
    const placement = onlyPlacement(options, ...allowed);
    const { input, send } = tableSupply(await this.featuresOf(data), perRow);
    return this.query<Layout>(placement, input).use(async (session) => {
      await send(session, await session.opened);
      const shape = await session.call<Shape>(name, forCore({ ...options, ...extra }));
      const { result, put } = collect(shape);
      for (const rows of chunksOf(shape.length, shape.width)) put(await session.call('fetch', rows), rows[0]);
      return result;
    });
  }
}
