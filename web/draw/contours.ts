import { contours } from 'd3-contour';
import type { Frame } from './axes.js';
import { drawLine } from './line.js';
import { mix, type Point, type Surface } from './surface.js';

/** Log-densities are taken at the centres of these cells, which reach one cell past the frame on each side. */
export const contourGrid = { columns: 84, rows: 56 };

/** Where a position on the grid lies across the frame, from 0 to 1. */
export const gridShare = (position: number, cells: number): number => (position - 1) / (cells - 2);

/** How far below the peak each contour lies, in log-density. */
const drops = [0.25, 0.75, 1.5, 2.5, 3.75, 5.25, 7];

export function drawContours(surface: Surface, frame: Frame, logDensities: number[]): void {
  const { columns, rows } = contourGrid;
  const peak = Math.max(...logDensities);
  const tracer = contours().size([columns, rows]);
  const toPixels = ([column, row]: number[]): Point => [
    mix(frame.left, frame.right, gridShare(column, columns)),
    mix(frame.bottom, frame.top, gridShare(row, rows)),
  ];
  const color = surface.palette.muted;
  for (const drop of drops) {
    // A hole winds the other way, so one path fills a whole level.
    const rings = tracer.contour(logDensities, peak - drop).coordinates.flat();
    const outline = rings.flatMap((ring): Point[] => [...ring.map(toPixels), [NaN, NaN]]);
    drawLine(surface, outline, { color, opacity: 0.16, fill: color, fillOpacity: 0.035 });
  }
}
