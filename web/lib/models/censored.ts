import { models } from '../../engine/models.js';
import type { PerRow } from '../data/transfer.js';
import { asMatrix } from '../driver/answers.js';
import { FittedModel } from '../driver/fitted.js';
import { fitToEnd } from '../driver/fitting.js';
import type { Kind } from '../driver/kind.js';
import { startRun } from '../driver/stepper.js';
import type { Cell, Data } from '../types/data.js';
import type {
  CensoredRegression,
  CensoredRegressionOptions,
  ModelRun,
  RegressionParameters,
} from '../types/models.js';
import type { ComputeOptions } from '../types/options.js';
import { ModelStepper, tableProblem } from './problem.js';

const responses = (y: ArrayLike<Cell>): PerRow[] => [{ member: 'responses', option: 'y', cells: y ?? null }];

class RegressionMethods extends FittedModel<CensoredRegression> {
  async predict(x: Data, options: ComputeOptions = {}): Promise<Float64Array> {
    return (await this.askWhole({ name: 'impute', data: x, options }, asMatrix)).values;
  }

  async impute(x: Data, y: ArrayLike<Cell>, options: ComputeOptions = {}): Promise<Float64Array> {
    return (await this.askWhole({ name: 'impute', data: x, options, perRow: responses(y) }, asMatrix)).values;
  }
}

export const censoredRegression: Kind<CensoredRegression> = {
  pool: models,
  name: 'censored-regression',
  Methods: RegressionMethods,
};

/** Fits a linear regression of `y` on `x`, where `y` is censored or truncated at a limit or two. */
export const fitCensoredRegression = (
  x: Data,
  y: ArrayLike<Cell>,
  options: CensoredRegressionOptions = {},
): Promise<CensoredRegression> => fitToEnd(tableProblem(censoredRegression, x, options, responses(y)));

/** Begins one run of `fitCensoredRegression` that the caller steps through. */
export const startCensoredRegression = (
  x: Data,
  y: ArrayLike<Cell>,
  options: CensoredRegressionOptions = {},
): Promise<ModelRun<RegressionParameters, CensoredRegression>> =>
  startRun(
    tableProblem(censoredRegression, x, options, responses(y)),
    ModelStepper<RegressionParameters, CensoredRegression>,
  );
