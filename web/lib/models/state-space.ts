import { allocate, RowMajor } from '../data/matrix.js';
import type { Data } from '../types/data.js';
import type {
  Beliefs,
  ModelRun,
  StateSpace,
  StateSpaceOptions,
  StateSpaceParameters,
} from '../types/models.js';
import type { ComputeOptions } from '../types/options.js';
import { copyPlaces, placesFrom, type Collector } from './answers.js';
import { Methods } from './fitted.js';
import { begin, solve, type Kind } from './solving.js';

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

class StateSpaceMethods extends Methods {
  declare readonly transition: number[][];
  declare readonly observation: number[][];

  filter(data: Data, options: ComputeOptions = {}): Promise<Beliefs> {
    return this.ask({ name: 'filter', data, options }, asBeliefs(this.transition.length));
  }

  smooth(data: Data, options: ComputeOptions = {}): Promise<Beliefs> {
    return this.ask({ name: 'smooth', data, options }, asBeliefs(this.transition.length));
  }

  forecast(data: Data, steps: number, options: ComputeOptions = {}): Promise<Beliefs> {
    return this.ask(
      { name: 'forecast', data, options, extra: { steps } },
      asBeliefs(this.observation.length),
    );
  }
}

export const stateSpace: Kind<StateSpace> = {
  name: 'state-space',
  revive: (saved) => new StateSpaceMethods(saved) as StateSpaceMethods & StateSpace,
};

/** Fits a linear Gaussian state-space model. */
export const fitStateSpace = (series: Data, options: StateSpaceOptions): Promise<StateSpace> =>
  solve({ kind: stateSpace, data: series, options });

/** Begins one run of `fitStateSpace` that the caller steps through. */
export const startStateSpace = (
  series: Data,
  options: StateSpaceOptions,
): Promise<ModelRun<StateSpaceParameters, StateSpace>> => begin({ kind: stateSpace, data: series, options });
