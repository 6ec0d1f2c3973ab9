import { range, sum } from 'd3-array';
import type { Frame } from './axes.js';
import { componentColor } from './color.js';
import type { Component } from './components.js';
import { drawLine } from './line.js';
import type { Point, Surface } from './surface.js';

/** The height of a component's weighted curve. Student's constant is its series in 1/ν, which is true to a pixel. */
export function curveHeight({ weight, mean, spread, degreesOfFreedom: nu }: Component, x: number): number {
  const square = (x - mean[0]) ** 2 / spread[0];
  const shape = nu
    ? (1 - 1 / (4 * nu) + 1 / (32 * nu * nu)) * (1 + square / nu) ** (-(nu + 1) / 2)
    : Math.exp(-square / 2);
  return (weight * shape) / Math.sqrt(2 * Math.PI * spread[0]);
}

/** Each weighted curve, and their sum. */
export function drawCurves(surface: Surface, frame: Frame, components: readonly Component[]): void {
  // The means are among the places, so that no spike falls between two of them.
  const places = range(frame.left, frame.right + 1)
    .map(frame.x.invert)
    .concat(components.map(({ mean }) => mean[0]))
    .sort((a, b) => a - b);
  const line = (height: (x: number) => number): Point[] =>
    places.map((x) => [frame.x(x), Math.max(-surface.height, frame.y(height(x)))]);
  // Where a curve lies on the base line, it is left out. The feet of a rise stay, or a spike would have no sides.
  const risen = (curve: Point[]): Point[] =>
    curve.map(([x, y], index) => [
      x,
      [-1, 0, 1].some((step) => curve[index + step]?.[1] < frame.bottom - 0.3) ? y : NaN,
    ]);
  if (components.length > 1) {
    const total = line((x) => sum(components, (component) => curveHeight(component, x)));
    drawLine(surface, risen(total), { color: surface.palette.text, width: 1.25, opacity: 0.8, dash: [4, 3] });
  }
  components.forEach((component, index) => {
    const color = componentColor(surface.palette, index);
    const curve = line((x) => curveHeight(component, x));
    const area: Point[] = [[frame.left, frame.bottom], ...curve, [frame.right, frame.bottom]];
    drawLine(surface, area, { fill: color, fillOpacity: 0.12 });
    drawLine(surface, risen(curve), { color, width: 2 });
  });
}
