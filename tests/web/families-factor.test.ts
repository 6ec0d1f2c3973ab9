// Covariances of a few factors, and diagonal ones past 256 columns.
import { describe, expect, test } from 'vitest';
import { createMixture, fit, fitStream, load, principalAxes, start } from '../../web/lib/index.js';
import { fitHmm, load as loadModel } from '../../web/lib/models/index.js';
import { expectation } from './naive.js';
import {
  adjustedRand,
  expectClimb,
  expectClose,
  expectRefusal,
  random,
  readRows,
  reference,
  type Rows,
  sum,
  times,
  withHoles,
} from './support.js';

const dot = (a: readonly number[], b: readonly number[]) => sum(a.map((cell, i) => cell * b[i]));
const covarianceOf = (loadings: Rows, uniquenesses: number[]) =>
  loadings.map((a, r) => loadings.map((b, c) => dot(a, b) + (r === c ? uniquenesses[r] : 0)));

/** Rows from a mixture of factor analysers. With `degrees` they are Student-t, and `run` rows in turn share a component. */
function planted({ n = 600, d = 10, k = 2, q = 2, gap = 2, degrees = 0, run = 1, seed = 0 } = {}) {
  const { uniform, normal } = random(seed);
  const means = times(k, (j) => times(d, (c) => gap * (c === 0 ? 2 * j : normal())));
  const loadings = times(k, () => times(d, () => times(q, normal)));
  const uniquenesses = times(k, () => times(d, () => 0.3 + uniform()));
  const labels = times(n, (i) => Math.floor(i / run) % k);
  const rows = labels.map((j) => {
    const factors = times(q, normal);
    const stretch = degrees ? Math.sqrt(degrees / sum(times(degrees, () => normal() ** 2))) : 1;
    const offset = (c: number) => dot(loadings[j][c], factors) + Math.sqrt(uniquenesses[j][c]) * normal();
    return means[j].map((mean, c) => mean + stretch * offset(c));
  });
  return { rows, labels, means, loadings, uniquenesses };
}

const two = { k: 2, covariance: 'factor', factors: 2, noise: false } as const;

describe.each(['bfi-factor', 'bfi-ppca'])('%s', (name) => {
  const known = reference('families').find((entry) => entry.name === name);
  const rows = readRows('data/bfi.csv');
  const options = { k: 1, covariance: known.covariance, factors: known.factors };

  test('is reached from any seed', async () => {
    for (let seed = 0; seed < 5; seed++) {
      const model = await fit(rows, { ...options, seed });
      expect(Math.abs(model.logLikelihood - known.logLikelihood), `seed ${seed}`).toBeLessThan(0.02);
      expect(model.parameterCount).toBe(known.parameterCount);
    }
  });

  test('has the known covariance, and loadings in the canonical rotation', async () => {
    const { loadings, uniquenesses, covariances } = await fit(rows, { ...options, tolerance: 1e-7 });
    expectClose(uniquenesses[0], known.noise, 1e-3);
    expectClose(covariances[0], covarianceOf(known.loadings, known.noise), 1e-3);
    const overlap = (a: number, b: number) =>
      sum(loadings[0].map((w, c) => (w[a] * w[b]) / uniquenesses[0][c]));
    for (let f = 1; f < known.factors; f++) {
      expect(overlap(f, f - 1)).toBeCloseTo(0, 8);
      expect(overlap(f, f)).toBeLessThan(overlap(f - 1, f - 1));
    }
  });
});

describe('a mixture of factor analysers', () => {
  const { rows, labels, ...truth } = planted();

  test.each([0, 0.15])('recovers planted parameters with a share of %s missing', async (share) => {
    const many = planted({ n: 20_000 });
    const model = await fit(withHoles(many.rows, share), two);
    expectClose(model.means, many.means, 0.06);
    expectClose(model.uniquenesses, many.uniquenesses, 0.08);
    expectClose(
      model.covariances,
      times(2, (j) => covarianceOf(many.loadings[j], many.uniquenesses[j])),
      0.15,
    );
    expectClimb(model);
  });

  test.each([1, 2, 3, 4])('chooses k and %i factors', async (q) => {
    const data = planted({ n: 900, d: 16, k: 3, q, seed: q });
    const model = await fit(data.rows, { covariance: 'factor' });
    expect([model.k, model.factors, model.loadings[0][0].length]).toEqual([3, q, q]);
    expect(model.candidates).toContainEqual(expect.objectContaining({ k: 3, factors: q, bic: model.bic }));
  });

  test('parts clusters that differ only in their factors', async () => {
    const data = planted({ d: 30, k: 3, q: 3, gap: 0 });
    const model = await fit(data.rows, { ...two, k: 3, factors: 3 });
    expect(adjustedRand(data.labels, await model.predict(data.rows))).toBeGreaterThan(0.95);
  });

  test('recovers heavy tails', async () => {
    const heavy = planted({ n: 8000, degrees: 4 });
    const model = await fit(withHoles(heavy.rows, 0.1), { ...two, family: 't' });
    expectClose(model.degreesOfFreedom, [4, 4], 0.1);
    expectClose(model.uniquenesses, heavy.uniquenesses, 0.12);
    expect(model.parameterCount).toBe(1 + 2 * (10 + 19 + 10 + 1));
    expectClimb(model);
  });

  test('has the likelihood of its whole covariances', async () => {
    const holed = withHoles(rows, 0.3);
    const model = await fit(holed, two);
    expect(model.logLikelihood).toBeCloseTo(expectation(holed, model).logLikelihood, 2);
  });

  test.each(['gaussian', 't'] as const)(
    'answers as the %s mixture with the same covariances does',
    async (family) => {
      const model = await fit(rows, { ...two, family });
      const { weights, means, covariances, degreesOfFreedom } = model;
      const whole = await createMixture({ weights, means, covariances, degreesOfFreedom });
      const holed = withHoles(rows.slice(0, 40), 0.4);
      expectClose(await model.logDensity(holed), await whole.logDensity(holed));
      expectClose((await model.impute(holed)).values, (await whole.impute(holed)).values);
      expectClose(
        await model.outlierScore(rows.slice(0, 40)),
        await whole.outlierScore(rows.slice(0, 40)),
        0.02,
      );
      const axes = await principalAxes(rows);
      const plane = { origin: axes.origin, axes: axes.axes.slice(0, 2) };
      const row = rows[0].map((cell, c) => (c % 4 === 0 ? null : cell));
      for (const derive of [(of) => of.condition(row), (of) => of.project(plane)]) {
        const [own, theirs] = [await derive(model), await derive(whole)];
        for (const name of ['weights', 'means', 'covariances']) expectClose(own[name], theirs[name]);
        expect(own.degreesOfFreedom).toEqual(theirs.degreesOfFreedom);
        await load(JSON.stringify(own));
      }
    },
  );

  test('draws rows with its own covariance', async () => {
    const model = await createMixture({
      means: [truth.means[0]],
      loadings: [truth.loadings[0]],
      uniquenesses: [truth.uniquenesses[0]],
    });
    expect(model.loadings[0]).toEqual(truth.loadings[0]);
    const drawn = await fit(await model.sample(40_000), { k: 1, noise: false });
    expectClose(drawn.covariances[0], covarianceOf(truth.loadings[0], truth.uniquenesses[0]), 0.06);
  });

  test('is saved as version 3, and refused if damaged', async () => {
    const model = await fit(rows, two);
    const saved = model.toJSON();
    expect(saved).toMatchObject({ formatVersion: 3, covariance: 'factor', factors: 2 });
    expect(JSON.stringify(await load(JSON.stringify(model)))).toBe(JSON.stringify(model));
    for (const [name, value] of Object.entries({
      loadings: undefined,
      uniquenesses: times(2, () => times(10, () => 0)),
      factors: 3,
      covariance: 'VVV',
    }))
      await expectRefusal(load(JSON.stringify({ ...saved, [name]: value })), 'invalid-model', name);
  });

  test('gives the same bits with any workers', async () => {
    const many = withHoles(planted({ n: 20_000 }).rows, 0.05);
    const [alone, shared] = await Promise.all([0, 3].map((workers) => fit(many, { ...two, workers })));
    expect(JSON.stringify(shared)).toBe(JSON.stringify(alone));
  });

  test.each([
    { accelerate: false },
    { accelerate: 'squarem' },
    { accelerate: 'conjugate-gradient' },
    { algorithm: 'annealed' },
    { algorithm: 'generalized' },
    { algorithm: 'online' },
    { algorithm: 'alpha' },
    { init: { labels } },
    { init: { means: truth.means } },
    { precision: 'float64' },
  ] as const)('reaches the same maximum with %j', async (options) => {
    const best = await fit(rows, { ...two, tolerance: 1e-6 });
    expect(best.logLikelihood - (await fit(rows, { ...two, ...options })).logLikelihood).toBeLessThan(0.05);
  });

  test('takes weights as copies, and obeys known labels', async () => {
    const exact = { ...two, tolerance: 1e-8, labels: labels.map((label, i) => (i < 10 ? 1 - label : -1)) };
    const weighted = await fit(rows, { ...exact, rowWeights: rows.map((_, i) => (i < 100 ? 2 : 1)) });
    const copied = await fit([...rows, ...rows.slice(0, 100)], {
      ...exact,
      labels: [...exact.labels, ...exact.labels.slice(0, 100)],
    });
    expectClose(weighted.loadings, copied.loadings, 1e-3);
    expect([...(await weighted.predict(rows.slice(0, 2)))]).toEqual([1, 0]);
  });

  test('keeps what is fixed', async () => {
    const model = await fit(rows, { init: truth, fixed: { means: [0], covariances: [1] } });
    expect([model.means[0], model.loadings[1], model.uniquenesses[1]]).toEqual([
      truth.means[0],
      truth.loadings[1],
      truth.uniquenesses[1],
    ]);
    expect(model.means[1]).not.toEqual(truth.means[1]);
    expect(model.parameterCount).toBe(1 + 10 + 29);
    expectClimb(model);
  });

  test('with all the factors and a prior, has the mode of a whole covariance', async () => {
    const narrow = rows.map((row) => row.slice(0, 4));
    const scale = times(4, (r) => times(4, (c) => (r === c ? 50 : 20)));
    const options = { init: { labels }, prior: { scale, shrinkage: 5 }, tolerance: 1e-10 };
    const model = await fit(narrow, { ...options, covariance: 'ppca', factors: 3 });
    expectClose(model.covariances, (await fit(narrow, options)).covariances, 1e-4);
  });

  test('sets outliers aside as noise', async () => {
    const { uniform } = random(1);
    const far = times(20, () => times(10, () => 60 * uniform() - 30));
    const model = await fit([...far, ...rows], { ...two, noise: 'auto' });
    expect([...(await model.predict(far))]).toEqual(far.map(() => -1));
    expect(model.noise).toBeCloseTo(20 / 620, 2);
  });

  test('is stepped, and streamed', async () => {
    const best = await fit(rows, two);
    const run = await start(rows, { covariance: 'factor', init: { means: truth.means } });
    expect((await run.step()).loadings[0][0]).toHaveLength(2);
    expect((await run.finish()).logLikelihood).toBeCloseTo(best.logLikelihood, 1);
    run.dispose();
    const streamed = await fitStream([rows.slice(0, 300), rows.slice(300)], two);
    expect(streamed.logLikelihood).toBeCloseTo(best.logLikelihood, 1);
  });

  test("has standard errors that the loadings' rotation and signs do not inflate", async () => {
    const { standardErrors } = await (await fit(rows, two)).bootstrap(rows, { resamples: 40 });
    // With 300 rows, a loading's error is about its column's standard deviation over √300.
    const errors = standardErrors.loadings.flat(2);
    expect(Math.max(...errors)).toBeLessThan(0.25);
    expect(Math.min(...errors)).toBeGreaterThan(0.02);
    expect(standardErrors.uniquenesses[1]).toHaveLength(10);
  });

  test('mixes with other kinds', async () => {
    const records = rows.map((row, i) => ({ ...row, side: 'ab'[i % 10 < 2 ? 1 - labels[i] : labels[i]] }));
    const fitted = await fit(records, { covariance: 'factor', kinds: { side: 'categorical' } });
    const model = await load(JSON.stringify(fitted));
    expect([model.k, model.factors]).toEqual([2, 2]);
    expectClose(model.distributions.side.probabilities[0], [0.8, 0.2], 0.01);
    expect(sum(await model.logDensity(records))).toBeCloseTo(model.logLikelihood, 1);
  });

  test('emits the rows of an HMM', async () => {
    const series = planted({ n: 1000, gap: 0, run: 25 });
    const fitted = await fitHmm(series.rows, { k: 2, covariance: 'factor' });
    const model = (await loadModel(JSON.stringify(fitted))) as typeof fitted;
    expect(model.factors).toBe(2);
    expect(adjustedRand(series.labels, await model.decode(series.rows))).toBeGreaterThan(0.95);
  });

  test.each(['factor', 'ppca'] as const)('%s survives constant and copied columns', async (covariance) => {
    const awkward = rows.map((row) => [...row, 7, row[0]]);
    const model = await fit(awkward, { covariance });
    expect(JSON.stringify(model)).not.toContain('null');
    expect(model.stopReason).toBe('converged');
    expect((await model.logDensity([times(12, () => 1e200)])).every(Number.isFinite)).toBe(true);
  });

  test('warns of a Heywood case', async () => {
    const { normal } = random(0);
    // One factor would need a loading above the first column's standard deviation.
    const pairs = times(500, () => [normal(), normal()]).map(([a, b]) => [a + b + normal() / 3, a, b]);
    const model = await fit(pairs, { k: 1, covariance: 'factor', factors: 1 });
    expect(model.warnings).toMatchObject([{ code: 'heywood-case', column: '0' }]);
    expect(model.stopReason).toBe('converged');
  });

  test('warns of more factors than the columns identify', async () => {
    const model = await fit(rows, { ...two, factors: 7 });
    expect(model.warnings).toContainEqual(expect.objectContaining({ code: 'not-identified', limit: 6 }));
  });

  test('refuses options that have no meaning', async () => {
    await expectRefusal(fit(rows, { factors: 2 }), 'incompatible-options', "'factor'");
    await expectRefusal(fit(rows, { ...two, covariance: 'diag' }), 'incompatible-options', 'factors');
    for (const factors of [0, 1.5, 10])
      await expectRefusal(fit(rows, { ...two, factors }), 'invalid-option', 'factors', '9');
    await expectRefusal(
      fit(rows, { ...two, algorithm: 'variational' }),
      'incompatible-options',
      'variational',
    );
  });
});

describe('past 256 columns', () => {
  const { rows, labels } = planted({ n: 240, d: 300, k: 3 });

  test.each(['EII', 'VII', 'EEI', 'VEI', 'EVI', 'VVI'] as const)(
    '%s has its likeliest variances',
    async (covariance) => {
      // Two copies of each column have the variances that one has, and square each component's density.
      const half = withHoles(rows, 0.05).map((row) => row.slice(0, 150));
      const options = { covariance, init: { labels }, tolerance: 1e-8, regularization: 0 };
      const narrow = await fit(half, options);
      const wide = await fit(
        half.map((row) => [...row, ...row]),
        options,
      );
      const variances = narrow.covariances.map((matrix) => matrix.map((row, c) => row[c]));
      expectClose(
        wide.uniquenesses,
        variances.map((own) => [...own, ...own]),
        1e-4,
      );
      expectClose(wide.logLikelihood, 2 * narrow.logLikelihood + rows.length * Math.log(3));
      expect(wide.covariances).toEqual([[], [], []]);
    },
  );

  test.each(['factor', 'ppca', 'auto'] as const)('%s finds the clusters', async (covariance) => {
    const model = await load(
      JSON.stringify(await fit(rows, { covariance, k: covariance === 'auto' ? 3 : 'auto', noise: false })),
    );
    expect(adjustedRand(labels, await model.predict(rows))).toBe(1);
    expect(model.factors).toBe(covariance === 'auto' ? undefined : 2);
    const given = await model.condition(rows[0].map((cell, c) => (c < 2 ? null : cell)));
    expect((await load(JSON.stringify(given))).covariances[0]).toHaveLength(2);
  });

  test('4,096 columns of a few rows make a small model, and more are refused', async () => {
    const widest = planted({ n: 60, d: 4096, gap: 1 });
    const model = await fit(widest.rows, two);
    expect(adjustedRand(widest.labels, await model.predict(widest.rows))).toBe(1);
    expect(JSON.stringify(model).length).toBeLessThan(1e6);
    const wider = widest.rows.map((row) => [...row, 0]);
    await expectRefusal(fit(wider, two), 'limit-exceeded', '4097 columns', '4096');
    await expectRefusal(principalAxes(wider), 'limit-exceeded', '4096');
  });

  test('whole covariances are refused with a remedy', async () => {
    for (const covariance of [undefined, 'full', 'EEE', ['diag', 'tied']] as const)
      await expectRefusal(fit(rows, { covariance }), 'limit-exceeded', '300 columns', '256', "'factor'");
  });

  test('an HMM decodes them', async () => {
    const series = planted({ n: 100, d: 600, q: 0, run: 10 });
    const model = await fitHmm(series.rows, { k: 2, covariance: 'diag' });
    expect(adjustedRand(series.labels, await model.decode(series.rows))).toBe(1);
  });

  test('the leading principal axes are those of the correlation matrix', async () => {
    const half = planted({ n: 400, d: 150, k: 3 }).rows;
    const narrow = await principalAxes(half);
    const wide = await principalAxes(half.map((row) => [...row, ...row, 5]));
    expect(wide.axes).toHaveLength(50);
    expectClose(wide.origin, [...narrow.origin, ...narrow.origin, 5]);
    for (let a = 0; a < 8; a++) {
      expectClose(wide.explained[a], narrow.explained[a], 1e-6);
      expectClose(
        wide.axes[a],
        [...narrow.axes[a], ...narrow.axes[a], 0].map((cell) => cell / Math.SQRT2),
        1e-6,
      );
    }
  });
});
