import { mean } from 'd3-array';
import { csvParse } from 'd3-dsv';
import { createFrame, drawAxes, withinFrame } from '../../../draw/axes.js';
import { componentColor } from '../../../draw/color.js';
import { drawDots } from '../../../draw/dots.js';
import { formatNumber } from '../../../draw/format.js';
import { drawBand, drawLine } from '../../../draw/line.js';
import type { Point } from '../../../draw/surface.js';
import { startStateSpace, type StateSpace, type StateSpaceParameters } from '../../../lib/models/index.js';
import csv from './nile.csv?raw';
import type { Subject } from './subject.js';

const years = csvParse(csv, ({ year, flow }) => ({ year: Number(year), flow: Number(flow) }));
const flows = years.map(({ flow }) => flow);

/** A level that jumps about, seen through little noise. */
const start = {
  transition: [[1]],
  observation: [[1]],
  processCovariance: [[200 ** 2]],
  observationCovariance: [[80 ** 2]],
};

export const nile: Subject<StateSpaceParameters, StateSpace> = {
  // The likelihood is so flat at its top that a gain of 0.02 still moves a standard deviation by 2.
  start: () => startStateSpace(flows, { model: start, tolerance: 1e-6 }),
  unknown: flows.flatMap(() => [mean(flows)!, 0]),
  async hidden(model) {
    const { means, variances } = await model.smooth(flows);
    return flows.flatMap((_, row) => [means.values[row], Math.sqrt(variances.values[row])]);
  },
  fitted: ({ processCovariance, observationCovariance }) =>
    [processCovariance[0][0], observationCovariance[0][0]].map(Math.sqrt),

  draw(surface, { hidden, fitted: [, noise] }, text) {
    const { palette } = surface;
    const color = componentColor(palette, 0);
    const frame = createFrame(
      surface,
      { range: [1868, 1973], label: text('year'), ticks: 'whole' },
      { range: [400, 1500], label: text('flow') },
    );
    const level = (deviations: number, shift = 0): Point[] =>
      years.map(({ year }, row) => [
        frame.x(year),
        frame.y(hidden[2 * row] + deviations * hidden[2 * row + 1] + shift),
      ]);
    const points = years.map(({ year, flow }): Point => [frame.x(year), frame.y(flow)]);
    drawAxes(surface, frame);
    withinFrame(surface, frame, () => {
      drawBand(surface, level(-1), level(1), color);
      for (const shift of [-noise, noise])
        drawLine(surface, level(0, shift), { color: palette.muted, dash: [3, 3] });
      drawLine(surface, level(0), { color, width: 2 });
      drawDots(
        surface,
        points,
        () => palette.text,
        () => 2.25,
      );
    });
  },

  describe: ([drift, noise], text) =>
    text('nileFit', { drift: formatNumber(drift, 0.1), noise: formatNumber(noise, 0.1) }),
};
