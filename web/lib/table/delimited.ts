import Papa from 'papaparse';
import { type Grid, type Row, headOf, isBlank, textOf, usualWidth } from './grid.js';
import { tableError } from './messages.js';
import { isMissing, isNumber, isWord } from './numbers.js';

/** In order of preference. A comma comes late, since it is also a decimal mark. */
const SEPARATORS = ['\t', ';', '|', ',', ' '];
/** Stands for the separator of a file with one column: ASCII's unit separator, which text does not use. */
const NO_SEPARATOR = '\x1f';
const HEAD_CHARACTERS = 1 << 20;

/** Reads text whose cells are parted by commas, semicolons, tabs, bars or runs of spaces. */
export function delimitedGrid(typed: string): Grid {
  const newline = /\r\n?|\n/.exec(typed)?.[0] ?? '\n';
  const text = typed.replace(/\r(?!\n)/g, '\n');
  const separator = /^"?sep=(.)"?\r?\n/i.exec(text)?.[1] ?? findSeparator(text);
  const walk = walker(text, separator, (line) => {
    throw tableError(
      `Line ${line} has a quotation mark that is not closed at the end of its cell. ` +
        'Close it, or double a mark that is part of the text ("").',
    );
  });
  const dialect = { separator: separator === NO_SEPARATOR ? '' : separator, newline };
  return { unit: 'line', dialect, remarks: [], walk };
}

function walker(text: string, separator: string, onBadQuotes: (line: number) => void): Grid['walk'] {
  const spaced = separator === ' ';
  // The line break that ends the last line does not begin another.
  const lines = text.endsWith('\n') ? text.slice(0, text.endsWith('\r\n') ? -2 : -1) : text;
  const input = spaced ? lines.replaceAll('\t', ' ') : lines;
  const hasQuotes = input.includes('"');
  return (visit, limit = Infinity) => {
    let line = 1;
    let count = 0;
    Papa.parse<string[]>(input, {
      delimiter: separator,
      newline: '\n',
      // The fast mode begins by splitting the whole text into lines, which doubles the memory.
      fastMode: false,
      step({ data, errors }, parser) {
        if (errors.length > 0) onBadQuotes(line);
        const last = data.length - 1;
        if (data[last].endsWith('\r')) data[last] = data[last].slice(0, -1);
        visit({ cells: spaced ? data.filter((cell) => cell !== '') : data, line });
        line += hasQuotes ? data.reduce((sum, cell) => sum + lineBreaksIn(cell), 1) : 1;
        if (++count >= limit) parser.abort();
      },
    });
  };
}

function lineBreaksIn(cell: string): number {
  return cell.includes('\n') ? cell.split('\n').length - 1 : 0;
}

/** The separator that gives the most rows of one width and, in a tie, the most numbers. */
function findSeparator(text: string): string {
  const head = text.slice(0, HEAD_CHARACTERS);
  const rowsBy = (separator: string): Row[] =>
    headOf({ walk: walker(head, separator, () => undefined) }).filter(
      ({ cells }) => !cells.every(isBlank) && !/^(?:#(?: |$)|\/\/|```)/.test(textOf(cells[0])),
    );
  // A quoted cell is only recognised straight after the separator, so `a, "b"` needs the space to be part of it.
  const padded = [', ', '; '].filter((separator) => head.includes(`${separator}"`));

  let best = { separator: NO_SEPARATOR, score: 0, rows: [] as Row[] };
  for (const separator of [...padded, ...SEPARATORS]) {
    const rows = rowsBy(separator);
    if (separator === ' ' && spacesAreText(rows, best.score)) continue;
    const score = scoreOf(rows);
    if (score > best.score) best = { separator, score, rows };
  }
  return isOneColumn(best.rows, best.separator) ? NO_SEPARATOR : best.separator;
}

function scoreOf(rows: readonly Row[]): number {
  const width = usualWidth(rows);
  if (width < 2) return 0;
  const regular = rows.filter(({ cells }) => cells.length === width);
  const cells = regular.flatMap((row) => row.cells);
  const numbers = cells.filter((cell) => isNumber(cell) || isMissing(textOf(cell))).length;
  return (regular.length + numbers / (cells.length + 1)) / rows.length;
}

/** Spaces also occur within cells (`Ann Lee`, `5 kg`), so among words any other reading comes first. */
function spacesAreText(rows: readonly Row[], rivalScore: number): boolean {
  const hasWords = rows.every(({ cells }) => cells.some(isWord));
  return hasWords && (rivalScore > 0 || rows[0]?.cells.length === 1);
}

/** Whether the supposed separator only ever stands inside a number, as in a column of `1,5` or `1 200`. */
function isOneColumn(rows: readonly Row[], separator: string): boolean {
  const parted = rows.filter(({ cells }) => cells.length > 1);
  return parted.length < rows.length && parted.every(({ cells }) => isNumber(cells.join(separator)));
}
