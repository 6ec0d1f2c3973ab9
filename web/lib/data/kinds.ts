// The options `kinds`, `response`, `predictors` and `covariates`. Only three things are known here: which columns they
// take, in what order the core wants those, and which are coded. The core checks the rest.
import { refuseOption } from '../options.js';
import { isList, isRecord } from '../values.js';
import { Levels } from './levels.js';

export interface KindOptions {
  readonly kinds?: unknown;
  readonly response?: unknown;
  readonly predictors?: unknown;
  readonly covariates?: unknown;
}

/** Whether a fit with these options may take other columns than the numeric ones, or in another order. */
export const hasKinds = ({ kinds, response, predictors, covariates }: KindOptions): boolean =>
  [kinds, response, predictors, covariates].some((option) => option !== undefined);

const isKind = (value: unknown): boolean =>
  typeof value === 'string' || (isRecord(value) && typeof value.kind === 'string');

/** Each column that has a role, with the option that names it. The response comes first. */
function rolesIn({ response, predictors, covariates }: KindOptions): Map<string, string> {
  const named: (readonly [unknown, string])[] = Object.entries({ predictors, covariates }).flatMap(
    ([option, keys = []]) => {
      if (!isList(keys)) refuseOption(option, 'a list of columns', keys);
      return Array.from(keys, (key, place) => [key, `${option}[${place}]`] as const);
    },
  );
  if (response !== undefined) named.unshift([response, 'response']);
  return new Map(
    named.map(([key, option]) => [
      typeof key === 'string' || typeof key === 'number'
        ? String(key)
        : refuseOption(option, "a column's name", key),
      option,
    ]),
  );
}

export class ColumnKinds {
  /** The kind of every column that is modelled, if the option gives one for all. */
  readonly #common: unknown;
  readonly #byName: ReadonlyMap<string, unknown>;
  readonly #roles: ReadonlyMap<string, string>;
  readonly #response?: string;

  /** `{ kind: 'categorical' }` is a kind for all, unless one of the data's `columns` is named `kind`. */
  constructor(options: KindOptions, columns: readonly string[]) {
    const { kinds = {}, response } = options;
    if (!isKind(kinds) && !isRecord(kinds))
      refuseOption('kinds', "a kind, a kind by column name, or 'auto'", kinds);
    const namesColumn = isRecord(kinds) && columns.includes('kind') && Object.values(kinds).every(isKind);
    this.#common = isKind(kinds) && !namesColumn ? kinds : undefined;
    const entries = this.#common === undefined ? Object.entries(kinds as object) : [];
    this.#byName = new Map(entries.filter(([, kind]) => kind !== undefined));
    for (const [name, kind] of this.#byName) {
      if (!isKind(kind)) refuseOption(`kinds.${name}`, "a kind, such as 'categorical'", kind);
    }
    this.#roles = rolesIn(options);
    this.#response = response === undefined ? undefined : String(response);
  }

  /** Whether a column is used when there is no list of `columns`. An index counts as holding no numbers. */
  takes(name: string, holdsNumbers: boolean, isIndex = false): boolean {
    if (this.#byName.has(name) || this.#roles.has(name)) return true;
    const takesText = !isIndex && (this.#common === 'auto' || this.#kindOf(name) === 'categorical');
    return this.#response === undefined && (holdsNumbers || takesText);
  }

  hasRole(name: string): boolean {
    return this.#roles.has(name);
  }

  /** Refuses a name that is none of the data's `columns`. */
  check(columns: readonly string[]): void {
    const absent = [...this.#byName.keys()].find((name) => !columns.includes(name));
    if (absent !== undefined) refuseOption('kinds', "given only for the data's own columns", absent);
    for (const [name, option] of this.#roles) {
      if (!columns.includes(name)) refuseOption(option, "one of the data's columns", name);
    }
  }

  /** The numeric columns, then the others that are modelled, each in the order given, and then all that have roles. */
  inOrder(names: readonly string[]): string[] {
    const rank = (name: string): number => Number((this.#kindOf(name) ?? 'numeric') !== 'numeric');
    const modelled = names.filter((name) => !this.#roles.has(name));
    return [...modelled.sort((one, other) => rank(one) - rank(other)), ...this.#roles.keys()];
  }

  /** A column that has a role and no kind is categorical if it holds text or booleans. */
  isCategorical(name: string, holdsText: () => boolean): boolean {
    const kind = this.#kindOf(name);
    return kind === undefined ? this.#roles.has(name) && holdsText() : kind === 'categorical';
  }

  /** A categorical column's levels before any of its cells has been read. */
  levelsOf(name: string): Levels {
    return Levels.given(name, this.#settings(name).levels);
  }

  #kindOf(name: string): unknown {
    return this.#settings(name).kind;
  }

  #settings(name: string): Record<string, unknown> {
    const isGiven = this.#roles.has(name) && name !== this.#response;
    const kind = (isGiven ? undefined : this.#common) ?? this.#byName.get(name);
    return isRecord(kind) ? kind : { kind };
  }
}

/** A model's kinds, which its saved form leaves out if they are all numeric. */
export const kindsOf = ({ kinds, columns }: { kinds?: unknown; columns?: unknown }): unknown =>
  kinds ?? Object.freeze(Object.fromEntries((columns as string[]).map((name) => [name, 'numeric'])));
