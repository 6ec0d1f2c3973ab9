import { paddedRange } from '../../draw/axes.js';
import type { Component } from '../../draw/components.js';
import { curveHeight } from '../../draw/curves.js';
import type { Stage } from '../../draw/plot.js';
import type { Range } from '../../draw/surface.js';
import { principalAxes, project } from '../../lib/index.js';
import type { Projection } from '../../lib/types/data.js';
import type { Estimates, Mixture } from '../../lib/types/mixture.js';
import { bare, countRows, pickRows, type Rows, type Sheet } from '../data/sheet.js';
import type { Settings } from '../settings/settings.js';
import { chooseCloud, countBars, extent, grownTo, inProportion } from './survey.js';

/** How the data meets the screen. */
export interface Plane extends Stage {
  /** The columns on the axes. Principal axes have none. */
  readonly pair?: readonly number[];
  readonly projection: Projection;
  /** The rows that are drawn, by number and as the model takes them. */
  readonly shown: Int32Array;
  readonly shownRows: Rows;
  /** The ranges depend on the parameters, so must be pinned before those are dragged. */
  readonly followsParameters: boolean;
}

export interface PlaneSource {
  readonly base: Sheet;
  readonly sheet: Sheet;
  readonly model?: Mixture;
  /** Parameters that must be in sight. */
  readonly given?: Estimates;
}

/** The components in one or two of their columns. */
export function componentsIn(
  { weights, means, covariances, degreesOfFreedom }: Estimates & { readonly degreesOfFreedom?: number[] },
  [across, up]: readonly number[],
): Component[] {
  return means.map((mean, index) => {
    const matrix = covariances[index];
    return {
      weight: weights[index],
      mean: [mean[across], mean[up] ?? 0],
      spread: [matrix[across][across], matrix[across][up] ?? 0, matrix[up]?.[up] ?? 0],
      degreesOfFreedom: degreesOfFreedom?.[index],
    };
  });
}

function readPair({ reader }: Settings, sheet: Sheet): number[] | undefined {
  if (sheet.width === 1) return [0];
  if (reader.attributes.axes === 'principal')
    return sheet.width > 2 && countRows(sheet) > 2 ? undefined : [0, 1];
  const pair = reader.columns('axes', sheet.columns) ?? [0, 1];
  return pair.length === 2 && pair[0] !== pair[1]
    ? pair
    : reader.refuse('axes', 'give two different columns, or principal');
}

/** A column's name as the model sees it, such as `log(income)`. `label` is what the reader calls it. */
export const scaledName = ({ transform }: Mixture, name: string, label = name): string =>
  Object.hasOwn(transform, name) ? `${transform[name]}(${label})` : label;

function columnLabel({ columns, unit }: Sheet, column: number, model?: Mixture): string {
  const label = columns[column] + (unit ? ` (${unit})` : '');
  return model ? scaledName(model, model.columns[column], label) : label;
}

/** The rows on the parameters' scale, in the columns or along the axes that are drawn. */
async function locate({ sheet, model }: PlaneSource, pair?: readonly number[]) {
  let rows = bare(sheet);
  if (model && countRows(rows)) {
    // A row with a missing cell is drawn where the model expects it.
    if (rows.values.includes(NaN)) rows = await model.impute(rows);
    if (Object.keys(model.transform).length) rows = await model.rescale(rows);
  }
  if (pair) {
    const origin = sheet.columns.map(() => 0);
    const axes = pair.map((column) => origin.map((_, index) => Number(index === column)));
    return {
      rows,
      projection: { origin, axes },
      labels: pair.map((column) => columnLabel(sheet, column, model)),
    };
  }
  const { origin, axes, explained } = await principalAxes(rows);
  const projection = { origin, axes: axes.slice(0, 2) };
  const labels = explained.map((share, axis) => `PC${axis + 1} (${Math.round(100 * share)}%)`);
  return { rows: await project(rows, projection), projection, labels };
}

/** Ranges that hold the points and the given components, and that painting within them does not move. */
async function chooseRanges(
  { base, sheet, model }: PlaneSource,
  rows: Rows,
  pair: readonly number[] | undefined,
  components: readonly Component[],
  sparse: boolean,
): Promise<{ ranges: Range[]; followsParameters: boolean }> {
  const ends: number[][] = [];
  const anchors: number[][] = [];
  const reaches: number[][] = [];
  const aroundCurves = sparse && components.length > 0;
  for (const [axis, column] of (pair ?? [0, 1]).entries()) {
    ends[axis] = await extent(rows, column);
    reaches[axis] = components.flatMap(({ mean, spread }) =>
      (sparse ? [-3, 3] : [0]).map((sigmas) => mean[axis] + sigmas * Math.sqrt(spread[2 * axis])),
    );
    const painted = sheet !== base && !model && pair;
    anchors[axis] = aroundCurves ? reaches[axis] : painted ? await extent(base, column) : ends[axis];
  }
  const padded = anchors.map((values): Range => (values.length ? paddedRange(values) : [0, 10]));
  const steady = base.unitless && padded.length === 2 ? inProportion(padded) : padded;
  const ranges = steady.map((range, axis) => grownTo(range, [...ends[axis], ...reaches[axis]]));
  const forPoints = steady.map((range, axis) => grownTo(range, ends[axis]));
  return { ranges, followsParameters: aroundCurves || ranges.join() !== forPoints.join() };
}

export async function createPlane(settings: Settings, source: PlaneSource): Promise<Plane> {
  const { base, sheet, given } = source;
  const pair = readPair(settings, sheet);
  const { rows, projection, labels } = await locate(source, pair);
  const columns = pair ?? [0, 1];
  const components = given && pair ? componentsIn(given, pair) : [];
  // A few points, or draws that the reader adds to, say too little about where the curves lie.
  const sparse = countRows(base) < 5 || settings.views.includes('origins');
  const { ranges: chosen, followsParameters } = await chooseRanges(source, rows, pair, components, sparse);
  const ranges = chosen.map((range, axis) => (axis ? settings.yRange : settings.xRange) ?? range);

  const flat = sheet.width === 1;
  const histogram = flat ? await countBars(rows, ranges[0]) : undefined;
  if (flat) {
    const total = (x: number): number =>
      components.reduce((sum, component) => sum + curveHeight(component, x), 0);
    const peaks = sparse ? components.map(({ mean }) => 1.15 * total(mean[0])) : [];
    const tallest = Math.max(
      ...peaks,
      ...(histogram ?? []),
      histogram || sparse ? 0 : 4 / (ranges[0][1] - ranges[0][0]),
    );
    ranges.push(settings.yRange ?? [0, 1.15 * (tallest || 1)]);
  }
  const { cloud, shown } = await chooseCloud(rows, columns, ranges);
  return {
    x: { range: ranges[0], label: labels[0] },
    y: { range: ranges[1], label: labels[1] ?? '' },
    flat,
    cloud,
    histogram,
    pair,
    projection,
    shown,
    shownRows: pickRows(sheet, shown),
    followsParameters,
  };
}
