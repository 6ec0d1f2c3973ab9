import type { StepRecord } from '../lib/types/mixture.js';
import { createFrame, drawAxes, paddedRange, withinFrame, type Frame } from './axes.js';
import { drawMarker } from './dots.js';
import { drawLegend, type LegendEntry } from './legend.js';
import { drawLine, drawSegment } from './line.js';
import { mix, type Point, type Range, type Size, type Surface } from './surface.js';
import { drawText } from './text.js';

export interface Series {
  /** Every record known. They all set the axes, so that the axes stand still. */
  readonly records: readonly StepRecord[];
  /** The index that is marked, perhaps between two records. Without one, the whole line is drawn plain. */
  readonly position?: number;
  /** The line goes on faintly to this index. */
  readonly reached?: number;
  readonly color?: string;
  readonly label?: string;
  /** The objective leaves for infinity after the last record. */
  readonly runaway?: boolean;
}

export interface ConvergenceChart {
  readonly series: readonly Series[];
  readonly against?: 'iteration' | 'passes';
  /** The objective by default. Different algorithms compare only by `logLikelihood`. */
  readonly value?: 'objectiveValue' | 'logLikelihood';
  /** In place of one that holds every record. */
  readonly yRange?: Range;
  readonly xLabel: string;
  readonly yLabel: string;
  /** With a name for it, the lower bound is drawn too, and half steps are told apart. */
  readonly boundLabel?: string;
}

/** When a record happened, in iterations: an E-step is half-way to the next. */
export const timeOf = (record: StepRecord): number =>
  record.iteration + (record.phase === 'expect' ? 0.5 : 0);

export const placeOf = (chart: ConvergenceChart, record: StepRecord): number =>
  chart.against === 'passes' ? record.passes : timeOf(record);

/**
 * Beside the whole climb, the gap under the objective is soon too small to see. So the chart with the bound closes
 * in on the steps around the marked one.
 */
function closeUp({ records, position = 0 }: Series): Range {
  const around = (index: number): Range => {
    const values = records.slice(Math.max(0, index - 3), index + 4).map((record) => record.objectiveValue);
    return paddedRange([...values, values[0] - 0.05], 0.12);
  };
  const [from, to] = [around(Math.floor(position)), around(Math.ceil(position))];
  return [mix(from[0], to[0], position % 1), mix(from[1], to[1], position % 1)];
}

export function convergenceFrame(size: Size, chart: ConvergenceChart): Frame {
  const records = chart.series.flatMap((series) => series.records);
  const close = chart.boundLabel && chart.series.length === 1 && records.length > 0;
  const moving = close ? closeUp(chart.series[0]) : chart.yRange;
  const end = records.reduce((most, record) => Math.max(most, placeOf(chart, record)), 4);
  return createFrame(
    size,
    { range: [0, end * 1.04], label: chart.xLabel, ticks: 'whole' },
    {
      range: moving ?? paddedRange(records.map((record) => record[chart.value ?? 'objectiveValue'])),
      room: moving && records.length ? `${Math.round(records[0].objectiveValue)}`.length + 2 : 0,
      label: chart.yLabel,
      ticks: records.length ? undefined : 'none',
    },
  );
}

/** The line's points as far as a fractional index. */
function upTo(points: readonly Point[], index: number): Point[] {
  const whole = Math.min(Math.floor(index), points.length - 1);
  const [from, to = from] = points.slice(whole, whole + 2);
  const share = index - whole;
  return [...points.slice(0, whole + 1), [mix(from[0], to[0], share), mix(from[1], to[1], share)]];
}

function drawSeries(surface: Surface, frame: Frame, chart: ConvergenceChart, series: Series): void {
  const { palette } = surface;
  const { records, position, color = palette.text } = series;
  const points = records.map((record): Point => [
    frame.x(placeOf(chart, record)),
    frame.y(record[chart.value ?? 'objectiveValue']),
  ]);
  if (!chart.boundLabel) {
    // An E-step leaves the objective level. In whole steps that stair would only be clutter.
    records.forEach(({ phase }, index) => {
      if (phase !== 'expect' || index === 0 || index + 1 === records.length) return;
      const [before, , after] = points.slice(index - 1, index + 2);
      points[index] = [mix(before[0], after[0], 0.5), mix(before[1], after[1], 0.5)];
    });
  }
  if (position === undefined) {
    drawLine(surface, points, { color, width: 1.5 });
    return;
  }
  const line = upTo(points, position);
  const head = line[line.length - 1];
  withinFrame(surface, frame, () => {
    drawLine(surface, upTo(points, series.reached ?? position), { color, width: 1.5, opacity: 0.25 });
    drawSegment(surface, [head[0], frame.bottom], head, { color, opacity: 0.25 });
    if (chart.boundLabel && position >= 1) {
      // There is no bound before the first E-step.
      const bounds = records.map((record, index): Point => [points[index][0], frame.y(record.lowerBound)]);
      const bound = upTo(bounds.slice(1), position - 1);
      const tip = bound[bound.length - 1];
      drawLine(surface, bound, { color: palette.accent, width: 1.5, dash: [4, 3] });
      drawSegment(surface, tip, head, { color: palette.accent, width: 3, opacity: 0.35 });
      drawMarker(surface, tip, palette.accent, 4);
    }
    drawLine(surface, line, { color, width: 2 });
  });
  if (series.runaway && position >= records.length - 1) {
    drawSegment(surface, head, [head[0] + 4, frame.top - 10], { color, width: 2, dash: [2, 3] });
    drawText(surface, '∞', [head[0] + 4, frame.top - 17], { color, bold: true });
  }
  drawMarker(surface, head, color);
}

/** What each run climbs, by iteration or by pass. */
export function drawConvergence(surface: Surface, chart: ConvergenceChart): void {
  const { text, accent } = surface.palette;
  const frame = convergenceFrame(surface, chart);
  const legend = chart.series.flatMap(({ label, color = text }): LegendEntry[] =>
    label ? [{ label, color }] : [],
  );
  if (chart.boundLabel) legend.push({ label: chart.boundLabel, color: accent, dash: [4, 3] });
  drawAxes(surface, frame);
  for (const series of chart.series) if (series.records.length) drawSeries(surface, frame, chart, series);
  drawLegend(surface, frame, legend);
}
