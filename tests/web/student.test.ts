// Student-t mixtures, against SciPy and against draws made here.
import { describe, expect, test } from 'vitest';
import { createMixture, fit, load, start } from '../../web/lib/index.js';
import {
  blobs,
  expectClose,
  expectRefusal,
  expectClimb,
  random,
  readRows,
  reference,
  sum,
  times,
} from './support.js';

const { studentQueries: queries, studentMaximum } = reference('variants');

/** Rows in turn from unit Student-t components, 12 apart, with these whole degrees of freedom. */
function heavyTailed(n: number, degrees: number[], d = 2) {
  const { normal } = random(n);
  return times(n, (row) => {
    const j = row % degrees.length;
    const spread = Math.sqrt(degrees[j] / sum(times(degrees[j], () => normal() ** 2)));
    return times(d, (column) => (column === 0 ? 12 * j : 0) + spread * normal());
  });
}

describe('fitting', () => {
  test.each([1, 2, 6])('recovers known degrees of freedom in %i columns', async (d) => {
    const model = await fit(heavyTailed(20_000, [3, 7], d), { k: 2, family: 't' });
    expectClose(model.degreesOfFreedom, [3, 7], 0.15);
    expectClose(
      model.covariances.map((scale) => scale[0][0]),
      [1, 1],
      0.06,
    );
    expect(model.parameterCount).toBe(1 + 2 * (d + (d * (d + 1)) / 2 + 1));
    expectClimb(model);
  });

  test.each([true, false])('reaches the maximum with missing cells, accelerate: %s', async (accelerate) => {
    const rows = readRows('data/airquality.csv', ['Ozone', 'Wind']);
    const model = await fit(rows, { k: 1, family: 't', tolerance: 1e-10, accelerate });
    expectClose(model, studentMaximum, 1e-4);
    expectClose(model.logLikelihood, studentMaximum.logLikelihood);
  });

  test('resists outliers', async () => {
    const { rows, means } = blobs({ k: 2, n: 400 });
    const spoilt = [...rows, ...times(12, (row) => [80 + 9 * row, row % 2 ? -70 : 120])];
    const errorOf = async (family: 'gaussian' | 't') => {
      const model = await fit(spoilt, { init: { means }, family });
      return Math.max(...model.means.flat().map((cell, place) => Math.abs(cell - means.flat()[place])));
    };
    expect(await errorOf('t')).toBeLessThan(0.2);
    expect(await errorOf('gaussian')).toBeGreaterThan(2);
  });

  test.each([
    ['full', undefined],
    ['full', 3],
    ['tied', 3],
  ] as const)(
    'PX-EM is quicker to the same maximum: %s, ν held at %s',
    async (covariance, degreesOfFreedom) => {
      const rows = heavyTailed(3000, [3, 3], 5);
      const options = { k: 2, family: 't', covariance, degreesOfFreedom, tolerance: 1e-6 } as const;
      const [expanded, plain] = await Promise.all(
        [true, false].map(async (parameterExpansion) => {
          const run = await start(rows, { ...options, parameterExpansion });
          return run.finish().finally(() => run.dispose());
        }),
      );
      expect(expanded.logLikelihood).toBeCloseTo(plain.logLikelihood, 4);
      expect(expanded.iterations).toBeLessThan(0.75 * plain.iterations);
      expectClimb(expanded);
      expectClimb(plain);
    },
  );

  test('finds light tails in Gaussian clusters, in either precision', async () => {
    const { rows } = blobs({ n: 30_000, d: 4 });
    for (const precision of ['float32', 'float64'] as const) {
      const model = await fit(rows, { k: 3, family: 't', precision });
      expect(Math.min(...model.degreesOfFreedom!)).toBeGreaterThan(50);
      expect(Math.abs(model.logLikelihood - sum(await model.logDensity(rows)))).toBeLessThan(0.01);
    }
  });

  test('bootstraps the degrees of freedom, unless they are held', async () => {
    const rows = heavyTailed(8000, [3, 3]);
    const errorsWith = async (degreesOfFreedom?: number) => {
      const model = await fit(rows, { k: 2, family: 't', degreesOfFreedom });
      return (await model.bootstrap(rows, { resamples: 40 })).standardErrors;
    };
    const errors = await errorsWith();
    // From the Fisher information (Lange, Little and Taylor 1989), a row has variance 7/5 for a mean and 56.25 for ν.
    expectClose(
      errors.means.flat(),
      times(4, () => Math.sqrt(7 / 5 / 4000)),
      0.006,
    );
    expectClose(
      errors.degreesOfFreedom,
      times(2, () => Math.sqrt(56.25 / 4000)),
      0.04,
    );
    expect((await errorsWith(3)).degreesOfFreedom).toEqual([0, 0]);
  });
});

describe('a model', async () => {
  const model = await createMixture(queries.model);

  test("has SciPy's densities, on the observed cells", async () => {
    expect(model.family).toBe('t');
    expectClose(await model.logDensity(queries.rows), queries.logDensities, 1e-12);
  });

  test('conditions, imputes and projects by that density', async () => {
    const [marginal, ...joints] = await model.logDensity([
      [1.5, null],
      [1.5, -9],
      [1.5, 2],
    ]);
    const conditional = await model.condition([1.5, null]);
    expectClose(
      await conditional.logDensity([-9, 2]),
      joints.map((joint) => joint - marginal),
    );
    expectClose((await model.impute([[1.5, null]])).row(0), [1.5, queries.meanGiven], 1e-6);
    const projected = await model.project({ origin: [0, 0], axes: [[1, 0]] });
    expectClose(await projected.logDensity([1.5]), [marginal]);
  });

  test('scores and samples by the F distribution of its radius', async () => {
    const one = await createMixture({
      means: [[0, 0]],
      covariances: [
        [
          [1, 0],
          [0, 1],
        ],
      ],
      degreesOfFreedom: [3],
    });
    const radii: number[] = queries.radii;
    expectClose(await one.outlierScore(radii.map((radius) => [0, radius])), queries.massWithin, 1e-4);
    const drawn = (await one.sample(40_000)).toArray().map((row) => Math.hypot(...row));
    const shares = radii.map((radius) => drawn.filter((each) => each < radius).length / drawn.length);
    expectClose(shares, queries.massWithin, 0.01);
  });

  test('is not loaded without sound degrees of freedom', async () => {
    for (const degreesOfFreedom of [undefined, [3], [3, -1], [3, null]])
      await expectRefusal(load({ ...model.toJSON(), degreesOfFreedom }), 'invalid-model', 'degreesOfFreedom');
    await expectRefusal(load({ ...model.toJSON(), family: 'gaussian' }), 'invalid-model', 'family');
  });
});
