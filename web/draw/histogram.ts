import type { Frame } from './axes.js';
import { drawPath } from './line.js';
import type { Surface } from './surface.js';

/** Bars of equal width across the whole x range, with these heights. */
export function drawHistogram(surface: Surface, frame: Frame, densities: readonly number[]): void {
  const width = (frame.right - frame.left) / densities.length;
  drawPath(surface, { fill: surface.palette.noise, fillOpacity: 0.27 }, (pen) => {
    densities.forEach((density, bar) => {
      const top = frame.y(density);
      pen.rect(frame.left + bar * width + 0.5, top, width - 1, frame.bottom - top);
    });
  });
}
