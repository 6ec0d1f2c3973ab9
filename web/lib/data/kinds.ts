// The option `kinds`. Only two things are known here: numeric columns go first, and categorical ones are coded.
// The core checks the rest.
import { refuseOption } from '../options.js';
import { isRecord } from '../values.js';
import { Levels } from './levels.js';

const isKind = (value: unknown): boolean =>
  typeof value === 'string' || (isRecord(value) && typeof value.kind === 'string');

export class ColumnKinds {
  /** The kind of every column, if the option gives one for all. */
  readonly #common: unknown;
  readonly #byName: ReadonlyMap<string, unknown>;

  /** `{ kind: 'categorical' }` is a kind for all, unless one of the data's `columns` is named `kind`. */
  constructor(kinds: unknown = {}, columns: readonly string[]) {
    if (!isKind(kinds) && !isRecord(kinds)) refuseOption('kinds', 'a kind, or a kind by column name', kinds);
    const namesColumn = isRecord(kinds) && columns.includes('kind') && Object.values(kinds).every(isKind);
    this.#common = isKind(kinds) && !namesColumn ? kinds : undefined;
    const entries = this.#common === undefined ? Object.entries(kinds as object) : [];
    this.#byName = new Map(entries.filter(([, kind]) => kind !== undefined));
    for (const [name, kind] of this.#byName) {
      if (!isKind(kind)) refuseOption(`kinds.${name}`, "a kind, such as 'categorical'", kind);
    }
  }

  /** Whether the option has this column used, though it may hold no numbers. */
  takes(name: string, isIndex = false): boolean {
    return this.#byName.has(name) || (!isIndex && !this.#is(name, 'numeric'));
  }

  /** Refuses a name that is none of the data's `columns`. */
  check(columns: readonly string[]): void {
    const absent = [...this.#byName.keys()].find((name) => !columns.includes(name));
    if (absent !== undefined) refuseOption('kinds', "given only for the data's own columns", absent);
  }

  /** The numeric columns, and then the others, each in the order given. */
  numericFirst<Column>(columns: readonly Column[], nameOf: (column: Column) => string): Column[] {
    const rank = (column: Column): number => Number(!this.#is(nameOf(column), 'numeric'));
    return [...columns].sort((one, other) => rank(one) - rank(other));
  }

  isCategorical(name: string): boolean {
    return this.#is(name, 'categorical');
  }

  /** A categorical column's levels before any of its cells has been read. */
  levelsOf(name: string): Levels {
    return Levels.given(name, this.#settings(name).levels);
  }

  #is(name: string, kind: string): boolean {
    return this.#settings(name).kind === kind;
  }

  #settings(name: string): Record<string, unknown> {
    const kind = this.#common ?? this.#byName.get(name) ?? 'numeric';
    return isRecord(kind) ? kind : { kind };
  }
}
