import { dsvFormat } from 'd3-dsv';
import { MixwellError } from '../../lib/index.js';
import { toNumber } from '../settings/attributes.js';
import { defaultColumns, toSheet, type Sheet } from './sheet.js';

const isMissing = (cell: string): boolean => /^(|na|n\/a|nan|null)$/i.test(cell.trim());

/** The lines that are not blank, cut at the delimiter that the first of them uses. */
function splitCells(text: string): { lines: string[][]; delimiter: string } {
  const heading = text.trimStart().split(/[\r\n]/, 1)[0];
  // Commas come last: in "1,5;2,5" the commas are decimal marks.
  const cells = (mark: string): number => dsvFormat(mark).parseRows(heading)[0]?.length ?? 0;
  const delimiter = [';', '\t'].find((mark) => cells(mark) > 1) ?? ',';
  const lines = dsvFormat(delimiter).parseRows(text);
  return { lines: lines.filter((line) => line.some((cell) => cell.trim())), delimiter };
}

/** The numeric columns of a CSV text. `place` names it in errors. */
export function readCsv(text: string, place: string): Sheet {
  const refuse = (remedy: string): never => {
    throw new MixwellError('invalid-table', `${place}: ${remedy}.`);
  };
  const { lines, delimiter } = splitCells(text.replace(/^(\s*#.*)+/, ''));
  // Where commas do not part the cells, they are decimal marks.
  const read = (cell: string): number => toNumber(delimiter === ',' ? cell : cell.replace(',', '.'));
  const isText = (cell: string): boolean => Number.isNaN(read(cell)) && !isMissing(cell);
  const [first = [], second = []] = lines;
  const headed = first.some((cell, column) => isText(cell) && !isText(second[column] ?? ''));
  const names = headed ? first.map((name) => name.trim()) : defaultColumns(first.length);
  const body = lines.slice(Number(headed));
  body.forEach(({ length }, row) => {
    if (length !== names.length) refuse(`row ${row + 1} has ${length} cells. Give each row ${names.length}`);
  });
  const numeric = [...names.keys()].filter((column) => {
    const texts = body.filter((cells) => isText(cells[column]));
    const numbers = body.filter((cells) => !Number.isNaN(read(cells[column])));
    // A column without a name holds the row numbers that R and pandas write.
    if (!names[column] || numbers.length <= texts.length) return false;
    if (texts.length) {
      const cell = `"${texts[0][column]}" in row ${body.indexOf(texts[0]) + 1} of ${names[column]}`;
      refuse(`${cell} is not a number. Correct it, or leave it empty`);
    }
    return true;
  });
  if (!numeric.length) refuse('there is no column of numbers. Give a CSV file that has one');
  return toSheet(
    body.map((cells) => numeric.map((column) => read(cells[column]))),
    numeric.map((column) => names[column]),
  );
}

export async function fetchCsv(address: string, signal?: AbortSignal): Promise<Sheet> {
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
  return readCsv(text, place);
}
