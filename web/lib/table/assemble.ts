import type { Table } from '../types/data.js';
import { ColumnReader, type Reading } from './column.js';
import { type Grid, HEAD_ROWS, isBlank, textOf } from './grid.js';
import { type Layout, findLayout } from './header.js';
import { Examples, LIMITS, checkLimit, quoted, tableError } from './messages.js';
import type { DecimalMark } from './numbers.js';
import { type Role, walkRows } from './rows.js';

/** A table, with what is needed to go back to the file's own cells. */
export interface Sheet {
  readonly table: Table;
  readonly grid: Grid;
  readonly layout: Layout;
  /** For each of the table's columns, its position in the file's rows. */
  readonly positions: readonly number[];
  /** For each of the table's columns, the length to which zeros pad its numbers; 0 if they do not. */
  readonly paddedLengths: readonly number[];
  readonly decimal: DecimalMark;
  /** How each of the table's columns was read. */
  readonly readings: readonly Reading[];
  /** The rows that are neither data nor empty, counted from 0. A row may span several lines. */
  readonly skippedRows: readonly number[];
  readonly hasEmptyRows: boolean;
}

export interface AssembleOptions {
  /** Whether the table begins with the columns' names. By default this is judged from the cells. */
  readonly header?: boolean;
  /** The decimal mark. By default it is the one that the file's numbers show. */
  readonly decimal?: DecimalMark;
}

interface Pass {
  readonly readers: readonly ColumnReader[];
  readonly rowCount: number;
  readonly skippedRows: readonly number[];
  readonly hasEmptyRows: boolean;
  readonly notes: readonly string[];
}

const SKIPPED: Partial<Record<Role, string>> = {
  title: 'text above the table',
  units: 'units below the header',
  comment: 'comments',
  empty: 'empty rows',
  footer: 'totals or notes below the table',
};

/**
 * Turns a grid into columns. The first rows suggest how to read each column, and one pass reads them so.
 * Only if the whole file overturns that guess is it walked again.
 */
export function assemble(grid: Grid, options: AssembleOptions): Sheet {
  const layout = findLayout(grid, options.header);
  checkLimit(layout.header.length, LIMITS.columns, 'columns');
  const usualMark = ({ readers }: Pass): DecimalMark =>
    options.decimal ?? shownMark(readers) ?? conventionalMark(grid);
  const decide = (pass: Pass): Reading[] => {
    const usual = usualMark(pass);
    return pass.readers.map((reader) =>
      reader.isNumeric ? (options.decimal ?? shownMark([reader]) ?? usual) : 'text',
    );
  };
  const withPoints = layout.header.map((): Reading => '.');
  const guess = decide(readColumns(grid, layout, withPoints, HEAD_ROWS));
  let pass = readColumns(grid, layout, guess);
  const readings = decide(pass);
  if (readings.some((reading, column) => reading !== guess[column]))
    pass = readColumns(grid, layout, readings);

  const { readers, rowCount } = pass;
  const positions = [...readers.keys()].filter((at) => !isBlank(layout.header[at]) || !readers[at].isEmpty);
  if (rowCount === 0 || positions.length === 0) {
    throw tableError('The file has no rows of data below its header. Check that it was saved in full.');
  }
  const notes = [...grid.notes, ...layout.notes, ...pass.notes];
  const names = uniqueNames(
    positions.map((at) => textOf(layout.header[at])),
    notes,
  );
  positions.forEach((at, index) => notes.push(...readers[at].notes(names[index])));
  if (!options.decimal && !shownMark(readers)) notes.push(...ambiguityNotes(readers, grid));
  return {
    table: { rowCount, columns: positions.map((at, index) => readers[at].toColumn(names[index])), notes },
    grid,
    layout,
    positions,
    readings: positions.map((at) => readings[at]),
    skippedRows: pass.skippedRows,
    hasEmptyRows: pass.hasEmptyRows,
    paddedLengths: positions.map((at) => readers[at].paddedLength),
    decimal: usualMark(pass),
  };
}

function readColumns(grid: Grid, layout: Layout, readings: readonly Reading[], limit?: number): Pass {
  const readers = readings.map((reading) => new ColumnReader(reading, grid.unit));
  const skipped = new Map<Role, Examples>();
  const skippedRows: number[] = [];
  let index = 0;
  let rowCount = 0;
  walkRows(
    grid,
    layout,
    ({ cells, line }, role) => {
      if (role !== 'data' && role !== 'empty') skippedRows.push(index);
      index++;
      if (role === 'data') {
        checkLimit(++rowCount * readers.length, LIMITS.cells, 'cells');
        for (let column = 0; column < readers.length; column++)
          readers[column].add(cells[column] ?? '', line);
      } else if (role !== 'header') {
        const examples = skipped.get(role) ?? new Examples();
        skipped.set(role, examples);
        examples.add(() => `${grid.unit} ${line}${role === 'empty' ? '' : ` (${quoted(cells.join(' '))})`}`);
      }
    },
    limit,
  );
  const notes = [...skipped].map(([role, examples]) => `Skipped ${SKIPPED[role]}: ${examples.toString()}.`);
  return { readers, rowCount, skippedRows, hasEmptyRows: skipped.has('empty'), notes };
}

/** The decimal mark that most numbers in these columns can only be read with. */
function shownMark(readers: readonly ColumnReader[]): DecimalMark | undefined {
  const numeric = readers.filter((reader) => reader.isNumeric);
  const [points, commas] = (['.', ','] as const).map((mark) =>
    numeric.reduce((count, reader) => count + reader.evidence[mark], 0),
  );
  if (points + commas === 0) return undefined;
  return commas > points ? ',' : '.';
}

/** Spreadsheets part cells with semicolons where the comma is taken as the decimal mark. */
function conventionalMark(grid: Grid): DecimalMark {
  return grid.dialect?.separator.startsWith(';') ? ',' : '.';
}

/** What to say of `1,200` or `1.200` when no other number in the file shows which mark is the decimal one. */
function ambiguityNotes(readers: readonly ColumnReader[], grid: Grid): string[] {
  const mark = conventionalMark(grid);
  const cells = readers.flatMap((reader) => (reader.isNumeric && reader.ambiguous ? [reader.ambiguous] : []));
  const withPoint = cells.find(({ text }) => text.includes('.'));
  if (withPoint && mark === ',') {
    throw tableError(
      `${quoted(withPoint.text)} (${withPoint.place}) is ambiguous: its point may mark decimals or thousands. ` +
        `Choose the decimal mark, "." or ",", with the option "decimal".`,
    );
  }
  const withComma = cells.find(({ text }) => text.includes(','));
  if (!withComma) return [];
  return [
    `Took the comma in ${quoted(withComma.text)} (${withComma.place}) to mark ${mark === ',' ? 'decimals' : 'thousands'}. ` +
      'If it does not, choose the other decimal mark.',
  ];
}

/** Names an unnamed column by its position, and numbers a repeated name. */
function uniqueNames(typed: readonly string[], notes: string[]): string[] {
  const wanted = typed.map((name, index) => name.normalize() || `column ${index + 1}`);
  const taken = new Set(wanted);
  const lastCopy = new Map<string, number>();
  const renamed = new Examples();
  const names = wanted.map((name) => {
    let copy = (lastCopy.get(name) ?? 0) + 1;
    while (copy > 1 && taken.has(`${name} (${copy})`)) copy++;
    lastCopy.set(name, copy);
    if (copy === 1) return name;
    renamed.add(() => quoted(`${name} (${copy})`));
    return `${name} (${copy})`;
  });
  if (renamed.count > 0) notes.push(`Numbered the columns whose names are repeated: ${renamed.toString()}.`);
  return names;
}
