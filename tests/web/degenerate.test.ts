// A few rows of awkward columns, with any options, give a sound model or a clear error.
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { fit, load, MixwellError, type FitOptions } from '../../web/lib/index.js';
import {
  expectClose,
  expectRefusal,
  expectClimb,
  random,
  structures,
  sum,
  times,
  withHoles,
} from './support.js';

const kinds: Record<string, (z: number) => number> = {
  normal: (z) => z,
  constant: () => 3,
  binary: (z) => Number(z > 0),
  rounded: Math.round,
  skewed: (z) => Math.exp(5 * z),
  minute: (z) => 1e-30 * z,
  timestamps: (z) => 1.7e12 + Math.round(z),
  coded: (z) => (z > 1.3 ? 1e9 : z),
};

const tables = fc
  .record({
    n: fc.constantFrom(1, 2, 3, 5, 8, 20, 70),
    columns: fc.array(fc.constantFrom(...Object.keys(kinds)), { minLength: 1, maxLength: 4 }),
    missing: fc.constantFrom(0, 0, 0.2),
    seed: fc.nat(),
  })
  .map(({ n, columns, missing, seed }) => {
    const { normal } = random(seed);
    const [first, ...rest] = times(n, () => columns.map((kind) => kinds[kind](normal())));
    return [first, ...withHoles(rest, missing, seed)];
  });

const options = fc.record<FitOptions>(
  {
    k: fc.constantFrom(1, 2, 3, 5),
    covariance: fc.constantFrom(...structures),
    prior: fc.boolean(),
    noise: fc.boolean(),
    accelerate: fc.constantFrom(false, 'squarem'),
    regularization: fc.constantFrom('auto', 'auto', 0),
  },
  { requiredKeys: ['covariance'] },
);

test('the model is finite, and its log-likelihood is that of its parameters', () =>
  fc.assert(
    fc.asyncProperty(tables, options, async (rows, options) => {
      const model = await fit(rows, options).catch((error) => error);
      if (model instanceof MixwellError && model.code === 'collapsed' && options.regularization === 0) return;
      expect(model).not.toBeInstanceOf(Error);
      expectClose(
        sum(await (await load(JSON.stringify(model))).logDensity(rows)) - model.logLikelihood,
        0,
        0.01,
      );
    }),
    { seed: 1, numRuns: 150, endOnFailure: true, includeErrorInReport: true },
  ));

// prettier-ignore
test.each<[string, (number | null)[][], FitOptions]>([
  [
    'known labels and a far cell',
    [[1.3834755778177203, 1], [1e9, 0], [0.023335795797630374, 0], [0.6021404423326043, 1], [1.7457665824016924, 1]],
    { covariance: 'VVV', labels: [1, 0, 1, -1, -1] },
  ],
  [
    'a prior and a far origin',
    [[null, 0.014725772989109154], [1e15, null], [1e15 + 1, 0.27701219060567506]],
    { k: 5, prior: true, accelerate: 'squarem' },
  ],
])('the objective does not fall with %s', async (_, rows, options) => {
  expectClimb(await fit(rows, options), 1e-5);
});

test('a constant column with missing cells and no floor is a collapse', () => {
  const rows = [[null, 3, null], [4e-31, 3, null], [5e-31, null, 3]]; // prettier-ignore
  return expectRefusal(fit(rows, { k: 1, regularization: 0 }), 'collapsed');
});

test('a far outlier does not move an imputed cell', async () => {
  const { normal } = random(1);
  const rows = times(2000, normal).map((x) => [x, x + 0.3 * normal()]);
  const model = await fit([...rows, [0, 1e6]], { k: 1 });
  expectClose((await model.impute([[2, null]])).row(0), [2, 2], 0.03);
});

test('a density with noise integrates to 1, and a row beyond its box is noise', async () => {
  const { normal } = random(3);
  const model = await fit([...times(300, normal), -40, 25, 60], { k: 1 });
  expect(model.noise).toBeGreaterThan(0);
  const grid = times(40_000, (index) => -200 + index / 100);
  expectClose(sum((await model.logDensity(grid)).map(Math.exp)) / 100, 1, 1e-4);
  expect([...(await model.predict([500]))]).toEqual([-1]);
});

test.each([
  [300, 1, 1],
  [5000, 1, 3],
  [5000, 2, 1],
  [40_000, 3, 1.5],
])('one rounded normal is one component: %i rows of %i, with a spread of %f', async (n, d, spread) => {
  const { normal } = random(n + d);
  const model = await fit(times(n, () => times(d, () => Math.round(spread * normal() + 0.3))));
  expect(model.k).toBe(1);
  expect(Math.min(...model.candidates.map(({ bic }) => bic))).toBe(model.bic);
});

test.each([
  [18, 4],
  [24, 5],
  [30, 10],
  [60, 20],
])('three far groups are found in %i rows of %i', async (n, d) => {
  const { normal } = random(n);
  const rows = times(n, (row) => times(d, (column) => normal() + (column % 3 === row % 3 ? 20 : 0)));
  for (const options of [{ k: 3 }, {}]) {
    const labels = await (await fit(rows, options)).predict(rows);
    expect(new Set(labels).size).toBe(3);
    expect([...labels]).toEqual(times(n, (row) => labels[row % 3]));
  }
});
