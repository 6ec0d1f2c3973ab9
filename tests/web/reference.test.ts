// The results of scikit-learn, mclust and norm on public data.
import { describe, expect, test } from 'vitest';
import { createMixture, fit, type Mixture } from '../../web/lib/index.js';
import { cholesky } from './naive.js';
import { expectClose, reference, rowsOf, sum, textbook } from './support.js';

const { airquality, irisWeighted } = reference('others');

describe('scikit-learn', () => {
  test.each([...reference('steps'), irisWeighted])(
    'ten textbook iterations on $data, $covariance',
    async (entry) => {
      const { init, covariance, rowWeights } = entry;
      const options = { ...textbook, init, covariance, rowWeights, maxIterations: 10, tolerance: 0 };
      const model = await fit(rowsOf(entry), options);
      expectClose(model, entry.after10);
      expect(model.iterations).toBe(10);
      expect(model.trace).toHaveLength(11);
    },
  );
});

describe('mclust', () => {
  test.each(reference('mclust14'))('$model on $data, from labels', async (entry) => {
    const { labels, model: covariance } = entry;
    const model = await fit(rowsOf(entry), { ...textbook, init: { labels }, covariance });
    expect(model).toMatchObject({ covariance, parameterCount: entry.parameterCount, converged: true });
    expect(Math.abs(model.logLikelihood - entry.logLikelihood)).toBeLessThanOrEqual(0.01);
  });

  test.each(reference('selection'))('the choice on $data has a BIC as low', async (entry) => {
    const model = await fit(rowsOf(entry), { noise: false });
    // Twice the default tolerance of the log-likelihood.
    expect(model.bic).toBeLessThanOrEqual(entry.bic + 0.02);
  });
});

/** Each covariance exceeds `ratio` times the pooled one in every direction: the difference has a Cholesky factor. */
function isAbovePooled({ weights, covariances }: Mixture, ratio: number): boolean {
  const pooled = (i: number, j: number) => sum(weights.map((weight, c) => weight * covariances[c][i][j]));
  return covariances.every((covariance) =>
    cholesky(covariance.map((row, i) => row.map((cell, j) => cell - ratio * pooled(i, j))))
      .flat()
      .every(Number.isFinite),
  );
}

describe.each(reference('optima'))('the best known maximum of $data, k = $k', (entry) => {
  test.each([0, 1, 2, 3, 4])('is reached with seed %i', async (seed) => {
    const model = await fit(rowsOf(entry), { k: entry.k, noise: false, seed });
    expect(model.logLikelihood).toBeGreaterThanOrEqual(entry.bestKnown - 0.1);
    expect(Math.min(...model.weights) * model.rowCount).toBeGreaterThanOrEqual(entry.rule.minCount);
    expect(isAbovePooled(model, entry.rule.minEigenRatio)).toBe(true);
  });
});

describe('missing cells, against norm', () => {
  test('the defaults reach its log-likelihood', async () => {
    const model = await fit(rowsOf(airquality), { k: 1 });
    expect(Math.abs(model.logLikelihood - airquality.logLikelihood)).toBeLessThanOrEqual(0.01);
    expect(model.rowCount).toBe(153);
  });

  test('a tight tolerance reaches its parameters', async () => {
    const model = await fit(rowsOf(airquality), { ...textbook, k: 1, tolerance: 1e-11 });
    expectClose(model, { means: [airquality.mean], covariances: [airquality.covariance] }, 1e-4);
  });
});

describe('worked values', () => {
  test('one E-step', async () => {
    const covariances = [[[0.8 ** 2]], [[1.5 ** 2]]];
    const model = await createMixture({ weights: [0.3, 0.7], means: [[0], [1.5]], covariances });
    expectClose((await model.predictProba([0.5])).row(0), [0.45220154, 0.54779846]);
  });
});
