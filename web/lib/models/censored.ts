import { models } from '../../engine/models.js';
import type { PerRow } from '../data/transfer.js';
import { asMatrix } from '../driver/answers.js';
import { FittedModel } from '../driver/fitted.js';
import { fitToEnd, type Problem } from '../driver/fitting.js';
import type { Kind } from '../driver/kind.js';
import { startRun } from '../driver/stepper.js';
import { refuseOption } from '../options.js';
import type { Cell, Data } from '../types/data.js';
import type {
  CensoredRegression,
  CensoredRegressionOptions,
  ModelRun,
  RegressionParameters,
  RowLimits,
} from '../types/models.js';
import type { ComputeOptions } from '../types/options.js';
import { isList } from '../values.js';
import { ModelStepper, tableProblem } from './problem.js';

const sides = ['lower', 'upper'] as const;

/** The lists that travel with the rows. Among the options, each list of limits becomes `true`, so it is never saved. */
function listsOf(y: ArrayLike<Cell>, limits?: RowLimits): { perRow: PerRow[]; marks: object } {
  const perRow: PerRow[] = [{ member: 'responses', option: 'y', cells: y ?? null }];
  const marks: Record<string, true> = {};
  for (const side of sides) {
    const limit: unknown = limits?.[side];
    if (limit === undefined || typeof limit === 'number') continue;
    if (!isList(limit)) refuseOption(side, 'a number, or a list with one for each row', limit);
    perRow.push({ member: side, option: side, cells: limit });
    marks[side] = true;
  }
  return { perRow, marks };
}

class RegressionMethods extends FittedModel<CensoredRegression> {
  async predict(x: Data, options: ComputeOptions = {}): Promise<Float64Array> {
    return (await this.askWhole({ name: 'impute', data: x, options }, asMatrix)).values;
  }

  async impute(x: Data, y: ArrayLike<Cell>, options: ComputeOptions & RowLimits = {}): Promise<Float64Array> {
    for (const side of sides) {
      if (this.saved.options[side] === true && options?.[side] === undefined)
        refuseOption(side, 'given again, since the fit had a limit for each row', undefined);
    }
    const { perRow, marks } = listsOf(y, options);
    const question = { name: 'impute', data: x, options, allowed: sides, extra: marks, perRow };
    return (await this.askWhole(question, asMatrix)).values;
  }
}

export const censoredRegression: Kind<CensoredRegression> = {
  pool: models,
  name: 'censored-regression',
  Methods: RegressionMethods,
};

const problemOf = (
  x: Data,
  y: ArrayLike<Cell>,
  options: CensoredRegressionOptions,
): Problem<CensoredRegression> => ({
  kind: censoredRegression,
  options,
  async supply() {
    const { perRow, marks } = listsOf(y, options);
    const table = await tableProblem(censoredRegression, x, options, perRow).supply();
    return { ...table, options: { ...options, ...marks } };
  },
});

/** Fits a linear regression of `y` on `x`, where `y` is censored or truncated at a limit or two. */
export const fitCensoredRegression = (
  x: Data,
  y: ArrayLike<Cell>,
  options: CensoredRegressionOptions = {},
): Promise<CensoredRegression> => fitToEnd(problemOf(x, y, options));

/** Begins one run of `fitCensoredRegression` that the caller steps through. */
export const startCensoredRegression = (
  x: Data,
  y: ArrayLike<Cell>,
  options: CensoredRegressionOptions = {},
): Promise<ModelRun<RegressionParameters, CensoredRegression>> =>
  startRun(problemOf(x, y, options), ModelStepper<RegressionParameters, CensoredRegression>);
