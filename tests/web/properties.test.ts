// What holds for any data: the core equals a naive EM, the objective rises, and units do not matter.
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { fit, start, type FitOptions, type Mixture } from '../../web/lib/index.js';
import { expectation, maximization, oneHot, type Family } from './naive.js';
import {
  blobs,
  expectClose,
  expectRefusal,
  expectClimb,
  expectRising,
  mapCells,
  random,
  structures,
  sum,
  textbook,
  times,
  withHoles,
  type Rows,
} from './support.js';

const families: Family[] = ['full', 'tied', 'diag', 'spherical'];
const seeded = { seed: 1, numRuns: 30, endOnFailure: true, includeErrorInReport: true };
const samples = fc
  .record({
    n: fc.integer({ min: 80, max: 300 }),
    k: fc.integer({ min: 1, max: 4 }),
    d: fc.integer({ min: 1, max: 5 }),
    gap: fc.integer({ min: 2, max: 8 }),
    seed: fc.nat(1e6),
  })
  .map((shape) => ({ ...blobs(shape), ...shape, [fc.toStringMethod]: () => JSON.stringify(shape) }));

describe('the SIMD pass equals a naive one', () => {
  const shapes = [[1, 1], [1, 3], [63, 1], [63, 5], [64, 2], [65, 3], [65, 7], [129, 9], [65, 17], [70, 33]]; // prettier-ignore

  describe.each(shapes)('on %i rows of %i', (n, d) => {
    test.each(families)('%s', async (covariance) => {
      const { rows } = blobs({ n, d, gap: 2, seed: n + d });
      // Soft labels of other rows give overlapping components, so that every responsibility matters.
      const other = blobs({ n: 90, d, gap: 2, seed: n + d });
      const shares = other.truth.map((label) => times(3, (c) => (c === label ? 0.5 : 0.25)));
      const init = maximization(other.rows, shares, covariance);
      const naive = expectation(rows, init);
      for (const [precision, tolerance] of [
        ['float64', 1e-10],
        ['float32', 1e-4],
      ] as const) {
        const options = { ...textbook, covariance, init, precision, tolerance: 0 };
        const scored = await fit(rows, { ...options, maxIterations: 0 });
        expectClose(scored.logLikelihood, naive.logLikelihood, tolerance);
        expectClose(await scored.logDensity(rows), naive.logDensities, 1e-10);
        expectClose((await scored.predictProba(rows)).toArray(), naive.responsibilities, 1e-10);
        if (n < 2 * d) continue;
        const stepped = await fit(rows, { ...options, maxIterations: 1 });
        expectClose(stepped, maximization(rows, naive.responsibilities, covariance), tolerance);
      }
    });
  });

  test('with missing cells', () =>
    fc.assert(
      fc.asyncProperty(samples, async ({ rows, k, seed }) => {
        const holed = withHoles(rows, 0.2, seed);
        const model = await fit(holed, { k, noise: false, restarts: 1 });
        const naive = expectation(holed, model);
        expectClose(await model.logDensity(holed), naive.logDensities);
        expectClose(model.logLikelihood - naive.logLikelihood, 0, 0.01);
      }),
      seeded,
    ));
});

test('the objective never falls, and responsibilities sum to 1', () => {
  const options = fc.record({
    covariance: fc.constantFrom(...structures),
    accelerate: fc.constantFrom(false, true, 'squarem' as const),
    prior: fc.boolean(),
    noise: fc.boolean(),
  });
  return fc.assert(
    fc.asyncProperty(samples, options, async ({ rows, k }, options) => {
      const model = await fit(rows, { ...options, k: k + 1, restarts: 1, precision: 'float64' });
      expectClimb(model);
      expectClose(
        (await model.predictProba(rows)).toArray().map(sum),
        rows.map(() => 1),
      );
    }),
    { ...seeded, numRuns: 80 },
  );
});

test('the lower bound meets the log-likelihood at each E-step, and lies between two at each M-step', () =>
  fc.assert(
    fc.asyncProperty(samples, fc.constantFrom(...structures), async ({ rows, k }, covariance) => {
      const run = await start(rows, { k, covariance });
      for (let step = 0; step < 4; step++) {
        const expected = await run.expect();
        const maximized = await run.maximize();
        expectClose(expected.lowerBound, expected.logLikelihood);
        expectRising([expected.lowerBound, maximized.lowerBound, maximized.logLikelihood]);
      }
      run.dispose();
    }),
    seeded,
  ));

describe('no label changes', () => {
  const labelsOf = async (rows: Rows, options: FitOptions) => (await fit(rows, options)).predict(rows);
  const powers = fc.integer({ min: -9, max: 9 }).map((power) => 3 * 10 ** power);

  test('with the origin or the common scale', () =>
    fc.assert(
      fc.asyncProperty(
        samples,
        fc.constantFrom(...structures, 'auto'),
        powers,
        async ({ rows, k }, covariance, scale) => {
          const moved = mapCells(rows, (cell, column) => scale * (cell + 1e4 * (column - 1.5)));
          expect(await labelsOf(moved, { k, covariance })).toEqual(await labelsOf(rows, { k, covariance }));
        },
      ),
      seeded,
    ));

  test("with one column's unit, for full, tied and diag", () =>
    fc.assert(
      fc.asyncProperty(
        samples,
        fc.constantFrom(...families.slice(0, 3)),
        powers,
        async ({ rows, k, d }, covariance, unit) => {
          const moved = mapCells(rows, (cell, column) => (column === d - 1 ? cell * unit : cell));
          expect(await labelsOf(moved, { k, covariance })).toEqual(await labelsOf(rows, { k, covariance }));
        },
      ),
      seeded,
    ));
});

test('a weight equals that many copies of the row, and 0 none', () =>
  fc.assert(
    fc.asyncProperty(
      samples,
      fc.constantFrom(...structures),
      fc.boolean(),
      async ({ rows: whole, means, seed }, covariance, holes) => {
        const rows = holes ? withHoles(whole, 0.1) : whole;
        const { uniform } = random(seed);
        const rowWeights = rows.map(() => Math.floor(4 * uniform()));
        const covariances = means.map((mean) => mean.map((_, i) => mean.map((_, j) => Number(i === j))));
        const options = {
          ...textbook,
          covariance,
          init: { means, covariances },
          maxIterations: 3,
          tolerance: 0,
        };
        const repeated = await fit(
          rows.flatMap((row, index) => times(rowWeights[index], () => row)),
          options,
        );
        const { weights, logLikelihood, bic, icl, rowCount } = repeated;
        const expected = {
          weights,
          means: repeated.means,
          covariances: repeated.covariances,
          logLikelihood,
          bic,
          icl,
          rowCount,
        };
        expectClose(await fit(rows, { ...options, rowWeights }), expected, 1e-6);
      },
    ),
    seeded,
  ));

describe('features combine with each other and with every structure', () => {
  const clean = blobs({ n: 180, d: 3, seed: 5 });
  const centres = mapCells(clean.means, (cell) => cell + 0.1);

  interface Trial {
    rows: Rows;
    options: FitOptions;
  }
  const option = (options: FitOptions) => (trial: Trial) => ({
    ...trial,
    options: { ...trial.options, ...options },
  });
  const features: Record<string, [add: (trial: Trial) => Trial, check?: (model: Mixture) => void]> = {
    missing: [(trial) => ({ ...trial, rows: withHoles(trial.rows, 0.03) })],
    constant: [
      (trial) => ({
        ...trial,
        rows: mapCells(trial.rows, (cell, column) => (column === 1 ? 0 * cell + 7 : cell)),
      }),
      (model) => expect(model.warnings[0].code).toBe('constant-column'),
    ],
    rowWeights: [
      option({ rowWeights: times(180, (row) => 1 + (row % 2)) }),
      (model) => expect(model.rowCount).toBe(270),
    ],
    labels: [option({ labels: times(180, (row) => (row < 9 ? clean.truth[row] : null)) })],
    fixed: [
      option({ init: { means: centres }, fixed: { means: [0] } }),
      (model) => expect(model.means[0]).toEqual(centres[0]),
    ],
    prior: [option({ prior: true })],
    noise: [option({ noise: true }), (model) => expect(model.noise).toBeGreaterThan(0)],
    transform: [
      (trial) => ({
        rows: mapCells(trial.rows, (cell, column) => (column === 2 ? Math.sinh(cell) : cell)),
        options: { ...trial.options, transform: { 2: 'asinh' } },
      }),
      (model) => expect(model.transform).toEqual({ 2: 'asinh' }),
    ],
    float32: [option({ precision: 'float32' })],
  };
  const names = Object.keys(features);

  async function expectSound(chosen: string[], covariance: (typeof structures)[number]) {
    const base = { rows: clean.rows, options: { k: 3, covariance, restarts: 1 } };
    const { rows, options } = chosen.reduce((trial: Trial, name) => features[name][0](trial), base);
    const model = await fit(rows, options);
    expect(model).toMatchObject({ k: 3, covariance, converged: true });
    expectClose(sum(model.weights) + model.noise, 1);
    expectClimb(model, 1e-5);
    for (const name of chosen) features[name][1]?.(model);
    // Known labels make the likelihood that of the rows and their labels, which is a little lower.
    const total = sum(
      (await model.logDensity(rows)).map((term, row) => term * (options.rowWeights?.[row] ?? 1)),
    );
    if (chosen.includes('labels')) expect(model.logLikelihood).toBeLessThan(total + 0.01);
    else expectClose(model.logLikelihood - total, 0, 0.01);
  }

  const pairs = names.flatMap((first, place) => names.slice(place + 1).map((second) => [first, second]));
  test.each(
    [...names.map((name) => [name]), ...pairs, names].map((chosen) => [chosen.join(' + '), chosen] as const),
  )('%s', async (_, chosen) => {
    for (const covariance of structures)
      await expectSound(chosen, covariance).catch((cause) => expect.fail(`${covariance}: ${cause.message}`));
  });

  const given = maximization(clean.rows, oneHot(clean.truth));
  test.each<[FitOptions, ...string[]]>([
    [{ init: { means: centres }, transform: 'auto' }, '`init`', '`transform`'],
    [{ init: { means: centres }, restarts: 5 }, '`init`', '`restarts`'],
    [{ init: { means: centres }, k: 2 }, '`init`', '`k`'],
    [{ init: { labels: clean.truth }, k: 2 }, '`init.labels`', '`k`'],
    [{ labels: clean.truth, k: 2 }, '`labels`', '`k`'],
    [{ k: 3, fixed: { means: true } }, '`fixed`', '`init`'],
    [{ init: { means: centres }, fixed: { covariances: true } }, '`fixed.covariances`', '`init.covariances`'],
    [{ init: given, fixed: { weights: true }, noise: true }, '`fixed.weights`', '`noise`'],
    [{ init: given, fixed: { covariances: [0] }, covariance: 'tied' }, '`fixed.covariances`', '`covariance`'],
  ])('a pair with no meaning is refused by name: %#', (options, ...words) =>
    expectRefusal(fit(clean.rows, options), 'incompatible-options', ...words),
  );
});
