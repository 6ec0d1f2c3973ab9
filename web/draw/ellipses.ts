import type { Frame } from './axes.js';
import { componentColor } from './color.js';
import type { Component } from './components.js';
import { drawPath } from './line.js';
import type { Pen, Point, Surface } from './surface.js';

/** The 1σ ellipse's long and short semi-axes, in pixels: the eigenvectors of its covariance on screen. */
export function semiAxes({ x, y }: Frame, { spread }: Component): [Point, Point] {
  const [xx, xy, yy] = [spread[0] * x.slope ** 2, spread[1] * x.slope * y.slope, spread[2] * y.slope ** 2];
  const angle = Math.atan2(2 * xy, xx - yy) / 2;
  const radius = Math.hypot(xy, (xx - yy) / 2);
  const [long, short] = [radius, -radius].map((offset) => Math.sqrt(Math.max(0, (xx + yy) / 2 + offset)));
  const [cosine, sine] = [Math.cos(angle), Math.sin(angle)];
  return [
    [long * cosine, long * sine],
    [short * sine, -short * cosine],
  ];
}

/** The length of a Bézier handle that makes a quarter circle. */
const quarter = 0.5523;

function traceEllipse(pen: Pen, [x, y]: Point, [long, short]: [Point, Point], sigmas: number): void {
  const at = (along: number, across: number): Point => [
    x + sigmas * (along * long[0] + across * short[0]),
    y + sigmas * (along * long[1] + across * short[1]),
  ];
  pen.moveTo(...at(1, 0));
  for (const sign of [1, -1]) {
    pen.bezierCurveTo(...at(sign, sign * quarter), ...at(sign * quarter, sign), ...at(0, sign));
    pen.bezierCurveTo(...at(-sign * quarter, sign), ...at(-sign, sign * quarter), ...at(-sign, 0));
  }
  pen.closePath();
}

/** 1σ and 2σ ellipses, heavier with more weight. A component that has emptied fades away. */
export function drawEllipses(surface: Surface, frame: Frame, components: readonly Component[]): void {
  components.forEach((component, index) => {
    const color = componentColor(surface.palette, index);
    const centre: Point = [frame.x(component.mean[0]), frame.y(component.mean[1])];
    const axes = semiAxes(frame, component);
    const heft = Math.sqrt(component.weight);
    const presence = Math.min(1, 0.12 + 8 * heft);
    for (const sigmas of [2, 1]) {
      const style = {
        color,
        width: (0.8 + 1.9 * heft) / sigmas ** 0.7,
        opacity: presence / sigmas ** 0.6,
        fill: color,
        fillOpacity: 0.08 * heft,
      };
      const trace = (pen: Pen): void => traceEllipse(pen, centre, axes, sigmas);
      // A rim of the background keeps the line visible among dense points of its own colour.
      const rim = { color: surface.palette.background, width: style.width + 2, opacity: 0.6 * presence };
      if (sigmas === 1) drawPath(surface, rim, trace);
      drawPath(surface, style, trace);
    }
  });
}
