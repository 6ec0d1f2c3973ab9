import { loadModel } from '../driver/load.js';
import type { CensoredRegression, Hmm, StateSpace } from '../types/models.js';
import type { ComputeOptions } from '../types/options.js';
import { censoredRegression } from './censored.js';
import { hmm } from './hmm.js';
import { stateSpace } from './state-space.js';

/** Opens any of these models from `toJSON`'s object, or from its text. Its `kind` says which it is. */
export const load = (
  saved: string | object,
  options: ComputeOptions = {},
): Promise<Hmm | StateSpace | CensoredRegression> =>
  loadModel([hmm, stateSpace, censoredRegression], saved, options);
