import { group } from 'd3-array';
import { describe, expect, test } from 'vitest';
import { fit, load, start } from '../../web/lib/index.js';
import {
  adjustedRand,
  blobs,
  expectClose,
  expectRefusal,
  random,
  readRows,
  sum,
  times,
  withHoles,
  type Rows,
} from './support.js';

const algorithm = 'kmeans';

function distance(row: number[], mean: number[]) {
  let total = 0;
  for (let c = 0; c < row.length; c++) total += (row[c] - mean[c]) ** 2;
  return total;
}
const gap = (row: number[], means: Rows) => Math.min(...means.map((mean) => distance(row, mean)));
const nearest = (row: number[], means: Rows) =>
  means.map((mean) => distance(row, mean)).indexOf(gap(row, means));
const withinSquares = (rows: Rows, means: Rows) => sum(rows.map((row) => gap(row, means)));

function lloydStep(rows: Rows, means: Rows): Rows {
  const groups = group(rows, (row) => nearest(row, means));
  return means.map((mean, j) =>
    groups.has(j) ? mean.map((_, c) => sum(groups.get(j).map((row) => row[c])) / groups.get(j).length) : mean,
  );
}

/** Lloyd's algorithm from a start by k-means++. */
function lloyd(rows: Rows, k: number, seed: number): Rows {
  const { uniform } = random(seed);
  let means = [rows[Math.floor(uniform() * rows.length)]];
  while (means.length < k) {
    const odds = rows.map((row) => gap(row, means));
    let left = uniform() * sum(odds);
    means.push(rows[odds.findIndex((odd) => (left -= odd) < 0)]);
  }
  for (let before; String(before) !== String(means);) [before, means] = [means, lloydStep(rows, means)];
  return means;
}

const { uniform, normal } = random(5);
const iris = readRows('data/iris.csv').map((row) => row.filter(Number.isFinite));

describe("algorithm: 'kmeans'", () => {
  test.each<[string, Rows, number]>([
    ['iris', iris, 3],
    ['iris', iris, 8],
    ['Old Faithful', readRows('data/faithful.csv'), 6],
    ['even rows', times(500, () => times(3, uniform)), 9],
    ['unlike units', times(400, () => [1000 * normal(), 300 * normal(), normal()]), 7],
    ['heavy tails', times(300, () => times(2, () => normal() / normal())), 6],
    ['many blobs', blobs({ n: 900, k: 15, d: 4, gap: 4 }).rows, 15],
    ['ratings', times(300, () => times(4, () => Math.floor(5 * uniform()))), 5],
    ['zeros', times(300, () => times(2, () => Math.max(0, normal()))), 5],
  ])('does as well as the best of ten runs of Lloyd on %s', async (_, rows, k) => {
    const model = await fit(rows, { k, algorithm });
    const best = Math.min(...times(10, (seed) => withinSquares(rows, lloyd(rows, k, seed))));
    expect(withinSquares(rows, model.means)).toBeLessThanOrEqual(best * (1 + 1e-9));
    expectClose(model.means, lloydStep(rows, model.means));
    expect([...(await model.predict(rows))]).toEqual(rows.map((row) => nearest(row, model.means)));
    expect(model).toMatchObject({
      covariance: 'EII',
      noise: 0,
      converged: true,
      weights: times(k, () => 1 / k),
    });
    expect(model.parameterCount).toBe(k * rows[0].length + 1);
  });

  test("takes Lloyd's steps from given means", async () => {
    let means = [iris[0], iris[1], iris[60]].map((row) => row.map((cell) => cell + 0.01 * normal()));
    const init = { means, weights: [0.8, 0.1, 0.1] };
    const run = await start(iris, { algorithm, init });
    for await (const snapshot of run) {
      if (snapshot.iteration > 0) means = lloydStep(iris, means);
      expectClose(snapshot.means, means);
    }
    run.dispose();
    expectClose((await fit(iris, { algorithm, init })).means, lloydStep(iris, means));
  });

  test('chooses k for clusters of unequal size and shape', async () => {
    const { rows, truth } = blobs({ n: 1500, k: 3, gap: 12 });
    const kept = [...rows.keys()].filter((row) => truth[row] === 0 || row < 200);
    const uneven = kept.map((row) => rows[row]);
    const model = await fit(uneven, { algorithm });
    expect(
      adjustedRand(
        kept.map((row) => truth[row]),
        await model.predict(uneven),
      ),
    ).toBe(1);
    expect((await fit(uneven, { algorithm, k: [2, 3, 5] })).k).toBe(3);
  });

  test('takes missing cells, many rows, workers, saving and the bootstrap', async () => {
    const { rows, truth } = blobs({ n: 24_000, k: 3, d: 4, round: true });
    const holed = withHoles(rows, 0.02);
    const [one, two] = await Promise.all([1, 2].map((workers) => fit(holed, { k: 3, algorithm, workers })));
    expect(two.toJSON()).toEqual(one.toJSON());
    const model = await load(JSON.stringify(one));
    expect(adjustedRand(truth, await model.predict(rows))).toBeGreaterThan(0.999);
    const { standardErrors } = await model.bootstrap(rows.slice(0, 300), { resamples: 100 });
    expect(standardErrors.weights).toEqual([0, 0, 0]);
    expectClose(standardErrors.means[0], [0.1, 0.1, 0.1, 0.1], 0.035);
  });

  test.each<object>([
    { covariance: 'full' },
    { family: 't' },
    { noise: true },
    { prior: true },
    { accelerate: true },
    { kinds: { 0: 'categorical' } },
  ])('refuses %j', (options) =>
    expectRefusal(fit(iris, { k: 2, algorithm, ...options }), 'incompatible-options', "'kmeans'"),
  );
});
