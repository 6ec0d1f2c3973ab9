import { models } from '../../engine/models.js';
import { allocate, RowMajor } from '../data/matrix.js';
import { copyPlaces, placesFrom, type Collector } from '../driver/answers.js';
import { FittedModel } from '../driver/fitted.js';
import { fitToEnd } from '../driver/fitting.js';
import type { Kind } from '../driver/kind.js';
import { startRun } from '../driver/stepper.js';
import type { Data } from '../types/data.js';
import type {
  Beliefs,
  ModelRun,
  StateSpace,
  StateSpaceOptions,
  StateSpaceParameters,
} from '../types/models.js';
import type { ComputeOptions } from '../types/options.js';
import { ModelStepper, tableProblem } from './problem.js';

/** The core gives each row as a mean of `size` numbers, and then its covariance. */
const asBeliefs =
  (size: number): Collector<Beliefs> =>
  ({ width, length, logLikelihood, outliers }) => {
    const places = [placesFrom(0, size), placesFrom(size, size, size + 1), placesFrom(size, size * size)];
    const parts = places.map(
      (part) => new RowMajor(allocate(Float64Array, length, part.length), part.length),
    );
    const [means, variances, covariances] = parts;
    return {
      result: { means, variances, covariances, logLikelihood, outliers },
      put: (chunk, first) =>
        parts.forEach(({ values }, part) => copyPlaces(chunk, width, places[part], values, first)),
    };
  };

class StateSpaceMethods extends FittedModel<StateSpace> {
  declare readonly transition: number[][];
  declare readonly observation: number[][];

  filter(data: Data, options: ComputeOptions = {}): Promise<Beliefs> {
    return this.askWhole({ name: 'filter', data, options }, asBeliefs(this.transition.length));
  }

  smooth(data: Data, options: ComputeOptions = {}): Promise<Beliefs> {
    return this.askWhole({ name: 'smooth', data, options }, asBeliefs(this.transition.length));
  }

  forecast(data: Data, steps: number, options: ComputeOptions = {}): Promise<Beliefs> {
    return this.askWhole(
      { name: 'forecast', data, options, extra: { steps } },
      asBeliefs(this.observation.length),
    );
  }
}

export const stateSpace: Kind<StateSpace> = { pool: models, name: 'state-space', Methods: StateSpaceMethods };

/** Fits a linear Gaussian state-space model. */
export const fitStateSpace = (series: Data, options: StateSpaceOptions): Promise<StateSpace> =>
  fitToEnd(tableProblem(stateSpace, series, options));

/** Begins one run of `fitStateSpace` that the caller steps through. */
export const startStateSpace = (
  series: Data,
  options: StateSpaceOptions,
): Promise<ModelRun<StateSpaceParameters, StateSpace>> =>
  startRun(tableProblem(stateSpace, series, options), ModelStepper<StateSpaceParameters, StateSpace>);
