export { MixwellError, type ErrorCode } from '../../engine/errors.js';
export type * from '../types/models.js';
export { fitCensoredRegression, startCensoredRegression } from './censored.js';
export { fitHmm, startHmm } from './hmm.js';
export { load } from './load.js';
export { fitStateSpace, startStateSpace } from './state-space.js';
