// Many columns: the passes that save work give the textbook's numbers, and subsamples do not mislead the search.
import { describe, expect, test } from 'vitest';
import { createMixture, fit, start, type Estimates } from '../../web/lib/index.js';
import { expectation, maximization } from './naive.js';
import { blobs, expectClose, random, sum, textbook, times, withHoles } from './support.js';

const diagonal = (cells: number[]) => cells.map((cell, i) => cells.map((_, j) => (i === j ? cell : 0)));
const unit = (d: number) => diagonal(times(d, () => 1));

describe.each(['full', 'tied'] as const)("five %s iterations are the textbook's", (covariance) => {
  test.each([
    { d: 5, k: 2, gap: 2, offset: 0.3 },
    { d: 8, k: 3, gap: 3, offset: 0.3 },
    { d: 7, k: 1, gap: 3, offset: 0.3 },
    { d: 6, k: 2, gap: 60, offset: 0.3 },
    { d: 6, k: 1, gap: 2, offset: 200 },
  ])('for $k in $d columns, $gap apart, from a start $offset away', async ({ d, k, gap, offset }) => {
    const { rows, means } = blobs({ n: 200, d, k, gap, seed: d });
    const init = {
      weights: times(k, () => 1 / k),
      means: means.map((mean) => mean.map((cell) => cell + offset)),
      covariances: times(k, () => unit(d)),
    };
    let expected: Estimates = init;
    for (let step = 0; step < 5; step++)
      expected = maximization(rows, expectation(rows, expected).responsibilities, covariance);
    const options = { ...textbook, init, covariance, maxIterations: 5, tolerance: 0 };
    expectClose(await fit(rows, options), expected, 1e-9);
    expectClose(await fit(rows, { ...options, precision: 'float32' }), expected, 5e-5);
  });
});

test.each(['full', 'tied', 'diag'] as const)(
  'rows that lack most of 24 cells have the density of the rest: %s',
  async (covariance) => {
    const { rows, truth } = blobs({ n: 300, d: 24, gap: 3 });
    const model = await fit(rows, { init: { labels: truth }, covariance, maxIterations: 0 });
    const holed = withHoles(rows.slice(0, 70), 0.75);
    expectClose(await model.logDensity(holed), expectation(holed, model).logDensities, 1e-9);
  },
);

test('outlierScore is uniform where each row lacks other cells', async () => {
  const model = await fit(blobs({ n: 900, d: 12, gap: 3 }).rows, { k: 3, restarts: 1 });
  const scores = (await model.outlierScore(withHoles((await model.sample(2000)).toArray(), 0.25))).sort();
  for (const share of [0.1, 0.5, 0.9]) expectClose(scores[share * 2000], share, 0.035);
});

test.each([1, 2])('a cluster of a fiftieth is found in 30 columns, for draw %i', async (seed) => {
  const { uniform, normal } = random(seed);
  const truth = await createMixture({
    weights: [0.55, 0.29, 0.14, 0.02],
    means: times(4, () => times(30, normal)),
    covariances: times(4, () => diagonal(times(30, () => 0.5 + uniform()))),
  });
  const data = await truth.sample(30_000, { seed });
  const model = await fit(data, { k: 4 });
  expect(model.logLikelihood).toBeGreaterThan(sum(await truth.logDensity(data)));
});

test('a structure that only the whole table pays for is chosen, with the right k', async () => {
  const { rows, truth } = blobs({ n: 30_000, d: 14, k: 5, gap: 7, seed: 4 });
  const known = await fit(rows, { init: { labels: truth } });
  const model = await fit(rows);
  expect(model.k).toBe(5);
  expect(model.bic).toBeLessThan(known.bic + 0.1);
});

test('a far component costs tied ones no digits', async () => {
  const covariance = times(5, (i) => times(5, (j) => (i === j ? 1 : 0.3)));
  const parameters = {
    weights: [0.01, 0.5, 0.49],
    means: [[-1e18, 0, 0, 0, 0], times(5, () => 0), times(5, () => 5)],
    covariances: times(3, () => covariance),
  };
  const rows = [[0.3, 0.2, 0.1, 0, 1], [5.2, 5, 4, 5, 5]]; // prettier-ignore
  const model = await createMixture(parameters);
  expectClose(await model.logDensity(rows), expectation(rows, parameters).logDensities, 1e-12);
});

test('a run steps rightly after its heaviest component is moved far from the rows', async () => {
  const { rows, means } = blobs({ n: 400, d: 5, k: 2, gap: 4 });
  const moved = {
    weights: [0.6, 0.4],
    means: [means[0].map((cell) => cell - 3), means[1]],
    covariances: [unit(5), diagonal(times(5, () => 9))],
  };
  const run = await start(rows, { init: { means }, regularization: 0 });
  await run.moveTo(moved);
  expectClose(await run.step(), maximization(rows, expectation(rows, moved).responsibilities), 1e-9);
  run.dispose();
});
