import { range } from 'd3-array';
import { randomLcg, randomNormal } from 'd3-random';
import { createFrame, drawAxes, withinFrame } from '../../../draw/axes.js';
import { componentColor } from '../../../draw/color.js';
import { drawDot, drawMarker } from '../../../draw/dots.js';
import { formatNumber } from '../../../draw/format.js';
import { drawLegend } from '../../../draw/legend.js';
import { drawBand, drawLine, drawSegment } from '../../../draw/line.js';
import type { Point } from '../../../draw/surface.js';
import {
  startCensoredRegression,
  type CensoredRegression,
  type RegressionParameters,
} from '../../../lib/models/index.js';
import type { Subject } from './subject.js';

const truth = { intercept: -4, slope: 1 };
const noise = randomNormal.source(randomLcg(1))(0, 1);
const doses = range(0.0625, 10, 0.125);
const readings = doses.map((dose) => Math.max(0, truth.intercept + truth.slope * dose + noise()));

export const limit: Subject<RegressionParameters, CensoredRegression> = {
  start: () => startCensoredRegression(doses, readings, { lower: 0, tolerance: 1e-3 }),
  unknown: readings,
  hidden: async (model) => [...(await model.impute(doses, readings))],
  fitted: ({ coefficients, sigma }) => [...coefficients, sigma],

  draw(surface, { hidden, fitted: [intercept, slope, sigma] }, text) {
    const { palette } = surface;
    const [color, filled] = [0, 1].map((index) => componentColor(palette, index));
    const frame = createFrame(
      surface,
      { range: [0, 10], label: text('dose') },
      { range: [-6, 9], label: text('reading') },
    );
    const line = (height: number, rise: number): Point[] =>
      [0, 10].map((x) => [frame.x(x), frame.y(height + rise * x)]);
    const dashed = { color: palette.muted, dash: [4, 3] };
    drawAxes(surface, frame);
    withinFrame(surface, frame, () => {
      drawLine(surface, line(0, 0), { color: palette.muted });
      drawBand(surface, line(intercept - sigma, slope), line(intercept + sigma, slope), color);
      drawLine(surface, line(truth.intercept, truth.slope), dashed);
      drawLine(surface, line(intercept, slope), { color, width: 2 });
      doses.forEach((dose, row) => {
        const [seen, at] = [readings[row], hidden[row]].map((value): Point => [
          frame.x(dose),
          frame.y(value),
        ]);
        if (readings[row] > 0) return drawMarker(surface, seen, palette.text, 3.5);
        drawSegment(surface, seen, at, { color: filled, opacity: 0.4 });
        drawDot(surface, seen, 2.5, { color: palette.muted, fill: palette.background });
        drawMarker(surface, at, filled, 3.5);
      });
    });
    drawLegend(surface, frame, [
      { label: text('fit'), color },
      { label: text('truth'), ...dashed },
    ]);
  },

  describe: ([, slope], text) => text('limitFit', { slope: formatNumber(slope, 0.01), truth: truth.slope }),
};
