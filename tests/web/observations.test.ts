// What counts as evidence in the choice of a model: copies, weights and few rows.
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { fit, type FitOptions, type Mixture } from '../../web/lib/index.js';
import { adjustedRand, blobs, expectClose, expectRefusal, mapCells, random, sum, times } from './support.js';

const codesOf = (model: Mixture) => model.warnings.map(({ code }) => code);

describe('exact copies of a row are no evidence of a cluster', () => {
  test('for any number of copies, columns and decimals', () =>
    fc.assert(
      fc.asyncProperty(
        fc.record({ seed: fc.nat(), d: fc.integer({ min: 1, max: 4 }), k: fc.integer({ min: 1, max: 4 }) }),
        fc.constantFrom(2, 5, 40),
        fc.constantFrom(3, 15),
        async (shape, copies, decimals) => {
          const distinct = mapCells(blobs({ ...shape, n: 50 * shape.k }).rows, (x) => +x.toFixed(decimals));
          const model = await fit(distinct.flatMap((row) => times(copies, () => row)));
          expect(model).toMatchObject({ k: (await fit(distinct)).k, rowCount: copies * distinct.length });
          expect(codesOf(model)).toContain('repeated-rows');
        },
      ),
      { seed: 1, numRuns: 12 },
    ));

  test('and the warning counts them, with k given too', async () => {
    const rows = blobs({ n: 150 }).rows.flatMap((row) => times(5, () => row));
    expect((await fit(rows, { k: 3 })).warnings).toMatchObject([{ code: 'repeated-rows', count: 150 }]);
  });

  test('when each has another number of them, in a table that is searched on subsamples', async () => {
    const { uniform } = random(2);
    const { rows, truth } = blobs({ n: 3000, k: 4, d: 3, seed: 2 });
    const model = await fit(rows.flatMap((row) => times(1 + Math.floor(20 * uniform()), () => row)));
    expect(model.k).toBe(4);
    expect(adjustedRand(truth, await model.predict(rows))).toBeGreaterThan(0.99);
  });

  test('but the counts of a histogram in two columns are', async () => {
    // The two groups are too close for 300 rows to part them.
    const { rows } = blobs({ n: 40_000, k: 2, gap: 1.9, round: true });
    const model = await fit(mapCells(rows, (cell) => Math.round(2 * cell)));
    expect(model).toMatchObject({ k: 2, warnings: [] });
  });

  test('and so are those of whole numbers under a logarithm, and of bins that widen', async () => {
    const { normal } = random(6);
    const logs = times(3000, (row) => 2.5 + 0.6 * (row % 3) + 0.17 * normal());
    const counts = logs.map((log) => Math.round(Math.exp(log)));
    expect(await fit(counts, { transform: { 0: 'log' } })).toMatchObject({ k: 3, warnings: [] });
    const binned = logs.map((log) => Math.exp(Math.round(20 * log) / 20));
    expect((await fit(binned)).warnings.map(({ code }) => code)).not.toContain('repeated-rows');
  });

  test('and each of a few flat colours is a component', async () => {
    const colours = mapCells(blobs({ n: 6, k: 6, d: 3, gap: 60 }).rows, Math.round);
    const model = await fit(colours.flatMap((colour, index) => times(100 + 150 * index, () => colour)));
    expect(new Set(await model.predict(colours)).size).toBe(6);
    expect(model.k).toBe(6);
  });
});

describe('weights that are not counts', () => {
  const { uniform } = random(3);
  const { rows } = blobs({ n: 600, seed: 3 });
  const weights = rows.map(() => 50 + 100 * uniform());
  const scaled = (factor: number) => weights.map((weight) => factor * weight);

  test.each([1, 1 / sum(weights)])('times %f leave k alone, and the criteria count them', async (factor) => {
    const model = await fit(rows, { rowWeights: scaled(factor) });
    const rowCount = factor * sum(weights);
    const bic = -2 * model.logLikelihood + model.parameterCount * Math.log(rowCount);
    expectClose(model, { k: 3, rowCount, bic });
    expect(model.warnings).toMatchObject([
      { code: 'weights-not-counts', message: expect.stringContaining('`sampleWeights`') },
    ]);
  });

  test('leave k alone in variational Bayes, and in one rounded column', async () => {
    const model = await fit(rows, { algorithm: 'variational', rowWeights: weights });
    const densities = await model.logDensity(rows);
    const logLikelihood = sum(densities.map((density, row) => density * weights[row]));
    expectClose(model, { k: 3, rowCount: sum(weights), logLikelihood }, 1e-6);
    const rounded = blobs({ n: 600, d: 1 }).rows.map(([x]) => Math.round(10 * x) / 10);
    expect((await fit(rounded, { rowWeights: weights })).k).toBe(3);
  });

  test("that are a histogram's shares show its two groups", async () => {
    const bins = times(20, (bin) => (bin - 9.5) / 2);
    const heights = bins.map((x) => Math.exp(-((x - 2) ** 2) / 2) + Math.exp(-((x + 2) ** 2) / 2));
    expect((await fit(bins, { rowWeights: heights.map((height) => height / sum(heights)) })).k).toBe(2);
  });

  test('that sum to 1 leave k alone in a large table', async () => {
    const large = blobs({ n: 30_000, seed: 4 }).rows;
    expect((await fit(large, { rowWeights: large.map(() => 1 / large.length) })).k).toBe(3);
  });

  test('as `sampleWeights` are frequencies that sum to the number of rows, at any scale', async () => {
    const { means, covariances, bic } = await fit(rows, { rowWeights: scaled(600 / sum(weights)) });
    for (const factor of [1e-9, 1, 1e6]) {
      const model = await fit(rows, { sampleWeights: scaled(factor) });
      expectClose(model, { k: 3, rowCount: 600, means, covariances, bic }, 1e-4);
      expect(model.warnings).toEqual([]);
    }
  });

  test('as `sampleWeights` give the standard error of a weighted mean', async () => {
    const cells = rows.map(([x]) => x);
    const sampleWeights = cells.map((_, row) => (row % 10 === 0 ? 900 : 100));
    const model = await fit(cells, { k: 1, sampleWeights });
    const { standardErrors } = await model.bootstrap(cells, { sampleWeights, resamples: 1000 });
    const squares = cells.map((x, row) => (sampleWeights[row] * (x - model.means[0][0])) ** 2);
    expectClose(standardErrors.means[0][0] / (Math.sqrt(sum(squares)) / sum(sampleWeights)), 1, 0.07);
  });

  test.each<[FitOptions, Parameters<typeof expectRefusal>[1]]>([
    [{ sampleWeights: weights, rowWeights: weights }, 'incompatible-options'],
    [{ sampleWeights: scaled(0) }, 'invalid-option'],
    [{ sampleWeights: scaled(-1) }, 'invalid-option'],
    [{ sampleWeights: [1] }, 'invalid-option'],
  ])('bad `sampleWeights` are refused by name: %#', (options, code) =>
    expectRefusal(fit(rows, options), code, 'sampleWeights'),
  );
});

describe('few rows', () => {
  const countsFound = (shape: object) =>
    Promise.all(times(40, async (seed) => (await fit(blobs({ ...shape, d: 1 + (seed % 4), seed }).rows)).k));

  test.each([10, 20])('%i of one Gaussian are nearly always one component', async (n) => {
    expect((await countsFound({ n, k: 1 })).filter((k) => k === 1).length).toBeGreaterThanOrEqual(37);
  });

  test('nine clear groups of eight on a grid are nine', async () => {
    const { normal } = random(8);
    const rows = times(72, (row) => [8 * (row % 3) + normal(), 8 * Math.floor((row % 9) / 3) + normal()]);
    expect((await fit(rows)).k).toBe(9);
  });

  test('three clear groups of eight are nearly always three', async () => {
    expect((await countsFound({ n: 24, k: 3 })).filter((k) => k === 3).length).toBeGreaterThanOrEqual(37);
  });
});
