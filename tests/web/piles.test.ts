// A value that many rows share in one column: a detector's limit, an amount of 0, or a code.
import { expect, test } from 'vitest';
import { fit, type Mixture } from '../../web/lib/index.js';
import { maximization } from './naive.js';
import { adjustedRand, blobs, expectClose, mapCells, random, times, type Rows } from './support.js';

const narrowest = ({ covariances }: Mixture, column: number) =>
  Math.sqrt(Math.min(...covariances.map((covariance) => covariance[column][column])));

const pilesIn = ({ warnings }: Mixture) =>
  warnings.filter(({ code }) => code === 'piled-column').map(({ column, value }) => [column, value]);

/** Fits with three seeds and both orders of the rows, which must agree. */
async function fitsOf(rows: Rows): Promise<Mixture[]> {
  const models = await Promise.all(times(3, (seed) => fit(seed % 2 ? [...rows].reverse() : rows, { seed })));
  for (const { bic } of models) expectClose(bic / models[0].bic, 1, 0.002);
  return models;
}

function capped(rows: Rows, share: number) {
  const limit = rows.map(([x]) => x).sort((a, b) => b - a)[Math.floor(share * rows.length)];
  return { limit, rows: rows.map(([x, ...rest]) => [Math.min(x, limit), ...rest]) };
}

test.each([600, 3000, 12_000])("no component shrinks onto a detector's limit in %i rows", async (n) => {
  const { limit, rows } = capped(blobs({ n, k: 2, seed: n, round: true }).rows, 0.03);
  for (const model of await fitsOf(rows)) {
    expect(narrowest(model, 0)).toBeGreaterThan(0.1);
    expect(pilesIn(model)).toEqual([['0', limit]]);
  }
});

test.each([300, 2000, 10_000])('nor in %i rows of one column', async (n) => {
  const { limit, rows } = capped(blobs({ n, k: 2, d: 1, seed: n }).rows, 0.03);
  for (const model of await fitsOf(rows)) {
    expect(narrowest(model, 0)).toBeGreaterThan(0.1);
    expect(pilesIn(model)).toEqual([['0', limit]]);
  }
});

test.each([1, 2, 3])('a column that is 85% zeros neither makes nor hides a group: draw %i', async (seed) => {
  const { uniform } = random(seed + 100);
  const groups = blobs({ n: 600, k: 2, seed });
  const rows = groups.rows.map((row) => [...row, uniform() < 0.85 ? 0 : -50 * Math.log(uniform())]);
  for (const model of await fitsOf(rows)) {
    expect(model.k).toBe(2);
    expect(adjustedRand(groups.truth, await model.predict(rows))).toBeGreaterThan(0.95);
    expect(narrowest(model, 2)).toBeGreaterThan(10);
    expect(pilesIn(model)).toEqual([['2', 0]]);
  }
});

test("`transform: 'auto'` does not draw the other values away from the zeros", async () => {
  const { uniform } = random(7);
  const { rows, truth } = blobs({ n: 900 });
  const table = rows.map((row) => [...row, uniform() < 0.8 ? 0 : -50 * Math.log(uniform())]);
  const model = await fit(table, { transform: 'auto' });
  expect(model.transform).toEqual({});
  expect(adjustedRand(truth, await model.predict(table))).toBeGreaterThan(0.9);
});

test('one Gaussian on a piled column has the moments of the rows', async () => {
  const { uniform, normal } = random(4);
  const rows = times(500, () => [normal(), uniform() < 0.85 ? 0 : -Math.log(uniform())]);
  const { means, covariances } = maximization(
    rows,
    times(500, () => [1]),
  );
  expectClose(await fit(rows, { k: 1, noise: false }), { means, covariances }, 1e-5);
});

test('a pile is named in its original units, and its floor follows the unit', async () => {
  const { normal } = random(5);
  const rows = times(800, () => [Math.min(250, 50 * Math.exp(normal())), normal()]);
  expect(pilesIn(await fit(rows, { k: 2, transform: { 0: 'log' } }))).toEqual([['0', 250]]);
  const options = { k: 4, noise: false };
  const rescaled = mapCells(rows, (cell, column) => (column === 0 ? 1024 * cell : cell));
  expectClose(
    narrowest(await fit(rescaled, options), 0) / 1024,
    narrowest(await fit(rows, options), 0),
    1e-3,
  );
});

test('a flat colour among spread ones is a component, and no pile', async () => {
  const rows = [...blobs({ n: 600, k: 2, d: 3 }).rows, ...times(900, () => [-20, -20, -20])];
  const model = await fit(rows);
  expectClose(model, { k: 3, weights: [0.6, 0.2, 0.2] }, 1e-4);
  expect(pilesIn(model)).toEqual([]);
});

test('rounding alone makes no pile', async () => {
  for (let seed = 0; seed < 60; seed++) {
    const step = [1, 0.1, 0.02, 0.005][seed % 4];
    const { rows } = blobs({ n: [100, 500, 3000][seed % 3], seed });
    const model = await fit(
      mapCells(rows, (cell) => step * Math.round(cell / step)),
      { k: 1 },
    );
    expect(pilesIn(model), `seed ${seed}`).toEqual([]);
  }
});
