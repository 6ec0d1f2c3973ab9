import { type Grid, type Row, filledWidth, isBlank, textOf } from './grid.js';
import type { Layout } from './header.js';
import { raggedError } from './messages.js';
import { isNumber, isWord } from './numbers.js';
import { isComment } from './comments.js';

/** What a row of the file is to the table. */
export type Role = 'data' | 'header' | 'title' | 'subheader' | 'comment' | 'empty' | 'footer';

const TOTAL = /^(?:(?:grand |sub)?totals?|sum|summe|gesamt|average|mean|합계|총계|평균|合計|総計|平均):?$/i;

/** Every row of the file in order, with its role. A row of data with the wrong width is an error. */
export function* rowsWithRoles(grid: Grid, layout: Layout): Generator<readonly [Row, Role]> {
  const width = layout.header.length;

  const roleOf = (row: Row): Role => {
    if (grid.names) return 'data';
    if (row.line === layout.headerLine) return 'header';
    if (row.cells.every(isBlank)) return 'empty';
    if (isComment(row, width)) return 'comment';
    if (row.line >= layout.firstLine) return 'data';
    return row.line > (layout.headerLine ?? Infinity) ? 'subheader' : 'title';
  };
  const checked = (row: Row, role: Role): [Row, Role] => {
    const { length } = row.cells;
    if (
      role === 'data' &&
      (length < layout.minimumWidth || (length > width && filledWidth(row.cells) > width))
    ) {
      throw raggedError(row, length > width ? width : layout.minimumWidth, layout.headerLine);
    }
    return [row, role];
  };

  // A total or a footnote is only known as such when no data follows it, so it is held back until then.
  let held: [Row, Role][] = [];
  let previous: Row | undefined;
  for (const row of grid.rows()) {
    const role = roleOf(row);
    if (role === 'data' ? previous && mayBeFooter(row, previous, layout) : held.length > 0) {
      held.push([row, role]);
      continue;
    }
    if (held.length > 0) {
      for (const entry of held) yield checked(...entry);
      held = [];
    }
    if (role === 'data' && !grid.names) previous = row;
    yield checked(row, role);
  }
  for (const [row, role] of held) yield [row, role === 'data' ? 'footer' : role];
}

/** A row that is labelled as a total, or a lone footnote. `previous` is the last row that is surely data. */
function mayBeFooter({ cells, line }: Row, previous: Row, layout: Layout): boolean {
  const label = cells.find((cell) => !isBlank(cell));
  if (typeof label !== 'string' || !/^\s*[^\d\s.-]/.test(label) || layout.header.length < 2) return false;
  if (TOTAL.test(textOf(label))) return true;
  if (filledWidth(cells) > 1 || !isWord(label)) return false;
  // A lone word may also be a row that was cut short, or one whose other cells are missing.
  return line > previous.line + 1 || isNumber(previous.cells[0]) || /:\s/.test(label);
}
