// Which columns only label the rows, as the index of pandas and the row names of R do.
import type { TableColumn } from '../types/data.js';

/** What pandas and readr call an unnamed column, which is then saved under that name. */
const STAND_IN_NAME = /^(?:Unnamed: \d+(?:\.\d+)?|\.\.\.\d+|__index_level_\d+__)$/;

/** How many columns at the start of a table are its index. `header` has their names as the file gives them. */
export function indexWidth(header: readonly string[], columns: readonly TableColumn[]): number {
  const first = columns.findIndex((column, at) => !isIndex(header[at], column));
  // Where no later column has a name, the lack of one says nothing.
  return first > 0 && header.slice(first).some(Boolean) ? first : 0;
}

function isIndex(name: string, { kind, values }: TableColumn): boolean {
  const isUnnamed = name === '' || STAND_IN_NAME.test(name);
  if (kind === 'text') return isUnnamed;
  const rises = (): boolean => values.every((value, row) => row === 0 || value > values[row - 1]);
  // Fractions in no order are measurements whose name was left out, and "#" may also head a count.
  return isUnnamed ? values.every(Number.isInteger) || rises() : name === '#' && rises();
}
