// Each form of data as one kind of source, from which rows are copied a chunk at a time.
import { MixwellError } from '../../engine/errors.js';
import { nextTask } from '../../engine/platform.js';
import type { Table } from '../types/data.js';
import { isList, isRecord, show } from '../values.js';

export interface Source {
  readonly length: number;
  /** Every column's name. Those of data without names are their indices. */
  readonly names: readonly string[];
  readonly named: boolean;
  /** The columns that hold numbers, but for a table's index. */
  readonly numeric: readonly number[];
  /** Those columns of `count` rows from `first`, row-major, with NaN for a missing cell. */
  read(columns: readonly number[], first: number, count: number): Float64Array<ArrayBuffer>;
  /** One column's cells by row, as they are. */
  cells(column: number): (row: number) => unknown;
}

export function refuseData(message: string): never {
  throw new MixwellError('invalid-data', message);
}

export function missing(cell: unknown, row: number, column: string): number {
  if (cell === null || cell === undefined) return NaN;
  refuseData(
    `Row ${row}, column '${column}' is ${show(cell)}, not a number. Use NaN or null for a missing cell.`,
  );
}

/** Far more than any model takes, and few enough to be named. */
const maxNames = 1_000_000;

function unnamed(length: number, width: number): Omit<Source, 'read' | 'cells'> {
  if (width > maxNames) {
    throw new MixwellError(
      'limit-exceeded',
      `There are ${width} columns, far past the limit. Are rows and columns swapped?`,
    );
  }
  const numeric = Array.from({ length: width }, (_, index) => index);
  return { length, names: numeric.map(String), named: false, numeric };
}

/** Copies one column, whose cells lie `stride` apart in `cells` from `start`, to its place in `to`. */
function copyColumn(
  cells: ArrayLike<unknown>,
  start: number,
  stride: number,
  to: Float64Array,
  place: number,
  width: number,
  name: string,
): void {
  for (let from = start; place < to.length; from += stride, place += width) {
    const cell = cells[from];
    to[place] = typeof cell === 'number' ? cell : missing(cell, Math.floor(from / stride), name);
  }
}

function fromValues(values: ArrayLike<unknown>, width: unknown, given?: unknown): Source {
  if (typeof width !== 'number' || !Number.isInteger(width) || width < 1) {
    refuseData(`\`width\` must be a whole number of at least 1, but is ${show(width)}.`);
  }
  if (values.length % width !== 0) {
    refuseData(
      `There are ${values.length} \`values\`, which is not a whole number of rows of \`width\` ${width}.`,
    );
  }
  const shape = unnamed(values.length / width, width);
  const named = Array.isArray(given) && given.length === width;
  const names = named ? given.map(String) : shape.names;
  const typed = ArrayBuffer.isView(values) && typeof values[0] === 'number';
  return {
    ...shape,
    names,
    named,
    cells: (column) => (row) => values[row * width + column],
    read(columns, first, count) {
      if (typed && columns.length === width && columns.every((column, place) => column === place)) {
        return new Float64Array(
          (values as unknown as Float64Array).subarray(first * width, (first + count) * width),
        );
      }
      const to = new Float64Array(count * columns.length);
      columns.forEach((column, place) =>
        copyColumn(values, first * width + column, width, to, place, columns.length, names[column]),
      );
      return to;
    },
  };
}

function fromTable({ rowCount, columns: all }: Table): Source {
  const uneven = all.findIndex((column) => !isList(column?.values) || column.values.length !== rowCount);
  if (uneven >= 0)
    refuseData(`Column ${uneven} of the table must have \`values\` for each of its ${rowCount} rows.`);
  return {
    length: rowCount,
    names: all.map(({ name }) => name),
    named: true,
    numeric: [...all.keys()].filter((at) => all[at].kind === 'number' && all[at].role !== 'index'),
    cells: (column) => (row) => all[column].values[row],
    read(columns, first, count) {
      const to = new Float64Array(count * columns.length);
      columns.forEach((column, place) =>
        copyColumn(all[column].values, first, 1, to, place, columns.length, all[column].name),
      );
      return to;
    },
  };
}

function fromRows(rows: ArrayLike<unknown>, width: number): Source {
  const shape = unnamed(rows.length, width);
  return {
    ...shape,
    cells: (column) => (row) => (rows[row] as unknown[] | undefined)?.[column],
    read(columns, first, count) {
      const to = new Float64Array(count * columns.length);
      for (let index = first, place = 0; index < first + count; index++) {
        const row = rows[index];
        if (!isList(row) || row.length !== width) {
          refuseData(
            `The rows are ragged: row ${index} is ${show(row)}, but row 0 is a list of ${width}. Use null for a missing cell.`,
          );
        }
        for (const column of columns) {
          const cell = row[column];
          to[place++] = typeof cell === 'number' ? cell : missing(cell, index, shape.names[column]);
        }
      }
      return to;
    },
  };
}

/** A record may leave a missing cell out, so every one is looked at. A column is numeric if it has any number. */
async function fromRecords(records: ArrayLike<unknown>): Promise<Source> {
  const holdsNumber = new Map<string, boolean>();
  for (let index = 0; index < records.length; index++) {
    const record = records[index];
    if (!isRecord(record)) refuseData(`Row ${index} is ${show(record)}, but row 0 is an object.`);
    for (const name in record) {
      if (!holdsNumber.get(name)) holdsNumber.set(name, typeof record[name] === 'number');
    }
    if (index % 32_768 === 32_767) await nextTask();
  }
  const names = [...holdsNumber.keys()];
  return {
    length: records.length,
    names,
    named: true,
    numeric: [...names.keys()].filter((column) => holdsNumber.get(names[column])),
    cells: (column) => (row) => (records[row] as Record<string, unknown>)[names[column]],
    read(columns, first, count) {
      const to = new Float64Array(count * columns.length);
      const keys = columns.map((column) => names[column]);
      for (let index = first, place = 0; index < first + count; index++) {
        const record = records[index] as Record<string, unknown>;
        for (const name of keys) {
          const cell = record[name];
          to[place++] = typeof cell === 'number' ? cell : missing(cell, index, name);
        }
      }
      return to;
    },
  };
}

export async function sourceOf(data: unknown): Promise<Source> {
  if (isList(data)) {
    if (isList(data[0])) return fromRows(data, data[0].length);
    return isRecord(data[0]) ? fromRecords(data) : fromValues(data, 1);
  }
  if (isRecord(data) && isList(data.values)) return fromValues(data.values, data.width, data.columns);
  if (isRecord(data) && Array.isArray(data.columns) && 'rowCount' in data)
    return fromTable(data as unknown as Table);
  refuseData(
    `The data must be a list of numbers, rows or records, { values, width } or a table, but is ${show(data)}.`,
  );
}
