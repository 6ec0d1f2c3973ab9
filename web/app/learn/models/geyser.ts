import { csvParse } from 'd3-dsv';
import { createFrame, drawAxes } from '../../../draw/axes.js';
import { blend, colorAt, componentColor } from '../../../draw/color.js';
import { drawMarker } from '../../../draw/dots.js';
import { drawBand, drawLine } from '../../../draw/line.js';
import type { Point } from '../../../draw/surface.js';
import { startHmm, type Hmm, type HmmParameters } from '../../../lib/models/index.js';
import csv from './geyser.csv?raw';
import type { Subject } from './subject.js';

const waits = csvParse(csv, ({ waiting }) => ({ waiting: Number(waiting) }));
/** All the waits are fitted. */
const shown = waits.slice(0, 60);

export const geyser: Subject<HmmParameters, Hmm> = {
  start: () => startHmm(waits, { init: { means: [[66], [78]] } }),
  unknown: shown.flatMap(() => [0.5, 0.5]),
  hidden: async (model) => [...(await model.posterior(waits)).values.subarray(0, 2 * shown.length)],
  fitted: ({ means, covariances, transition }) => [
    ...means.flat(),
    ...covariances.flat(2).map(Math.sqrt),
    ...transition.map(([, toLong]) => toLong),
  ],

  draw(surface, { hidden, fitted }, text) {
    const { palette } = surface;
    const frame = createFrame(
      surface,
      { range: [0, shown.length + 1], label: text('eruption'), ticks: 'whole' },
      { range: [40, 110], label: text('wait') },
    );
    drawAxes(surface, frame);
    for (const state of [0, 1]) {
      const level = (deviations: number): Point[] =>
        [frame.left, frame.right].map((x) => [x, frame.y(fitted[state] + deviations * fitted[2 + state])]);
      drawBand(surface, level(-1), level(1), componentColor(palette, state));
      drawLine(surface, level(0), { color: componentColor(palette, state), width: 2 });
    }
    const points = shown.map(({ waiting }, row): Point => [frame.x(row + 1), frame.y(waiting)]);
    const colors = blend(palette, { values: hidden, width: 2 }, 2);
    drawLine(surface, points, { color: palette.muted, opacity: 0.4 });
    points.forEach((point, row) => drawMarker(surface, point, colorAt(colors, row)));
  },

  describe: (fitted, text) =>
    text('geyserFit', { afterShort: Math.round(100 * fitted[4]), afterLong: Math.round(100 * fitted[5]) }),
};
