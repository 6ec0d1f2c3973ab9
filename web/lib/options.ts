// The options that are obeyed on this side of the core. All others are checked by the core itself.
import { MixwellError } from '../engine/errors.js';
import { availableWorkers } from '../engine/pool.js';
import type { Placement } from '../engine/session.js';
import type { ComputeOptions } from './types/options.js';

const mostWorkers = 64;
/** Nothing that the core reads is nested more deeply. */
const mostDepth = 7;

/** `Object` for an object of members, and `Map`, `Date`, `Promise` and so on for the built-in kinds. */
const kindOf = (value: object): string => Object.prototype.toString.call(value).slice('[object '.length, -1);

/** A value as a message shows it. */
export function show(value: unknown): string {
  if (typeof value === 'string') return `'${value.length > 40 ? `${value.slice(0, 40)}…` : value}'`;
  if (typeof value === 'function') return 'a function';
  if (typeof value === 'bigint') return `the BigInt ${value}`;
  if (isList(value)) return `a list of ${value.length}`;
  if (typeof value !== 'object' || value === null) return String(value);
  return kindOf(value) === 'Object' ? 'an object' : `an instance of ${kindOf(value)}`;
}

export const isList = (value: unknown): value is ArrayLike<unknown> =>
  Array.isArray(value) || (ArrayBuffer.isView(value) && 'length' in value);

export const isRecord = (value: unknown): value is Record<string, unknown> =>
  typeof value === 'object' && value !== null && !isList(value);

export function refuseOption(name: string, wanted: string, value: unknown): never {
  throw new MixwellError('invalid-option', `\`${name}\` must be ${wanted}, but is ${show(value)}.`);
}

/** Checks that there is an object of options, and the three among them that say where and how to compute. */
export function placementOf(options: ComputeOptions): Placement {
  if (!isRecord(options as unknown)) refuseOption('options', 'an object', options);
  const { workers = 'auto', signal, onProgress } = options as ComputeOptions & { onProgress?: unknown };
  if (workers !== 'auto' && !(Number.isInteger(workers) && workers >= 0 && workers <= mostWorkers)) {
    refuseOption('workers', `a whole number from 0 to ${mostWorkers}, or 'auto'`, workers);
  }
  if (signal !== undefined && typeof signal?.throwIfAborted !== 'function')
    refuseOption('signal', 'an AbortSignal', signal);
  if (onProgress !== undefined && typeof onProgress !== 'function')
    refuseOption('onProgress', 'a function', onProgress);
  return { workers: workers === 'auto' ? availableWorkers() : workers, signal };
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

/** A copy that can be sent to the core: JSON's kinds, and Float64Arrays. Anything else becomes its description. */
export function plain(value: unknown, parents: readonly object[] = []): unknown {
  if (typeof value === 'number' || typeof value === 'boolean' || typeof value === 'string') return value;
  if (value === null || value === undefined) return value;
  if (typeof value !== 'object' || parents.length === mostDepth || parents.includes(value))
    return show(value);
  const copy = (member: unknown): unknown => plain(member, [...parents, value]);
  if (!isList(value)) {
    if (kindOf(value) !== 'Object') return show(value);
    return Object.fromEntries(Object.entries(value).map(([name, member]) => [name, copy(member)]));
  }
  const items = Array.from(value);
  return items.every((item) => typeof item === 'number') ? new Float64Array(items) : items.map(copy);
}

/** The options for the core: plain, and without those that `placementOf` has taken. */
export const forCore = (options: object): unknown =>
  plain({ ...options, workers: undefined, signal: undefined, onProgress: undefined });

/** Freezes a result, and all within it. */
export function frozen<Value>(value: Value): Value {
  if (typeof value !== 'object' || value === null || ArrayBuffer.isView(value)) return value;
  if (!Array.isArray(value) || typeof value[0] === 'object') Object.values(value).forEach(frozen);
  return Object.freeze(value);
}

/** A saved model, from its text or as it is. */
export function parseSaved(saved: unknown): Record<string, unknown> {
  let model = saved;
  try {
    // An editor may have put a byte-order mark first, which `trim` removes.
    if (typeof saved === 'string') model = JSON.parse(saved.trim());
  } catch (cause) {
    throw new MixwellError('invalid-model', `The saved model is not whole JSON (${String(cause)}).`, {
      cause,
    });
  }
  if (isRecord(model)) return typeof model.toJSON === 'function' ? (model.toJSON() as typeof model) : model;
  throw new MixwellError(
    'invalid-model',
    `A saved model must be an object or its JSON, but is ${show(model)}.`,
  );
}
