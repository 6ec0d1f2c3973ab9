import type { Pen, Point, Surface } from './surface.js';

export interface PathStyle {
  /** The stroke's colour. */
  readonly color?: string;
  readonly width?: number;
  readonly dash?: number[];
  readonly opacity?: number;
  readonly fill?: string;
  readonly fillOpacity?: number;
}

/** Fills and strokes whatever `trace` outlines. */
export function drawPath(
  { pen }: Surface,
  { color, width = 1, dash = [], opacity = 1, fill, fillOpacity = 1 }: PathStyle,
  trace: (pen: Pen) => void,
): void {
  pen.save();
  pen.beginPath();
  trace(pen);
  if (fill) {
    pen.globalAlpha = fillOpacity;
    pen.fillStyle = fill;
    pen.fill();
  }
  if (color) {
    pen.globalAlpha = opacity;
    pen.strokeStyle = color;
    pen.lineWidth = width;
    pen.lineJoin = 'round';
    pen.setLineDash(dash);
    pen.stroke();
  }
  pen.restore();
}

/** A line through pixel positions, broken wherever one is not finite. With `fill`, a polygon. */
export function drawLine(surface: Surface, points: readonly Point[], style: PathStyle): void {
  drawPath(surface, style, (pen) => {
    let down = false;
    for (const [x, y] of points) {
      const finite = Number.isFinite(x + y);
      if (finite && down) pen.lineTo(x, y);
      else if (finite) pen.moveTo(x, y);
      down = finite;
    }
  });
}

export function drawSegment(surface: Surface, from: Point, to: Point, style: PathStyle): void {
  drawLine(surface, [from, to], style);
}

/** A faint fill between two lines that run the same way. */
export function drawBand(
  surface: Surface,
  one: readonly Point[],
  other: readonly Point[],
  fill: string,
): void {
  drawLine(surface, [...one, ...other.toReversed()], { fill, fillOpacity: 0.16 });
}
