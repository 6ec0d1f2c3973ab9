// A stream's columns, found chunk by chunk so that they are those of all its rows together.
import { refuseOption } from '../options.js';
import type { ColumnKey } from '../types/data.js';
import { isList, isRecord } from '../values.js';
import { chooseFeatures, matchFeatures, type Features } from './features.js';
import { refuseData, sourceOf, type Source } from './source.js';

/** A stream of lists that all have one length under this is more likely rows than parts of one column. */
const minUsualChunk = 32;

/** The named columns of `source`, with those that it lacks missing. */
function featuresIn(source: Source, names: readonly string[]): Features {
  const columns = names.map((name) => source.names.indexOf(name));
  const present = columns.filter((column) => column >= 0);
  return {
    length: source.length,
    names,
    read(first, count) {
      const cells = source.read(present, first, count);
      if (present.length === columns.length) return cells;
      let next = 0;
      return Float64Array.from({ length: count * columns.length }, (_, place) =>
        columns[place % columns.length] < 0 ? NaN : cells[next++],
      );
    },
  };
}

export class StreamColumns {
  /** Those so far. */
  names: readonly string[] = [];
  /** Whether the stream began with records. Only such a one can gain columns. */
  mayGrow = false;
  /** The records' members in the order met, and whether each has held a number. */
  readonly #members = new Map<string, boolean>();
  /** For a member that has held text, the error that it becomes if it also holds a number. */
  readonly #refusals = new Map<string, unknown>();
  #chunks = 0;
  /** The length of every chunk, if all are lists of numbers and have the same. */
  #listLength = 0;

  /** `expected` are members that other options name, which are columns even before they have held a number. */
  constructor(
    private readonly chosen: readonly ColumnKey[] | undefined,
    private readonly expected: readonly string[],
  ) {}

  async featuresOf(data: unknown): Promise<Features> {
    const length = isList(data) && !isList(data[0]) && !isRecord(data[0]) ? data.length : 0;
    this.#listLength = this.#chunks++ === 0 || length === this.#listLength ? length : 0;
    const ofRecords = isList(data) && isRecord(data[0]);
    if (this.#chunks === 1) this.mayGrow = ofRecords;
    const features =
      ofRecords && this.mayGrow
        ? this.#ofRecords(await sourceOf(data))
        : this.names.length > 0
          ? await matchFeatures(data, this.names, this.chosen !== undefined)
          : await chooseFeatures(data, this.chosen);
    this.names = features.names;
    return features;
  }

  /** Refuses the chunks so far if they cannot be fitted, or might be meant in two ways. */
  check(): void {
    if (this.names.length === 0) refuseData('The stream has no column of numbers.');
    const length = this.#listLength;
    if (length < 2 || length >= minUsualChunk || this.#chunks <= length) return;
    refuseData(
      `Each chunk is a list of ${length} numbers, which could be one row or a part of one column. ` +
        'Yield a row in a list of rows, as [[x, y]], or a part of a column as { values, width: 1 }.',
    );
  }

  /** Refuses a chosen column that no record has had. */
  checkAtEnd(): void {
    const place = this.mayGrow ? this.names.findIndex((name) => !this.#members.has(name)) : -1;
    if (place >= 0) refuseOption(`columns[${place}]`, "one of the records' members", this.names[place]);
  }

  #ofRecords(source: Source): Features {
    source.names.forEach((name, column) => {
      const numeric = this.#members.get(name) || source.numeric.includes(column);
      this.#members.set(name, numeric);
      if (numeric || this.#refusals.has(name)) return;
      try {
        source.read([column], 0, source.length);
      } catch (refusal) {
        this.#refusals.set(name, refusal);
      }
    });
    const names = this.#wanted();
    const mixed = names.find((name) => this.#refusals.has(name));
    if (mixed !== undefined) throw this.#refusals.get(mixed);
    return featuresIn(source, names);
  }

  #wanted(): string[] {
    const met = [...this.#members.keys()];
    const { chosen } = this;
    if (chosen === undefined)
      return met.filter((name) => this.#members.get(name) || this.expected.includes(name));
    if (!isList(chosen) || chosen.length === 0) refuseOption('columns', 'a list of names or indices', chosen);
    return chosen.map((key, place) =>
      typeof key === 'string'
        ? key
        : (met[key] ?? refuseOption(`columns[${place}]`, "one of the records' members", key)),
    );
  }
}
