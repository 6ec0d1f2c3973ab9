import type { Sheet } from '../../../lib/table/assemble.js';
import type { RawCell } from '../../../lib/table/grid.js';
import { isNumber } from '../../../lib/table/numbers.js';
import { walkRows } from '../../../lib/table/rows.js';
import type { Assignment } from './assignment.js';

const ROWS_PER_PART = 5000;

/** Puts an apostrophe before text that a spreadsheet would run. A signed number or a bare dash is no formula. */
export function asText(cell: RawCell): string {
  const text = String(cell);
  if (/^-?\d+(\.\d+)?$/.test(text)) return text;
  return /^\s*[=+\-@＝＋－＠]/.test(text) && !isNumber(text) && !/^\s*[+-]+\s*$/.test(text)
    ? `'${text}`
    : text;
}

/** Between spaces, only quotation marks can keep an empty cell's place. */
function quoted(cell: string, delimiter: string): string {
  const needsQuotes = cell ? cell.includes(delimiter) || /["\r\n\uFEFF]|^ | $/.test(cell) : delimiter === ' ';
  return needsQuotes ? `"${cell.replaceAll('"', '""')}"` : cell;
}

/** The file's own separator or, where it has none, the one that goes with its decimal mark. */
export function separatorOf({ grid, decimal }: Sheet): string {
  return grid.dialect?.separator || (decimal === ',' ? ';' : ',');
}

/**
 * The file's own rows, title and comments included, with the results added to each row of data.
 * Clusters count from 1, and noise is 0. `names` holds the names that the user has given, by cluster.
 */
export function resultsFile(sheet: Sheet, assignment: Assignment, names: readonly string[]): Blob {
  const { grid, layout, table, decimal, positions } = sheet;
  const { k, width, clusters, probabilities, logDensity } = assignment;
  const delimiter = separatorOf(sheet);
  const newline = grid.dialect?.newline ?? '\r\n';
  const hasNames = names.some(Boolean);
  const ownWidth = positions[positions.length - 1] + 1;
  const ownCells = (cells: readonly RawCell[]): RawCell[] =>
    Array.from({ length: ownWidth }, (_, at) => cells[at] ?? '');
  const spell = (value: number): string =>
    decimal === '.' ? String(value) : String(value).replace('.', decimal);
  const number = (value: number): string => spell(Math.round(value * 1e8) / 1e8);

  const parts: Blob[] = [];
  let rows: string[] = [];
  let isAscii = true;
  const flush = (): void => {
    const text = rows.join(newline) + newline;
    isAscii &&= !/[\u0080-\uffff]/.test(text);
    parts.push(new Blob([text]));
    rows = [];
  };
  const write = (cells: readonly RawCell[], added: readonly string[] = []): void => {
    if (rows.length === ROWS_PER_PART) flush();
    const own = cells.map((cell) => (typeof cell === 'number' ? spell(cell) : asText(cell)));
    rows.push(
      own
        .concat(added)
        .map((cell) => quoted(cell, delimiter))
        .join(delimiter),
    );
  };

  const header = addedNames(
    assignment,
    hasNames,
    table.columns.map(({ name }) => name),
  );
  let row = 0;
  walkRows(grid, layout, ({ cells }, role) => {
    if (role !== 'data') {
      if (role === 'header') write(ownCells(layout.header), header);
      else write(cells);
      return;
    }
    if (row === 0 && layout.headerLine === undefined) {
      write(
        ownCells([]).map((_, at) => table.columns[positions.indexOf(at)]?.name ?? ''),
        header,
      );
    }
    const cluster = clusters[row];
    const added = [cluster === k ? '0' : String(cluster + 1)];
    if (hasNames) added.push(asText(cluster === k ? 'noise' : names[cluster] || cluster + 1));
    for (let column = 0; column < width; column++) added.push(number(probabilities[row * width + column]));
    added.push(number(logDensity[row++]));
    write(ownCells(cells), added);
  });
  flush();

  // Without a byte-order mark, Excel takes UTF-8 for the system's own encoding.
  return new Blob(isAscii ? parts : ['\uFEFF', ...parts], { type: 'text/csv;charset=utf-8' });
}

/** The new columns' names, all numbered if the table already has one of them. */
function addedNames({ k, width }: Assignment, hasNames: boolean, taken: readonly string[]): string[] {
  const names = [
    'cluster',
    ...(hasNames ? ['cluster_name'] : []),
    ...Array.from({ length: width }, (_, cluster) => `probability_${cluster === k ? 'noise' : cluster + 1}`),
    'log_density',
  ];
  for (let copy = 1; ; copy++) {
    const numbered = names.map((name) => (copy === 1 ? name : `${name}_${copy}`));
    if (!numbered.some((name) => taken.includes(name))) return numbered;
  }
}
