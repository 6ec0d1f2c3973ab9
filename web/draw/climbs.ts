import { createFrame, drawAxes, paddedRange, withinFrame, type Frame } from './axes.js';
import { drawMarker } from './dots.js';
import { drawLine } from './line.js';
import type { Point, Size, Surface } from './surface.js';

type Traces = readonly (readonly number[])[];

/** The first steep steps may fall outside, so that the ends can be told apart. */
export function climbsFrame(size: Size, traces: Traces, [xLabel, yLabel] = ['', '']): Frame {
  const longest = Math.max(4, ...traces.map((trace) => trace.length));
  return createFrame(
    size,
    { range: [0, longest * 1.03], label: xLabel, ticks: 'whole' },
    {
      range: paddedRange(traces.flatMap((trace) => trace.slice(Math.min(2, trace.length - 1)))),
      label: yLabel,
      ticks: traces.length ? undefined : 'none',
    },
  );
}

/** Several runs' traces, one of them picked out. */
export function drawClimbs(surface: Surface, traces: Traces, chosen: number, labels: [string, string]): void {
  const { muted, accent } = surface.palette;
  const frame = climbsFrame(surface, traces, labels);
  const draw = (
    trace: readonly number[] | undefined,
    color: string,
    width: number,
    opacity: number,
  ): void => {
    if (!trace?.length) return;
    const points = trace.map((value, iteration): Point => [frame.x(iteration), frame.y(value)]);
    drawLine(surface, points, { color, width, opacity });
    drawMarker(surface, points[points.length - 1], color, 2 * width + 1);
  };
  drawAxes(surface, frame);
  withinFrame(surface, frame, () => {
    for (const trace of traces) draw(trace, muted, 1.25, 0.55);
    draw(traces[chosen], accent, 2, 1);
  });
}
