// A caller's values: told apart, shown in messages, and copied to and from the core.

/** Nothing that the core reads is nested more deeply. */
const maxDepth = 7;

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

/** A copy that can be sent to the core: JSON's kinds, and Float64Arrays. Anything else becomes its description. */
export function plain(value: unknown, parents: readonly object[] = []): unknown {
  if (typeof value === 'number' || typeof value === 'boolean' || typeof value === 'string') return value;
  if (value === null || value === undefined) return value;
  if (typeof value !== 'object' || parents.length === maxDepth || parents.includes(value)) return show(value);
  const copy = (member: unknown): unknown => plain(member, [...parents, value]);
  if (!isList(value)) {
    if (kindOf(value) !== 'Object') return show(value);
    return Object.fromEntries(Object.entries(value).map(([name, member]) => [name, copy(member)]));
  }
  const items = Array.from(value);
  return items.every((item) => typeof item === 'number') ? new Float64Array(items) : items.map(copy);
}

/** Freezes a result, and all within it. */
export function frozen<Value>(value: Value): Value {
  if (typeof value !== 'object' || value === null || ArrayBuffer.isView(value)) return value;
  if (!Array.isArray(value) || typeof value[0] === 'object') Object.values(value).forEach(frozen);
  return Object.freeze(value);
}
