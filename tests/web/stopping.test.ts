// Why a run ends, and the facts that errors and warnings carry.
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { fit, load, start, type FitOptions } from '../../web/lib/index.js';
import * as models from '../../web/lib/models/index.js';
import { blobs, expectClimb, mapCells, random, readFixture, times } from './support.js';

const { rows } = blobs({ gap: 3 });

test('a fit says that it has converged, or that its iterations ran out', async () => {
  expect(await fit(rows, { k: 3 })).toMatchObject({ stopReason: 'converged', converged: true });
  expect(await fit(rows, { k: 3, maxIterations: 2 })).toMatchObject({
    stopReason: 'max-iterations',
    converged: false,
    warnings: [{ code: 'not-converged', limit: 2 }],
  });
  const chain = await models.fitHmm(rows, { k: 2, maxIterations: 3, tolerance: 0 });
  expect(chain).toMatchObject({ stopReason: 'max-iterations', warnings: [] });
  expect((await models.load(JSON.stringify(chain))).stopReason).toBe('max-iterations');
});

test('a snapshot has a reason only at the end', async () => {
  const run = await start(rows, { k: 3 });
  const reasons = [run.snapshot.stopReason];
  for await (const { stopReason } of run) reasons.push(stopReason);
  expect(reasons).toEqual([...times(reasons.length - 1, () => undefined), 'converged']);
  run.dispose();
});

test('a saved model that has no reason gets one from `converged`', async () => {
  const saved = JSON.parse(readFixture('models/mixture-v1.json'));
  expect((await load(saved)).stopReason).toBe('converged');
  expect((await load({ ...saved, converged: false })).stopReason).toBe('max-iterations');
  expect((await models.load(readFixture('saved/hmm-1.json'))).stopReason).toBe('converged');
});

test('an M-step that arithmetic has spoilt stalls the run, with a warning', async () => {
  // The axes of a covariance cannot be found when one column is 30 orders of magnitude below the others.
  const spoilt = (seed: number) =>
    mapCells(blobs({ d: 5, gap: 2, seed }).rows, (cell, column) => (column === 2 ? 1e-30 * cell : cell));
  const fits = await Promise.all(times(8, (seed) => fit(spoilt(seed), { k: 3, covariance: 'EEV' })));
  const stalled = fits.filter(({ stopReason }) => stopReason === 'stalled');
  expect(stalled.length).toBeGreaterThan(0);
  for (const { converged, warnings, logLikelihood, trace } of stalled) {
    expect(converged).toBe(false);
    expect(warnings.map(({ code }) => code)).toContain('stalled');
    expect(logLikelihood).toBeCloseTo(trace.at(-1)!, 1);
  }
});

test('rounding alone stalls no run: near copies of a column, far codes, or 32 bits', () =>
  fc.assert(
    fc.asyncProperty(
      fc.nat(),
      fc.constantFrom<(x: number, z: number) => number>(
        (x, z) => x + 1e-4 * z,
        (x) => 2 * x + 1,
        (_, z) => (z > 1.3 ? 1e9 : z),
        (_, z) => 1.7e12 + Math.round(z),
      ),
      fc.constantFrom<FitOptions>(
        {},
        { prior: true },
        { family: 't' },
        { precision: 'float32' },
        { algorithm: 'generalized' },
        { tolerance: 0, maxIterations: 60 },
      ),
      async (seed, third, options) => {
        const { normal } = random(seed);
        const table = blobs({ n: 200, seed }).rows.map(([x, y]) => [x, y, third(x, normal())]);
        expectClimb(await fit(table, { k: 1 + (seed % 3), ...options }), 1e-5);
      },
    ),
    { seed: 1, numRuns: 120 },
  ));

test('errors carry their facts', async () => {
  await expect(fit([{ x: 1 }, { x: Infinity }])).rejects.toMatchObject({ row: 1, column: 'x' });
  await expect(fit([times(300, () => 1)])).rejects.toMatchObject({ count: 300, limit: 256 });
  await expect(fit([{ x: -2 }], { transform: { x: 'log' } })).rejects.toMatchObject({
    column: 'x',
    value: -2,
  });
});
