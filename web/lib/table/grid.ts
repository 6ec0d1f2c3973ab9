// What every format is reduced to, and the plain facts about a cell or a row.
import type { Remark } from '../types/data.js';

/** A cell as the file has it: text as typed, or a number from a format that stores numbers. */
export type RawCell = string | number;

export interface Row {
  readonly cells: readonly RawCell[];
  /** Where the row starts in the file, from 1. */
  readonly line: number;
}

/** How a text file is written, so that it can be written back the same way. */
export interface Dialect {
  readonly separator: string;
  readonly newline: string;
}

/** Any format, reduced to rows of cells. A grid can be walked again, so nobody need keep its strings. */
export interface Grid {
  /** What a message calls a position in this format. */
  readonly unit: 'line' | 'row' | 'record';
  /** The columns' names, where the format stores them apart from the rows. */
  readonly names?: readonly string[];
  /** The positions of the columns that the format itself calls its index. */
  readonly index?: readonly number[];
  readonly dialect?: Dialect;
  /** A workbook's sheets, and the one that was read. */
  readonly workbook?: { readonly sheets: readonly string[]; readonly sheet: string };
  readonly remarks: readonly Remark[];
  /** What the format has to say of the column at a position, once that has a name. */
  readonly remarksOn?: (position: number, name: string) => Remark[];
  /** The rows in order, made as they are asked for. */
  readonly rows: () => Iterable<Row>;
}

/** How many rows are looked at to settle the separator, the header and a first guess at each column. */
export const HEAD_ROWS = 200;

export function rowsOver(
  count: number,
  cellsAt: (index: number) => readonly RawCell[],
  lineAt = (index: number): number => index + 1,
): Grid['rows'] {
  return function* () {
    for (let index = 0; index < count; index++) yield { cells: cellsAt(index), line: lineAt(index) };
  };
}

export function headOf({ rows }: Pick<Grid, 'rows'>): Row[] {
  const head: Row[] = [];
  for (const row of rows()) if (head.push(row) === HEAD_ROWS) break;
  return head;
}

/** A value from JSON, Excel or Parquet as a cell. */
export function toCell(value: unknown): RawCell {
  if (typeof value === 'number' || typeof value === 'string') return value;
  if (value === null || value === undefined) return '';
  if (typeof value === 'bigint' && Number.isSafeInteger(Number(value))) return Number(value);
  if (typeof value === 'bigint' || typeof value === 'boolean') return String(value);
  if (value instanceof Date) return value.toJSON()?.replace(/(?:(?:T00:00:00)?\.000)?Z$/, '') ?? '';
  return JSON.stringify(value, (_, member: unknown) =>
    typeof member === 'bigint' ? String(member) : member,
  );
}

export function textOf(cell: RawCell | undefined): string {
  return String(cell ?? '').trim();
}

export function isBlank(cell: RawCell | undefined): boolean {
  return typeof cell !== 'number' && textOf(cell) === '';
}

/** The number of cells up to the last that is filled. */
export function filledWidth(cells: readonly RawCell[]): number {
  return cells.findLastIndex((cell) => !isBlank(cell)) + 1;
}

/** The commonest number of cells in a row; the larger, in a tie. */
export function usualWidth(rows: readonly Row[]): number {
  const counts = new Map<number, number>();
  for (const { cells } of rows) counts.set(cells.length, (counts.get(cells.length) ?? 0) + 1);
  return [...counts].sort((a, b) => b[1] - a[1] || b[0] - a[0])[0]?.[0] ?? 0;
}
