import { leastIndex } from 'd3-array';
import { createFrame, drawAxes, paddedRange, type Frame } from './axes.js';
import { drawDot, drawMarker } from './dots.js';
import { drawLine } from './line.js';
import type { Point, Size, Surface } from './surface.js';

export const maxComponents = 8;

/** `scores[k − 1]` is the BIC of k components. */
export function scoresFrame(size: Size, scores: readonly number[]): Frame {
  return createFrame(
    size,
    { range: [0.6, maxComponents + 0.4], label: 'k', ticks: 'every' },
    { range: paddedRange(scores, 0.14), label: 'BIC', ticks: scores.length ? undefined : 'none' },
  );
}

/** The lowest score is in the accent colour. The ring is at the k and the score of the run on screen. */
export function drawScores(surface: Surface, scores: readonly number[], [k, score]: Point): void {
  const { text, accent, muted } = surface.palette;
  const frame = scoresFrame(surface, [...scores, score]);
  const points = scores.map((score, index): Point => [frame.x(index + 1), frame.y(score)]);
  const best = leastIndex(scores);
  drawAxes(surface, frame);
  drawLine(surface, points, { color: muted, width: 1.5 });
  points.forEach((point, index) => {
    drawMarker(surface, point, index === best ? accent : muted, index === best ? 5.5 : 4);
  });
  if (Number.isFinite(score)) drawDot(surface, [frame.x(k), frame.y(score)], 8, { color: text, width: 1.5 });
}
