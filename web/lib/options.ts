// The options that are obeyed on this side of the core. All others are checked by the core itself.
import { MixwellError } from '../engine/errors.js';
import { availableWorkers } from '../engine/pool.js';
import type { Placement } from '../engine/session.js';
import type { ComputeOptions } from './types/options.js';
import { isRecord, plain, show } from './values.js';

const maxWorkers = 64;

export function refuseOption(name: string, wanted: string, value: unknown): never {
  throw new MixwellError('invalid-option', `\`${name}\` must be ${wanted}, but is ${show(value)}.`);
}

/** Checks that there is an object of options, and the three among them that say where and how to compute. */
export function placementOf(options: ComputeOptions): Placement {
  if (!isRecord(options as unknown)) refuseOption('options', 'an object', options);
  const { workers = 'auto', signal, onProgress } = options as ComputeOptions & { onProgress?: unknown };
  if (workers !== 'auto' && !(Number.isInteger(workers) && workers >= 0 && workers <= maxWorkers)) {
    refuseOption('workers', `a whole number from 0 to ${maxWorkers}, or 'auto'`, workers);
  }
  if (signal !== undefined && typeof signal?.throwIfAborted !== 'function')
    refuseOption('signal', 'an AbortSignal', signal);
  if (onProgress !== undefined && typeof onProgress !== 'function')
    refuseOption('onProgress', 'a function', onProgress);
  return { workers: workers === 'auto' ? availableWorkers() : workers, signal };
}

/** Checks `timeLimit`, and notes the moment from which it counts. */
export function timingOf({ timeLimit = Infinity }: { readonly timeLimit?: unknown }): {
  timeLimit: number;
  calledAt: number;
} {
  if (typeof timeLimit !== 'number' || !(timeLimit >= 0))
    refuseOption('timeLimit', 'a number of milliseconds', timeLimit);
  return { timeLimit, calledAt: Date.now() };
}

/** The placement of a call that takes no options but those and `others`. */
export function onlyPlacement(options: ComputeOptions, ...others: string[]): Placement {
  const placement = placementOf(options);
  const known = ['workers', 'signal', ...others];
  const unknown = Object.keys(options).find((name) => !known.includes(name));
  if (unknown === undefined) return placement;
  throw new MixwellError(
    'unknown-option',
    `There is no option \`${unknown}\`. The options are: ${known.join(', ')}.`,
  );
}

/** The options for the core: plain, and without those that `placementOf` has taken. */
export const forCore = (options: object): unknown =>
  plain({ ...options, workers: undefined, signal: undefined, onProgress: undefined });
