import { ticks } from 'd3-array';
import { formatNumber } from './format.js';
import { drawSegment } from './line.js';
import { mix, type Range, type Size, type Surface } from './surface.js';
import { characterWidth, drawText } from './text.js';

export interface Axis {
  readonly range: Range;
  readonly label: string;
  /** Ticks at whole numbers only, at every whole number, or none at all. */
  readonly ticks?: 'whole' | 'every' | 'none';
  /** Room is left for ticks of this many characters, so that the frame stands still as the range moves. */
  readonly room?: number;
}

/** From data to pixels. */
export interface Scale {
  (value: number): number;
  readonly invert: (pixel: number) => number;
  /** Pixels to a unit of data. */
  readonly slope: number;
  readonly axis: Axis;
  readonly ticks: readonly (readonly [value: number, text: string])[];
}

/** A chart's scales, and the edges of the area within its axes. */
export interface Frame {
  readonly x: Scale;
  readonly y: Scale;
  readonly left: number;
  readonly right: number;
  readonly top: number;
  readonly bottom: number;
}

/** The range of the finite values, widened by a share of itself on each side. Never empty. */
export function paddedRange(values: Iterable<number>, padding = 0.08): Range {
  let low = Infinity;
  let high = -Infinity;
  for (const value of values) {
    if (!Number.isFinite(value)) continue;
    low = Math.min(low, value);
    high = Math.max(high, value);
  }
  if (low > high) return [0, 1];
  const margin = (high - low) * padding || Math.max(1, Math.abs(low) * 1e-6);
  return [low - margin, high + margin];
}

function createScale(axis: Axis, from: number, to: number, tickSpacing: number): Scale {
  const [low, high] = axis.range;
  const slope = (to - from) / (high - low);
  const count = axis.ticks === 'every' ? high - low : Math.max(3, Math.abs(to - from) / tickSpacing);
  const values = ticks(low, high, count).filter(
    (value) => !axis.ticks || (axis.ticks !== 'none' && Number.isInteger(value)),
  );
  const step = values.length > 1 ? (values[1] - values[0]) * 1.01 : (high - low) / 10;
  return Object.assign((value: number) => from + (value - low) * slope, {
    invert: (pixel: number) => mix(low, high, (pixel - from) / (to - from)),
    slope,
    axis,
    ticks: values.map((value) => [value, formatNumber(value, step)] as const),
  });
}

/** A minus sign is wider than a digit. */
const lengthOf = (text: string): number => text.length + 0.25 * (text.split('−').length - 1);

const widestTick = (scale: Scale): number =>
  characterWidth * Math.max(scale.axis.room ?? 0, ...scale.ticks.map(([, text]) => lengthOf(text)));

/** Lays a chart out, with room for its ticks and labels. */
export function createFrame({ width, height }: Size, xAxis: Axis, yAxis: Axis): Frame {
  const top = 26;
  const bottom = height - 38;
  const right = width - 12;
  const y = createScale(yAxis, bottom, top, 52);
  const left = Math.max(12, Math.round(widestTick(y)) + 9);
  const spacing = Math.max(80, 2 * widestTick(createScale(xAxis, left, right, 80)));
  return { x: createScale(xAxis, left, right, spacing), y, left, right, top, bottom };
}

/** A faint grid, a base line, the ticks' numbers and both labels. */
export function drawAxes(surface: Surface, { x, y, left, right, top, bottom }: Frame): void {
  const { grid, muted, text } = surface.palette;
  const sharp = (pixel: number): number => Math.round(pixel) + 0.5;
  for (const [value, label] of y.ticks) {
    const level = sharp(y(value));
    drawSegment(surface, [left, level], [right, level], { color: grid });
    drawText(surface, label, [left - 7, level], { align: 'right' });
  }
  const rule = { color: muted, opacity: 0.55 };
  drawSegment(surface, [left, sharp(bottom)], [right, sharp(bottom)], rule);
  for (const [value, label] of x.ticks) {
    const place = sharp(x(value));
    const half = (label.length * characterWidth) / 2;
    drawSegment(surface, [place, bottom + 1], [place, bottom + 5], rule);
    if (place > half && place + half < surface.width) drawText(surface, label, [place, bottom + 14]);
  }
  drawText(surface, x.axis.label, [right, bottom + 30], { align: 'right', color: text });
  drawText(surface, y.axis.label, [1, top - 17], { align: 'left', color: text });
}

/** Draws marks that are cut off at the frame's edges. */
export function withinFrame({ pen }: Surface, { left, right, top, bottom }: Frame, draw: () => void): void {
  pen.save();
  pen.beginPath();
  pen.rect(left, top - 4, right - left, bottom - top + 4);
  pen.clip();
  draw();
  pen.restore();
}
