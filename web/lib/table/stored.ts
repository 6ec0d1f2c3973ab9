// Formats that store named columns of typed values, as JSON and Parquet do.
import { type Grid, rowsOver, toCell } from './grid.js';
import { LIMITS, checkLimit } from './messages.js';

/** A column's name, and its values as the format stores them. */
export type StoredColumn = readonly [name: string, values: readonly unknown[]];

/** Python's `NaN` and `Infinity` reach here as text. */
const isNumeric = (item: unknown): boolean =>
  typeof item === 'number' ||
  typeof item === 'bigint' ||
  item === null ||
  item === undefined ||
  (typeof item === 'string' && /^-?(?:NaN|Infinity)$/.test(item));

/** The length of the lists of numbers that a column holds. It is 0 if they differ, or it holds anything else. */
function listLength(values: readonly unknown[]): number {
  let length = 0;
  for (const value of values) {
    if (value === null || value === undefined) continue;
    if (!Array.isArray(value) || !value.every(isNumeric)) return 0;
    length ||= value.length;
    if (value.length > 0 && value.length !== length) return 0;
  }
  return length;
}

/** Makes a column of lists, such as `embedding`, into `embedding[0]`, `embedding[1]` and so on. */
function spreadLists(columns: readonly StoredColumn[]): StoredColumn[] {
  let width = 0;
  return columns.flatMap(([name, values]): StoredColumn[] => {
    const length = listLength(values);
    width += length || 1;
    checkLimit(width, LIMITS.columns, 'columns');
    checkLimit(width * values.length, LIMITS.cells, 'cells');
    if (length === 0) return [[name, values]];
    return Array.from({ length }, (_, at) => [
      `${name}[${at}]`,
      values.map((list) => (list as unknown[] | null)?.[at]),
    ]);
  });
}

/** `index` names the columns that label the rows. `lineAt` gives each row's place in the file. */
export function storedGrid(
  stored: readonly StoredColumn[],
  count: number,
  index: readonly unknown[] = [],
  lineAt?: (row: number) => number,
): Grid {
  const columns = spreadLists(stored);
  const names = columns.map(([name]) => name);
  return {
    unit: 'record',
    names,
    index: [...names.keys()].filter((at) => index.includes(names[at])),
    remarks: [],
    rows: rowsOver(count, (row) => columns.map(([, values]) => toCell(values[row])), lineAt),
  };
}
