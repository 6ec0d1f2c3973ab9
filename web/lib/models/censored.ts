import type { PerRow } from '../data/transfer.js';
import type { Cell, Data } from '../types/data.js';
import type {
  CensoredRegression,
  CensoredRegressionOptions,
  ModelRun,
  RegressionParameters,
} from '../types/models.js';
import type { ComputeOptions } from '../types/options.js';
import { asMatrix } from './answers.js';
import { Methods } from './fitted.js';
import { begin, solve, type Kind } from './solving.js';

const responses = (y: ArrayLike<Cell>): PerRow[] => [{ member: 'responses', option: 'y', cells: y ?? null }];

class RegressionMethods extends Methods {
  async predict(x: Data, options: ComputeOptions = {}): Promise<Float64Array> {
    return (await this.ask({ name: 'impute', data: x, options }, asMatrix)).values;
  }

  async impute(x: Data, y: ArrayLike<Cell>, options: ComputeOptions = {}): Promise<Float64Array> {
    return (await this.ask({ name: 'impute', data: x, options, perRow: responses(y) }, asMatrix)).values;
  }
}

export const censoredRegression: Kind<CensoredRegression> = {
  name: 'censored-regression',
  revive: (saved) => new RegressionMethods(saved) as RegressionMethods & CensoredRegression,
};

/** Fits a linear regression of `y` on `x`, where `y` is censored or truncated at a limit or two. */
export const fitCensoredRegression = (
  x: Data,
  y: ArrayLike<Cell>,
  options: CensoredRegressionOptions = {},
): Promise<CensoredRegression> => solve({ kind: censoredRegression, data: x, options, perRow: responses(y) });

/** Begins one run of `fitCensoredRegression` that the caller steps through. */
export const startCensoredRegression = (
  x: Data,
  y: ArrayLike<Cell>,
  options: CensoredRegressionOptions = {},
): Promise<ModelRun<RegressionParameters, CensoredRegression>> =>
  begin({ kind: censoredRegression, data: x, options, perRow: responses(y) });
