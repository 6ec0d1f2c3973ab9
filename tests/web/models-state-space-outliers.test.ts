import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { fitStateSpace, load, startStateSpace, type StateSpace } from '../../web/lib/models/index.js';
import { expectClose, expectRefusal, random, times } from './support.js';

/** A level that drifts by half the noise at each step. */
function drifting(length: number, seed = 0): number[] {
  const { normal } = random(seed);
  let level = 0;
  return times(length, () => (level += 0.5 * normal()) + normal());
}

const replacing = (series: number[], rows: number[], value: number) =>
  series.map((cell, t) => (rows.includes(t) ? value : cell));
const raised = (series: number[], from: number, by: number) =>
  series.map((cell, t) => cell + (t >= from ? by : 0));

describe('far rows', () => {
  test.each([
    ['level', 500, [250], 9999],
    ['level', 500, [0], 9999],
    ['level', 500, [499], 9999],
    ['level', 500, [100, 101, 102, 300], -999],
    ['level', 500, times(25, (i) => 7 + 20 * i), -999],
    ['level', 500, [40], 1e30],
    ['level', 20, [9], 9999],
    ['trend', 500, [1, 250], 9999],
    ['ar1', 500, [0, 250], 9999],
  ] as const)('count as missing under %s, among %i rows: %j', async (kind, length, listed, value) => {
    const rows = [...listed];
    const [series, holed] = [value, NaN].map((cell) => replacing(drifting(length), rows, cell));
    const model = (await load(JSON.stringify(await fitStateSpace(series, { model: kind })))) as StateSpace;
    const plain = await fitStateSpace(holed, { model: kind, noise: false });
    const { processCovariance, observationCovariance, logLikelihood } = plain;
    expectClose(model, { processCovariance, observationCovariance, logLikelihood });
    expect(model).toMatchObject({
      outliers: rows,
      warnings: [{ code: 'outlier-rows', row: rows[0], count: rows.length }],
    });

    for (const ask of [
      (of: StateSpace, data: number[]) => of.smooth(data),
      (of: StateSpace, data: number[]) => of.forecast(data, 2),
    ]) {
      const [found, expected] = [await ask(model, series), await ask(plain, holed)];
      expectClose([found.means.toArray(), found.logLikelihood], [expected.means.toArray(), logLikelihood]);
      expect(found.outliers).toEqual(rows);
    }
    const filtered = await model.filter(series);
    expect(filtered.outliers).toEqual(rows);
    expectClose([...filtered.means.row(length - 1)], [...(await plain.filter(holed)).means.row(length - 1)]);
  });

  test('are found in new rows, in any column, and beside a jump', async () => {
    const [first, second] = [drifting(200, 1), drifting(200, 2)];
    const pair = (column: number[]) => first.map((cell, t) => [t % 7 === 3 ? NaN : cell, column[t]]);
    const model = await fitStateSpace(pair(second), { model: 'level' });
    expect(model).toMatchObject({ outliers: [], warnings: [] });
    const series = pair(replacing(raised(second, 100, 60), [52, 103], 9999));
    const filtered = await model.filter(series);
    expect(filtered.outliers).toEqual([52, 103]);
    expect([...filtered.means.row(52)]).toEqual([...filtered.means.row(51)]);
  });

  test('are kept with `noise: false`, and by a stepped run', async () => {
    const series = replacing(drifting(100), [50], 9999);
    const model = await fitStateSpace(series, { model: 'level', noise: false });
    expect(model.observationCovariance[0][0]).toBeGreaterThan(1e5);
    expect([model.outliers, (await model.smooth(series)).outliers]).toEqual([undefined, []]);
    await expectRefusal(
      startStateSpace(series, { model: 'level', noise: true }),
      'incompatible-options',
      '`noise`',
    );
  });
});

describe('no row is set aside', () => {
  test('at a jump in level, of any size', async () => {
    const calm = await fitStateSpace(drifting(200, 99), { model: 'level' });
    const check = async (seed: number, from: number, size: number) => {
      const series = raised(drifting(200, seed), from, size);
      const model = await fitStateSpace(series, { model: 'level' });
      expect(model.outliers).toEqual([]);
      for (const judge of [model, calm]) expect((await judge.smooth(series)).outliers).toEqual([]);
    };
    const sizes = fc.constantFrom(10, -20, 100, 9999);
    await fc.assert(fc.asyncProperty(fc.nat(1000), fc.integer({ min: 20, max: 195 }), sizes, check), {
      seed: 1,
      numRuns: 20,
    });
  });

  test('in a count of rare events, or in a season with one high day', async () => {
    const events = times(600, (t) => Number(t % 150 === 70));
    const counted = await fitStateSpace(events, { model: 'level' });
    expect([counted.warnings, (await counted.smooth(events)).outliers]).toEqual([[], []]);

    const week = times(7, (r) => times(7, (c) => Number(c === (r + 1) % 7)));
    const sales = drifting(140).map((cell, t) => cell + (t % 7 === 5 ? 500 : 0));
    const model = { transition: week, observation: [times(7, (c) => Number(c === 0))] };
    expect((await fitStateSpace(sales, { model, covariance: 'diag' })).outliers).toEqual([]);
  });
});

test('the filter never looks ahead', async () => {
  const model = await fitStateSpace(drifting(200), { model: 'level' });
  const series = replacing(raised(drifting(40, 3), 25, 50), [0, 10, 11, 30], 9999);
  const whole = await model.filter(series);
  for (const t of series.keys())
    expect([...(await model.filter(series.slice(0, t + 1))).means.row(t)]).toEqual([...whole.means.row(t)]);
});
