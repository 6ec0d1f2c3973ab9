// A fitted mixture with all its methods.
import { matchFeatures } from '../data/features.js';
import { RowMajor } from '../data/matrix.js';
import type { Question } from '../driver/fitted.js';
import { openFit } from '../driver/fitting.js';
import type { Kind } from '../driver/kind.js';
import { withoutHistory } from '../driver/saved.js';
import { forCore, placementOf } from '../options.js';
import type { Cell, Data, Matrix } from '../types/data.js';
import type { Bootstrap, Mixture } from '../types/mixture.js';
import type { BootstrapOptions, ComputeOptions, FitOptions } from '../types/options.js';
import { frozen, isRecord } from '../values.js';
import { BasicMethods, mixtureKind } from './basic.js';
import { mixtureProblem } from './problem.js';

/** The options that a refit must share with the fit. */
const estimator = ['regularization', 'precision', 'tolerance', 'prior', 'fixed', 'degreesOfFreedom'];
/** The options that the fit may have chosen for itself, and that a refit takes from its result. */
const chosen = ['covariance', 'transform', 'family'];

const pick = (record: object, names: readonly string[]): object =>
  Object.fromEntries(Object.entries(record).filter(([name]) => names.includes(name)));

class MixtureMethods extends BasicMethods<Mixture> {
  predict(data: Data, options: ComputeOptions = {}): Promise<Int32Array> {
    return this.score({ name: 'predict', data, options }, Int32Array);
  }

  outlierScore(data: Data, options: ComputeOptions = {}): Promise<Float64Array> {
    return this.score({ name: 'outlierScore', data, options }, Float64Array);
  }

  impute(data: Data, options: ComputeOptions = {}): Promise<Matrix> {
    return this.askCells({ name: 'impute', data, options });
  }

  rescale(data: Data, options: ComputeOptions & { inverse?: boolean } = {}): Promise<Matrix> {
    return this.askCells({
      name: options?.inverse ? 'unscale' : 'rescale',
      data,
      options,
      allowed: ['inverse'],
    });
  }

  async condition(row: ArrayLike<Cell> | object, options: ComputeOptions = {}): Promise<Mixture> {
    const blank = Object.fromEntries(this.columns.map((name) => [name, NaN]));
    const features = await matchFeatures([isRecord(row) ? { ...blank, ...row } : row], this.columns, false);
    return this.derive('condition', { first: 0, values: features.read(0, 1) }, options);
  }

  async bootstrap(data: Data, options: BootstrapOptions = {}): Promise<Bootstrap> {
    placementOf(options);
    const { rowWeights, sampleWeights, labels, ...rest } = options;
    const { options: given, ...init } = withoutHistory(this.saved);
    const { algorithm } = given;
    const refit = {
      ...pick(given, estimator),
      // The other algorithms are only other ways to EM's own maximum.
      algorithm: algorithm === 'hard' || algorithm === 'variational' ? algorithm : undefined,
      rowWeights,
      sampleWeights,
      labels,
      ...pick(init, chosen),
      init: init as object,
      workers: options.workers,
      signal: options.signal,
    } as FitOptions;
    const session = await openFit(mixtureProblem(mixture, () => this.featuresOf(data), refit));
    const { onProgress } = options;
    const result = await session.use(() =>
      session.call<Bootstrap>('bootstrap', forCore(rest), { onProgress }),
    );
    onProgress?.({ fraction: 1 });
    return frozen(result);
  }

  /** Asks a question whose answer has the model's columns. */
  private async askCells(question: Question): Promise<Matrix> {
    const { columns } = this;
    return new RowMajor(await this.score(question, Float64Array, columns.length), columns.length, columns);
  }
}

export const mixture: Kind<Mixture> = /* @__PURE__ */ mixtureKind(MixtureMethods);
