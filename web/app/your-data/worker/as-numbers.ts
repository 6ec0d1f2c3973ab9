import { ColumnReader } from '../../../lib/table/column.js';
import { type DecimalMark, isMissing } from '../../../lib/table/numbers.js';
import type { TableColumn } from '../../../lib/types/data.js';

/** The cells of a column that a model cannot use, and so takes as missing. */
export interface OddCells {
  readonly column: string;
  readonly cause: 'text' | 'outOfRange';
  readonly count: number;
  /** The first of them. A row counts from 1, among the table's rows. */
  readonly listed: readonly { readonly row: number; readonly cell: string }[];
}

/** A column as a model reads it. */
export interface ColumnAsNumbers {
  readonly values: Float64Array;
  readonly decimal: DecimalMark;
  /** How many of the values are not missing. */
  readonly filled: number;
  readonly oddCells: readonly OddCells[];
}

const LISTED_CELLS = 10;

function readWith(mark: DecimalMark, cells: readonly string[]): ColumnReader {
  const reader = new ColumnReader(mark, 'row');
  cells.forEach((cell, row) => reader.add(cell, row + 1));
  return reader;
}

/** Reads text with the `usual` decimal mark, unless its own numbers show the other. */
function parse(cells: readonly string[], usual: DecimalMark): { values: Float64Array; decimal: DecimalMark } {
  const other = usual === '.' ? ',' : '.';
  let reader = readWith(usual, cells);
  if (reader.evidence[other] > reader.evidence[usual]) reader = readWith(other, cells);
  return { values: reader.toColumn('').values as Float64Array, decimal: reader.reading as DecimalMark };
}

/** Takes a column as numbers above `bound`, however many of its cells are not. */
export function asNumbers(column: TableColumn, bound: number, usual: DecimalMark): ColumnAsNumbers {
  const { values, decimal } =
    column.kind === 'text' ? parse(column.values, usual) : { values: column.values.slice(), decimal: usual };
  const rows: Record<OddCells['cause'], number[]> = { text: [], outOfRange: [] };
  let filled = 0;
  values.forEach((value, row) => {
    if (value > bound) filled++;
    else if (value <= bound) rows.outOfRange.push(row);
    else if (column.kind === 'text' && !isMissing(column.values[row])) rows.text.push(row);
  });
  for (const row of rows.outOfRange) values[row] = NaN;
  const oddCells = (['text', 'outOfRange'] as const)
    .filter((cause) => rows[cause].length > 0)
    .map((cause) => ({
      column: column.name,
      cause,
      count: rows[cause].length,
      listed: rows[cause]
        .slice(0, LISTED_CELLS)
        .map((row) => ({ row: row + 1, cell: String(column.values[row]) })),
    }));
  return { values, decimal, filled, oddCells };
}
