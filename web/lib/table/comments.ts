import { type Row, isBlank } from './grid.js';
import { isNumber } from './numbers.js';

/** A comment, a `sep=` line, or the fence around a table that was copied from Markdown. */
export function isComment({ cells }: Row, width: number): boolean {
  if (typeof cells[0] !== 'string' || !/^\s*(?:#|\/\/|```|sep=)/i.test(cells[0])) return false;
  const first = cells[0].trim();
  // A row may well begin with #N/A, #1042 or #ff0000, and a header with a bare #.
  if (/^#(?:N\/A|[A-Z/0]+[!?])$/.test(first)) return false;
  if (cells.length !== width || /^(?:```|sep=|\/\/ )/i.test(first)) return true;
  return cells.slice(1).every(isBlank) || (first.startsWith('# ') && !isNumber(first.slice(2)));
}
