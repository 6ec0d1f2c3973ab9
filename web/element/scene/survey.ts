import { paddedRange } from '../../draw/axes.js';
import { maxDots } from '../../draw/plot.js';
import { densityGrid, type Cloud } from '../../draw/raster.js';
import { clamp, type Range } from '../../draw/surface.js';
import { breathe } from '../breathe.js';
import { countRows, type Rows } from '../data/sheet.js';

/** Past this many, points become a density image. */
const maxPoints = 30_000;
const sliceRows = 200_000;

/** Visits each row's index, and lets the page breathe between slices. */
async function eachRow(rows: Rows, visit: (row: number) => void): Promise<void> {
  const count = countRows(rows);
  for (let first = 0; first < count; first += sliceRows) {
    if (first) await breathe();
    for (let row = first, end = Math.min(count, first + sliceRows); row < end; row++) visit(row);
  }
}

/** A column's least and greatest value, or nothing if it has none. */
export async function extent(rows: Rows, column: number): Promise<number[]> {
  const ends = Float64Array.of(Infinity, -Infinity);
  await eachRow(rows, (row) => {
    const value = rows.values[row * rows.width + column];
    if (value < ends[0]) ends[0] = value;
    if (value > ends[1]) ends[1] = value;
  });
  return ends[0] <= ends[1] ? [...ends] : [];
}

/** A plot is about this much wider than it is high. */
const aspect = 1.7;

/** Widens one of two ranges, so that a circle looks round. */
export function inProportion([x, y]: readonly Range[]): Range[] {
  const height = Math.max((x[1] - x[0]) / aspect, y[1] - y[0]);
  const widened = ([low, high]: Range, span: number): Range => [
    (low + high - span) / 2,
    (low + high + span) / 2,
  ];
  return [widened(x, aspect * height), widened(y, height)];
}

/** The range, grown only for those of `others` that lie outside it, so that it stands still. */
export function grownTo([low, high]: Range, others: readonly number[]): Range {
  const [least, most] = paddedRange([low, high, ...others], 0.05);
  return [
    others.some((value) => value < low) ? least : low,
    others.some((value) => value > high) ? most : high,
  ];
}

const cellOf = (value: number, range: Range, cells: number): number => {
  const cell = Math.floor(((value - range[0]) / (range[1] - range[0])) * cells);
  return cell >= 0 && cell < cells ? cell : NaN;
};

/** The bars' heights as densities. A handful of points gets no histogram. */
export async function countBars(rows: Rows, range: Range): Promise<number[] | undefined> {
  const count = countRows(rows);
  if (count < 15) return undefined;
  const bars = new Float64Array(clamp(Math.round(5 * Math.cbrt(count)), 20, 60));
  await eachRow(rows, (row) => {
    const bar = cellOf(rows.values[row], range, bars.length);
    if (bar >= 0) bars[bar]++;
  });
  return [...bars].map((held) => (held * bars.length) / (count * (range[1] - range[0])));
}

/**
 * The bounded set of rows that is drawn: all of them, an even spread of one column's, or one from each occupied
 * cell of a density image. Only these are ever asked for their responsibilities.
 */
export async function chooseCloud(
  rows: Rows,
  [across, up]: readonly number[],
  [xRange, yRange]: readonly Range[],
): Promise<{ cloud: Cloud; shown: Int32Array }> {
  const { values, width } = rows;
  const count = countRows(rows);
  let shown: Int32Array;
  let cells: Cloud['cells'];
  if (width > 1 && count > maxPoints) {
    const grid = densityGrid;
    const counts = new Int32Array(grid.columns * grid.rows);
    const members = new Int32Array(counts.length);
    await eachRow(rows, (row) => {
      const level = grid.rows - 1 - cellOf(values[row * width + up], yRange, grid.rows);
      const place = level * grid.columns + cellOf(values[row * width + across], xRange, grid.columns);
      if (place >= 0 && counts[place]++ === 0) members[place] = row;
    });
    const places = counts.map((_, place) => place).filter((place) => counts[place]);
    shown = places.map((place) => members[place]);
    cells = { places, counts: places.map((place) => counts[place]) };
  } else {
    const length = width > 1 ? count : Math.min(count, maxDots / 2);
    shown = new Int32Array(length).map((_, index) => (index * count) / length);
  }
  const coordinates = (column?: number): Float64Array =>
    new Float64Array(shown.length).map((_, index) =>
      column === undefined ? 0 : values[shown[index] * width + column],
    );
  return { cloud: { x: coordinates(across), y: coordinates(up), cells }, shown };
}
