export { MixwellError, type ErrorCode, type Facts } from '../engine/errors.js';
export { toMatrix } from './data/features.js';
export { createMixture, fit, load, start } from './fit.js';
export { principalAxes, project } from './projection.js';
export { fitStream } from './stream.js';
export type * from './types/data.js';
export type * from './types/mixture.js';
export type * from './types/options.js';
