// A fitted mixture: the members of its saved form, and methods that ask the core about it.
import { core } from '../engine/core.js';
import { Session, type Placement } from '../engine/session.js';
import { chunksOf, matchFeatures, type Features } from './data/features.js';
import { allocate, RowMajor } from './data/matrix.js';
import { mapRows } from './data/transfer.js';
import { openFitting } from './fitting.js';
import { forCore, onlyPlacement, placementOf } from './options.js';
import type { Cell, Data, Matrix, Projection } from './types/data.js';
import type { Bootstrap, Mixture, SavedMixture } from './types/mixture.js';
import type { BootstrapOptions, ComputeOptions, FitOptions, MixtureParameters } from './types/options.js';
import { frozen, isRecord, parseSaved, plain, stopReasonOf } from './values.js';

// prettier-ignore
const members = [
  'k', 'covariance', 'columns', 'transform', 'family', 'degreesOfFreedom', 'weights', 'means', 'covariances', 'noise',
  'noiseBox', 'logLikelihood', 'parameterCount', 'bic', 'aic', 'icl', 'rowCount', 'iterations', 'converged', 'trace',
  'candidates', 'warnings',
] as const;
/** Those that the methods need. */
const density = [
  'columns',
  'transform',
  'family',
  'degreesOfFreedom',
  'weights',
  'means',
  'covariances',
  'noise',
  'noiseBox',
] as const;

/** The options that a refit must share. */
const estimator = ['regularization', 'precision', 'tolerance', 'prior', 'fixed', 'degreesOfFreedom'];

type Members = Pick<Mixture, (typeof members)[number]>;
export type Saved = SavedMixture & Members & { readonly options: FitOptions };

const pick = (record: object, names: readonly string[]): object =>
  Object.fromEntries(names.filter((name) => name in record).map((name) => [name, Reflect.get(record, name)]));

class Methods implements Omit<Mixture, keyof Members | 'stopReason'> {
  readonly #saved: Saved;

  constructor(saved: Saved) {
    this.#saved = saved;
  }

  async predict(data: Data, options: ComputeOptions = {}): Promise<Int32Array> {
    return this.#map('predict', data, onlyPlacement(options), Int32Array);
  }

  async predictProba(data: Data, options: ComputeOptions = {}): Promise<Matrix> {
    const width = this.#saved.k + (this.#saved.noise > 0 ? 1 : 0);
    const values = await this.#map('predictProba', data, onlyPlacement(options), Float64Array, width);
    return new RowMajor(values, width);
  }

  async logDensity(data: Data, options: ComputeOptions = {}): Promise<Float64Array> {
    return this.#map('logDensity', data, onlyPlacement(options), Float64Array);
  }

  async outlierScore(data: Data, options: ComputeOptions = {}): Promise<Float64Array> {
    return this.#map('outlierScore', data, onlyPlacement(options), Float64Array);
  }

  async impute(data: Data, options: ComputeOptions = {}): Promise<Matrix> {
    return this.#mapCells('impute', data, onlyPlacement(options));
  }

  async rescale(data: Data, options: ComputeOptions & { inverse?: boolean } = {}): Promise<Matrix> {
    const placement = onlyPlacement(options, 'inverse');
    return this.#mapCells(options.inverse ? 'unscale' : 'rescale', data, placement);
  }

  async sample(
    count: number,
    options: ComputeOptions & { seed?: number } = {},
  ): ReturnType<Mixture['sample']> {
    const { columns } = this.#saved;
    return this.#open(onlyPlacement(options, 'seed')).use(async (session) => {
      const draw = (rows: number): Promise<Record<'values' | 'labels', Float64Array>> =>
        session.call('sample', plain({ count, rows, seed: options.seed }));
      // The core checks the count before anything is allocated for it.
      await draw(0);
      const values = allocate(Float64Array, count, columns.length);
      const labels = allocate(Int32Array, count);
      for (const [first, rows] of chunksOf(count, columns.length)) {
        const chunk = await draw(rows);
        values.set(chunk.values, first * columns.length);
        labels.set(chunk.labels, first);
      }
      return Object.assign(new RowMajor(values, columns.length, columns), { labels });
    });
  }

  async condition(row: ArrayLike<Cell> | object, options: ComputeOptions = {}): Promise<Mixture> {
    const blank = Object.fromEntries(this.#saved.columns.map((name) => [name, NaN]));
    const features = await matchFeatures(
      [isRecord(row) ? { ...blank, ...row } : row],
      this.#saved.columns,
      false,
    );
    return this.#derive('condition', { first: 0, values: features.read(0, 1) }, options);
  }

  async project(projection: Projection, options: ComputeOptions = {}): Promise<Mixture> {
    return this.#derive('project', plain(projection), options);
  }

  async bootstrap(data: Data, options: BootstrapOptions = {}): Promise<Bootstrap> {
    placementOf(options);
    const { rowWeights, sampleWeights, labels, ...rest } = options;
    const saved = this.#saved;
    const { algorithm } = saved.options;
    const session = await openFitting(await this.#features(data), {
      ...pick(saved.options, estimator),
      // The other algorithms are only other ways to EM's own maximum.
      algorithm: algorithm === 'hard' || algorithm === 'variational' ? algorithm : undefined,
      rowWeights,
      sampleWeights,
      labels,
      ...pick(saved, ['covariance', 'transform', 'family']),
      init: pick(saved, [
        'weights',
        'means',
        'covariances',
        'degreesOfFreedom',
        'noise',
      ]) as MixtureParameters,
      workers: options.workers,
      signal: options.signal,
    });
    const { onProgress } = options;
    const result = await session.use(() =>
      session.call<Bootstrap>('bootstrap', forCore(rest), { onProgress }),
    );
    onProgress?.({ fraction: 1 });
    return frozen(result);
  }

  toJSON(): SavedMixture {
    return structuredClone(this.#saved);
  }

  #features(data: Data): Promise<Features> {
    return matchFeatures(data, this.#saved.columns, this.#saved.options.columns !== undefined);
  }

  #open(placement: Placement): Session {
    return new Session(core, placement, 'querying', { model: plain(pick(this.#saved, density)) });
  }

  async #map<Results extends Float64Array | Int32Array>(
    command: string,
    data: Data,
    placement: Placement,
    Kind: new (length: number) => Results,
    width = 1,
  ): Promise<Results> {
    const features = await this.#features(data);
    const results = allocate(Kind, features.length, width);
    return this.#open(placement).use((session) =>
      mapRows(session, command, features, results, { cost: this.#saved.k / 2 }),
    );
  }

  async #mapCells(command: string, data: Data, placement: Placement): Promise<Matrix> {
    const { columns } = this.#saved;
    const values = await this.#map(command, data, placement, Float64Array, columns.length);
    return new RowMajor(values, columns.length, columns);
  }

  async #derive(command: string, input: unknown, options: ComputeOptions): Promise<Mixture> {
    return mixtureOf(
      await this.#open(onlyPlacement(options)).use((session) => session.call<Saved>(command, input)),
    );
  }
}

export function mixtureOf(saved: Saved): Mixture {
  return Object.freeze(
    Object.assign(new Methods(frozen(saved)), pick(saved, members) as Members, {
      stopReason: stopReasonOf(saved),
    }),
  );
}

/** Opens a model from `toJSON`'s object, or from its text. */
export async function load(saved: string | object, options: ComputeOptions = {}): Promise<Mixture> {
  const model = plain(parseSaved(saved));
  const session = new Session<Saved>(core, onlyPlacement(options), 'querying', { model, saved: true });
  return mixtureOf(await session.use(() => session.opened));
}

/** The mixture with these parameters, or those of a snapshot. It was fitted to no rows. */
export async function createMixture(
  parameters: MixtureParameters & { readonly columns?: readonly string[] },
  options: ComputeOptions = {},
): Promise<Mixture> {
  const session = new Session(core, onlyPlacement(options), 'querying', { model: plain(parameters) });
  return mixtureOf(await session.use(() => session.call<Saved>('save')));
}
