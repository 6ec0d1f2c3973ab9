import type { Remark } from '../types/data.js';
import {
  type Grid,
  type RawCell,
  type Row,
  filledWidth,
  headOf,
  isBlank,
  textOf,
  usualWidth,
} from './grid.js';
import { raggedError, tableError } from './messages.js';
import { isMissing, isNumber, isWord } from './numbers.js';
import { isComment } from './comments.js';

/** Where the table lies in a grid. */
export interface Layout {
  /** The header's cells, one for each column; blank where there is no name. */
  readonly header: readonly RawCell[];
  readonly headerLine?: number;
  /** A row of units below the header. */
  readonly unitsLine?: number;
  /** Rows before this are a title. */
  readonly firstLine: number;
  /** The fewest cells that a row may have: it may leave out unnamed, empty columns at the end. */
  readonly minimumWidth: number;
  readonly remarks: readonly Remark[];
}

/** Finds the header and the first row of data. `hasHeader` overrules the judgement of whether there is one. */
export function findLayout(grid: Grid, hasHeader?: boolean): Layout {
  if (grid.names) return { header: grid.names, firstLine: 1, minimumWidth: 0, remarks: [] };
  const head = headOf(grid).filter(({ cells }) => !cells.every(isBlank));
  const width = usualWidth(head.filter((row) => !isComment(row, row.cells.length)));
  const rows = head.filter((row) => !isComment(row, width));
  if (rows.length === 0) throw tableError('The file has no rows. Check that it was saved in full.');

  const regular = rows.filter(({ cells }) => cells.length === width);
  const used = Math.max(...regular.map(({ cells }) => filledWidth(cells)));
  const fitting = rows.filter(({ cells }) => cells.length >= used && filledWidth(cells) <= width);
  const numeric = numericColumns(regular, width);
  const body = withoutDetails(fitting, numeric);
  const firstData = numeric.length > 0 ? body.find((row) => isData(row, numeric)) : undefined;
  const above = body.filter(({ line }) => line < (firstData?.line ?? Infinity));

  let header = firstData ? likeliestHeader(above, regular) : above.find((row) => isFull(row, regular));
  if (!header && firstData) {
    const previous = head.find(({ line }) => line === firstData.line - 1);
    header = previous && irregularHeader(previous, regular, grid);
    if (!header && (hasHeader ?? isNumberedHeader(firstData, regular))) header = firstData;
  }
  const firstRow = firstData ?? rows[0];
  if (!header || hasHeader === false) {
    const message = 'There is no header, so the columns are named by position.';
    return {
      header: Array<string>(width).fill(''),
      firstLine: (header ?? firstRow).line,
      minimumWidth: used,
      remarks: hasHeader === false ? [] : [{ code: 'no-header', message }],
    };
  }

  const headerLine = header.line;
  const names = Array.from({ length: width }, (_, column) => header.cells[column] ?? '');
  const next = rows.find(({ line }) => line > headerLine);
  return {
    header: names,
    headerLine,
    unitsLine: next && isUnits(next, numeric) ? next.line : undefined,
    firstLine: headerLine + 1,
    minimumWidth: Math.max(used, filledWidth(names)),
    remarks: names.some(isNumber)
      ? [
          {
            code: 'numeric-header',
            message: `Took ${grid.unit} ${headerLine} as the header, though it holds numbers.`,
            line: headerLine,
          },
        ]
      : [],
  };
}

/** The columns that hold mostly numbers, judged below whatever title and header there may be. */
function numericColumns(rows: readonly Row[], width: number): number[] {
  const lower = rows.slice(Math.min(rows.length >> 1, 30));
  return Array.from({ length: width }, (_, column) => column).filter((column) => {
    const numbers = lower.filter(({ cells }) => isNumber(cells[column])).length;
    return numbers > 0 && numbers >= lower.filter(({ cells }) => isWord(cells[column])).length;
  });
}

function isData({ cells }: Row, numeric: readonly number[]): boolean {
  return (
    numeric.some((column) => isNumber(cells[column])) && !numeric.some((column) => isWord(cells[column]))
  );
}

/** Drops export details such as `Year,2024` that stand above the header, parted from it by an empty row. */
function withoutDetails(rows: readonly Row[], numeric: readonly number[]): readonly Row[] {
  const start = rows.findIndex(({ cells }) => numeric.every((column) => isWord(cells[column])));
  const areDetails = rows.slice(0, start).every(({ cells }) => filledWidth(cells) <= 2 && isWord(cells[0]));
  return start > 0 && areDetails && rows[start].line > rows[start - 1].line + 1 ? rows.slice(start) : rows;
}

function nameCount({ cells }: Row): number {
  return new Set(cells.map(textOf).filter((text) => !isMissing(text))).size;
}

/** Whether a row fills at least half as many cells as the fullest. A title fills one. */
function isFull(row: Row, rows: readonly Row[]): boolean {
  const filled = ({ cells }: Row): number => cells.filter((cell) => !isBlank(cell)).length;
  return 2 * filled(row) >= Math.max(...rows.map(filled));
}

/** The row with the most distinct names. In a tie it is the first, unless an empty row parts it from the next. */
function likeliestHeader(above: readonly Row[], regular: readonly Row[]): Row | undefined {
  let best: Row | undefined;
  above.forEach((row, index) => {
    if (!row.cells.some(isWord) || !isFull(row, regular)) return;
    if (!best) best = row;
    else if (!row.cells.some(isNumber)) {
      const followsGap = row.line > above[index - 1].line + 1;
      if (nameCount(row) + Number(followsGap) > nameCount(best)) best = row;
    }
  });
  return best;
}

/** The row just above the data, where it is a header as NumPy or R writes one. Any other misfit is an error. */
function irregularHeader(row: Row, regular: readonly Row[], grid: Grid): Row | undefined {
  const { length: width } = regular[0].cells;
  if (isComment(row, width)) {
    const first = textOf(row.cells[0]).replace(/^#\s*(?!\s*of )/, '');
    const cells = [...(first ? [first] : []), ...row.cells.slice(1)];
    const isNames = textOf(row.cells[0]).startsWith('#') && cells.every(isWord) && !first.includes(':');
    return isNames && cells.length === width ? { cells, line: row.line } : undefined;
  }
  if (row.cells.length === width || filledWidth(row.cells) < 2) return undefined;
  // R's write.table leaves the column of row names without a name.
  const hasRowNames = new Set(regular.map(({ cells }) => cells[0])).size === regular.length;
  if (row.cells.length === width - 1 && /^\s$/.test(grid.dialect?.separator ?? '')) {
    if (hasRowNames && row.cells.every(isWord)) return { cells: ['', ...row.cells], line: row.line };
  }
  throw raggedError(regular.find(({ line }) => line > row.line) ?? regular[0], row.cells.length, row.line);
}

/** Whether a row of numbers counts off years, or columns from 0 as pandas does, unlike every row below it. */
function isNumberedHeader(row: Row, regular: readonly Row[]): boolean {
  const countsOff = ({ cells }: Row): boolean => {
    const numbers = cells.filter(isNumber).map(textOf);
    const first = Number(numbers[0]);
    const isStart = first === 0 ? cells.length >= 3 : first >= 1900 && first <= 2100;
    return isStart && numbers.length >= 2 && numbers.every((text, index) => text === String(first + index));
  };
  return countsOff(row) && !regular.some((other) => other.line > row.line && countsOff(other));
}

function isUnits({ cells }: Row, numeric: readonly number[]): boolean {
  if (numeric.length === 0 || cells.some(isNumber)) return false;
  const filled = cells.map(textOf).filter((text) => text !== '');
  if (filled.length > 1 && filled.every((text) => text === '-')) return true;
  if (filled.every((text) => /^[([].*[)\]]$/.test(text))) return true;
  const words = cells.flatMap((cell, column) => (isWord(cell) ? [column] : []));
  return words.length > 1 && words.every((column) => numeric.includes(column));
}
