// Values that recur in a column: codes for a missing cell, and measurements that only look like them.
import { describe, expect, test } from 'vitest';
import { fitHmm, load, type Hmm } from '../../web/lib/models/index.js';
import { adjustedRand, expectClose, random, sum, times } from './support.js';

const { uniform, normal } = random(0);

/** Two states, each of which lasts that many rows on average. */
function spells(length: number, meanRun: number): number[] {
  let state = 0;
  return times(length, () => (state = uniform() < 1 / meanRun ? 1 - state : state));
}

const truth = spells(1500, 25);
const readings = truth.map((state) => 5 * state + normal());
const poisson = (rate: number) => sum(times(200, () => Number(uniform() < rate / 200)));

describe('a code counts as a missing cell', () => {
  test.each<[string, number[], number, (row: number) => boolean]>([
    ['in 5% of the rows', readings, -999, () => uniform() < 0.05],
    ['in one long outage', readings, -999, (row) => row >= 600 && row < 700],
    ['in short bursts', readings, -50, (row) => row % 40 < 3],
    ['in the midst of a state', readings, 0, () => uniform() < 0.25],
    ['below the states', readings.map((value) => value + 3.5), 0, () => uniform() < 0.25],
    [
      'among rounded values',
      readings.map((value) => Math.round(10 * value + 200) / 10),
      0,
      () => uniform() < 0.25,
    ],
  ])('%s', async (_, values, value, isCoded) => {
    const series = values.map((level, row) => ({ other: normal(), level: isCoded(row) ? value : level }));
    const holed = series.map((row) => ({ ...row, level: row.level === value ? null : row.level }));
    for (const columns of [['level'], ['other', 'level']]) {
      const model = (await load(JSON.stringify(await fitHmm(series, { k: 2, columns })))) as Hmm;
      const plain = await fitHmm(holed, { k: 2, columns });
      expectClose(model, { means: plain.means, transition: plain.transition, bic: plain.bic });
      expect(model.warnings).toMatchObject([{ code: 'piled-column', column: 'level', value }]);
      const path = await model.decode(series);
      expect(path).toEqual(await plain.decode(holed));
      expect(adjustedRand(truth, path)).toBeGreaterThan(0.8);
    }
  });

  test('beside counts, whose 0 is kept', async () => {
    const series = truth.map((busy) => (uniform() < 0.05 ? -999 : poisson(busy ? 12 : 0.3)));
    expect((await fitHmm(series, { k: 2 })).missingCodes).toEqual([{ column: '0', value: -999 }]);
  });

  test('in a fit that starts from such a model, but not with `noise: false`', async () => {
    const series = readings.map((value, row) => (row % 20 === 0 ? -999 : value));
    const model = await fitHmm(series, { k: 2 });
    expectClose((await fitHmm(series, { init: model })).means, model.means, 0.01);
    expect((await fitHmm(series, { k: 2, noise: false })).missingCodes).toBeUndefined();
  });
});

describe('a value that is measured keeps its state', () => {
  test.each<[string, number[], (state: number) => number[]]>([
    ['a machine that is off', truth, (on) => [on ? 50 + 3 * normal() : 0]],
    ['the same, beside a column that varies', truth, (on) => [on ? 50 + 3 * normal() : 0, normal()]],
    ["a detector's limit", truth, (high) => [Math.max(-1, 5 * high + normal())]],
    [
      'favoured round numbers',
      truth,
      (high) => [(uniform() < 0.3 ? Math.round : Number)(5 * high + normal())],
    ],
    ['dry days', spells(1500, 3), (wet) => [wet ? -5 * Math.log(uniform()) : 0]],
    ['counts', spells(1500, 2), (busy) => [poisson(busy ? 20 : 0.1)]],
    [
      'coarsely rounded values',
      spells(1500, 4),
      (loose) => [Math.round(loose ? 35 + 8 * normal() : 20 + 0.4 * normal())],
    ],
  ])('%s', async (_, states, rowOf) => {
    const series = states.map(rowOf);
    const model = await fitHmm(series, { k: 2 });
    expect(model.missingCodes).toBeUndefined();
    expect(adjustedRand(states, await model.decode(series))).toBeGreaterThan(0.85);
  });
});

test('a value that fills long runs is a state, and its warning names the value', async () => {
  const { normal } = random(11);
  const series = times(800, (row) => (row % 40 < 10 ? 0 : 12 + normal()));
  expect((await fitHmm(series, { k: 2 })).warnings).toMatchObject([
    { code: 'variance-floor', component: 0, column: '0', value: 0 },
  ]);
});
