import { dsvFormat } from 'd3-dsv';
import { MixwellError } from '../../lib/index.js';
import { breathe } from '../breathe.js';
import { toNumber } from '../settings/attributes.js';
import { defaultColumns, type Sheet } from './sheet.js';

const isMissing = (cell: string): boolean => /^(|na|n\/a|nan|null)$/i.test(cell.trim());

/** As in 1,200. Such a column is refused, since to leave it out as text would go unnoticed. */
const hasThousands = (cell: string): boolean => /^\W*\d{1,3}([,.\s]\d{3})+([,.]\d+)?$/.test(cell);

const sliceLength = 100_000;

/** The delimiter in two early lines, past any title. Commas come last: in "1,5;2,5" they are decimal marks. */
function delimiterOf(text: string): string {
  const lines = text
    .slice(0, sliceLength)
    .replace(/"[^"]*"/g, '')
    .split(/[\r\n]+/, 9)
    .filter((line) => line.trim())
    .slice(-2);
  return [...';\t'].find((mark) => lines.every((line) => line.includes(mark))) ?? ',';
}

/** Drops the lines above the header that have another width than the data, or one cell filled. */
function dropTitle(lines: string[][], isNumber: (cell: string) => boolean): void {
  let above = lines.findIndex((line) => line.some(isNumber));
  const width = lines[above]?.length;
  while (above-- > 1 && (lines[0].length !== width || (width > 1 && !lines[0].slice(1).join(''))))
    lines.shift();
}

/** The lines that are not blank, in slices that never end within quotes. */
function* slicesOf(text: string, delimiter: string): Generator<string[][]> {
  let slice = '';
  let quotes = 0;
  for (let from = 0, to; from < text.length; from = to) {
    to = text.indexOf('\n', from + sliceLength) + 1 || text.length;
    const piece = text.slice(from, to);
    slice += piece;
    quotes += piece.split('"').length - 1;
    if (quotes % 2 && to < text.length) continue;
    yield dsvFormat(delimiter).parseRows(slice, (line) => (line.some((cell) => cell.trim()) ? line : null));
    slice = '';
  }
}

interface Column {
  readonly name: string;
  readonly values: number[];
  /** How many more of its cells are numbers than are text. */
  lead: number;
  firstText?: string;
}

/** The columns that will be used, by index, if not all. A fault in any other does not matter. */
type Choose = (names: readonly string[]) => readonly number[] | undefined;

/** The numeric columns of a CSV text. `place` names it in errors. */
export async function readCsv(typed: string, place: string, choose?: Choose): Promise<Sheet> {
  const refuse = (remedy: string): never => {
    throw new MixwellError('invalid-table', `${place}: ${remedy}.`);
  };
  const text = typed.replace(/^(\s*#.*)+/, '');
  const delimiter = delimiterOf(text);
  // Where commas do not part the cells, they are decimal marks.
  const read = (cell: string): number => toNumber(delimiter === ',' ? cell : cell.replace(',', '.'));
  const isText = (cell = ''): boolean => Number.isNaN(read(cell)) && !isMissing(cell);
  let columns: Column[] = [];
  let count = 0;
  for (const lines of slicesOf(text, delimiter)) {
    if (count) await breathe();
    if (!columns.length) {
      dropTitle(lines, (cell) => !Number.isNaN(read(cell)));
      const [first = [], second = []] = lines;
      const headed = first.some((cell, column) => isText(cell) && !isText(second[column]));
      const names = headed ? lines.splice(0, 1)[0] : defaultColumns(first.length);
      columns = names.map((name) => ({ name: name.trim(), values: [], lead: 0 }));
    }
    for (const cells of lines) {
      count++;
      if (cells.length !== columns.length)
        refuse(
          `row ${count} has ${cells.length} cell${cells.length > 1 ? 's' : ''}. Give each row ${columns.length}`,
        );
      columns.forEach((column, index) => {
        const value = read(cells[index]);
        column.values.push(value);
        if (!Number.isNaN(value)) column.lead++;
        else if (!isMissing(cells[index])) {
          column.lead += hasThousands(cells[index]) ? 1 : -1;
          column.firstText ??= `"${cells[index]}" in row ${count} of ${column.name}`;
        }
      });
    }
  }
  // A column without a name holds the row numbers that R and pandas write.
  const numeric = columns.filter(({ name, lead }) => name && lead > 0);
  const width = numeric.length;
  if (!width) refuse('there is no column of numbers. Give a CSV file that has one');
  const names = numeric.map(({ name }) => name);
  const used = choose?.(names) ?? [...names.keys()];
  const values = new Float64Array(count * width);
  numeric.forEach((column, index) => {
    if (column.firstText && used.includes(index))
      refuse(`${column.firstText} is not a plain number. Correct it, or leave it empty`);
    for (let row = 0; row < count; row++) values[row * width + index] = column.values[row];
  });
  return { values, width, columns: names };
}

export async function fetchCsv(address: string, choose: Choose, signal?: AbortSignal): Promise<Sheet> {
  const place = `src="${address}"`;
  let text: string;
  try {
    const response = await fetch(address, { signal });
    if (!response.ok) throw new Error(`HTTP ${response.status}`);
    text = await response.text();
  } catch (cause) {
    const remedy = 'Check the address, and that its server allows this page to read it';
    const message = `${place}: it could not be loaded (${(cause as Error).message}). ${remedy}.`;
    throw new MixwellError('invalid-data', message, { cause });
  }
  return readCsv(text, place, choose);
}
