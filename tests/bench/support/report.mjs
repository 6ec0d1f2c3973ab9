// A section's result is a list of rows, and a row's keys are the headings of a Markdown table.
import { mean } from 'd3-array';
import { format } from 'prettier';

/** A cell with a target. */
export const atLeast = (target, value) => ({ value, target: `≥ ${figure(target)}`, met: value >= target });
export const atMost = (target, value) => ({ value, target: `≤ ${figure(target)}`, met: value <= target });
export const holds = (met) => ({ value: met ? 'yes' : 'no', met });

/** A gain in a score of `n` rows. A loss within the library's default tolerance is none. */
export const asHigh = (gain, n) => atLeast(-Math.max(0.01, 1e-7 * n), Math.round(1000 * gain) / 1000 + 0);

/** A row for each named figure. */
export const figures = (named) => Object.entries(named).map(([name, Figure]) => ({ What: name, Figure }));

/** The rows, and one more with the geometric mean of each of these columns, whose cells have targets. */
export function withMean(rows, target, ...columns) {
  const [label] = Object.keys(rows[0]);
  const meanOf = (column) => Math.exp(mean(rows, (row) => Math.log(row[column].value)));
  const means = columns.map((column) => [column, atLeast(target, meanOf(column))]);
  return [...rows, { [label]: 'Geometric mean', ...Object.fromEntries(means) }];
}

function figure(number) {
  return number.toLocaleString('en', { maximumSignificantDigits: 3 });
}

function text(cell = '') {
  if (typeof cell !== 'object') return typeof cell === 'number' ? figure(cell) : cell;
  return [text(cell.value), cell.target && `(${cell.target})`, !cell.met && '**missed**']
    .filter(Boolean)
    .join(' ');
}

export function table(rows) {
  const headings = [...new Set(rows.flatMap(Object.keys))];
  const body = rows.map((row) => headings.map((heading) => text(row[heading])));
  const lines = [headings, headings.map(() => '-'), ...body].map((cells) => `| ${cells.join(' | ')} |`);
  return format(lines.join('\n'), { parser: 'markdown' });
}

export const misses = (rows) => rows.flatMap(Object.values).filter((cell) => cell?.met === false).length;
