import { createFrame, drawAxes, paddedRange, withinFrame, type Axis, type Frame } from './axes.js';
import { drawMarker } from './dots.js';
import { drawLegend } from './legend.js';
import { drawLine, drawSegment } from './line.js';
import { clamp, mix, type Point, type Size, type Surface } from './surface.js';
import { drawText } from './text.js';

/** The log-likelihood along one parameter. The curves are sampled evenly across the axis, ends included. */
export interface ProfileChart {
  readonly axis: Axis;
  readonly logLikelihood: readonly number[];
  readonly lowerBound?: readonly number[];
  /** The parameter's present value. */
  readonly at: number;
  readonly highest?: { readonly at: number; readonly label: string };
  readonly labels: { readonly logLikelihood: string; readonly lowerBound: string; readonly gap: string };
}

export function profileFrame(size: Size, { axis, logLikelihood, labels }: ProfileChart): Frame {
  return createFrame(size, axis, { range: paddedRange(logLikelihood, 0.12), label: labels.logLikelihood });
}

export function drawProfile(surface: Surface, chart: ProfileChart): void {
  const { text, accent, muted } = surface.palette;
  const { logLikelihood, lowerBound, highest, labels } = chart;
  const frame = profileFrame(surface, chart);
  const { left, right } = frame;
  const last = logLikelihood.length - 1;
  const line = (values: readonly number[]): Point[] =>
    values.map((value, index) => [mix(left, right, index / last), frame.y(value)]);
  const on = (values: readonly number[], at: number): Point => {
    const place = clamp((frame.x(at) - left) / (right - left), 0, 1) * last;
    const index = Math.min(Math.floor(place), last - 1);
    return [frame.x(at), frame.y(mix(values[index], values[index + 1], place - index))];
  };
  const now = on(logLikelihood, chart.at);
  drawAxes(surface, frame);
  withinFrame(surface, frame, () => {
    drawSegment(surface, [now[0], frame.bottom], now, { color: text, opacity: 0.25 });
    drawLine(surface, line(logLikelihood), { color: text, width: 2 });
    if (highest) {
      const [x, y] = on(logLikelihood, highest.at);
      drawSegment(surface, [x, y], [x, frame.bottom], { color: muted, dash: [2, 3] });
      drawText(surface, highest.label, [x + (x > (left + right) / 2 ? -6 : 6), frame.bottom - 10], {
        align: x > (left + right) / 2 ? 'right' : 'left',
      });
    }
    if (lowerBound) {
      const below = on(lowerBound, chart.at);
      drawLine(surface, line(lowerBound), { color: accent, width: 1.75, dash: [5, 3] });
      drawSegment(surface, below, now, { color: accent, width: 4, opacity: 0.4 });
      drawMarker(surface, below, accent);
    }
    drawMarker(surface, now, text, 6);
  });
  if (!lowerBound) return;
  drawLegend(surface, { ...frame, bottom: frame.top + 11 }, [
    { label: labels.lowerBound, color: accent, dash: [5, 3] },
    { label: labels.gap, color: accent, width: 4, opacity: 0.4 },
  ]);
}
