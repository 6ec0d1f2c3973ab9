import { describe, expect, test } from 'vitest';
import { fitHmm, load, startHmm, type HmmParameters } from '../../web/lib/models/index.js';
import { logNormal } from './naive.js';
import { expectClose, expectRefusal, expectClimb, random, sum, times, withHoles } from './support.js';

/** Round states that stay put with that chance, and otherwise go anywhere. */
function chain(means: number[][], variances: number[], stay: number): HmmParameters {
  const k = means.length;
  return {
    initial: times(k, () => 1 / k),
    transition: times(k, (i) => times(k, (j) => (i === j ? stay : (1 - stay) / (k - 1)))),
    means,
    covariances: variances.map((variance) =>
      means[0].map((_, r) => means[0].map((_, c) => (r === c ? variance : 0))),
    ),
  };
}

async function simulate(init: HmmParameters, length: number, seed = 0): Promise<number[][]> {
  const model = await fitHmm(init.means, { init, maxIterations: 0, regularization: 1e-9 });
  return (await model.sample(length, { seed })).toArray();
}

describe('the search reaches the maximum that a run from the truth does', () => {
  async function expectBest(truth: HmmParameters, length: number, seed: number) {
    const rows = await simulate(truth, length, seed);
    const model = await fitHmm(rows, { k: truth.means.length });
    expect(model.logLikelihood).toBeGreaterThan((await fitHmm(rows, { init: truth })).logLikelihood - 0.5);
    expect(model.noise).toBeUndefined();
  }

  test.each(times(8, (seed) => seed))('on six states placed at random, with seed %i', (seed) => {
    const { uniform, normal } = random(seed);
    const means = times(6, () => times(2, () => 1.5 * normal()));
    return expectBest(
      chain(
        means,
        times(6, () => 0.3 + 2 * uniform()),
        0.98,
      ),
      4000,
      seed,
    );
  });

  test('when two lasting states differ only slightly', () =>
    expectBest(chain([[-3], [0], [0.4], [3]], [1, 1, 1, 1], 0.995), 10_000, 0));

  test('when a state comes only once in a long series', async () => {
    const rows = await simulate(chain([[0], [3]], [1, 1], 0.9), 40_000);
    for (let row = 20_100; row < 20_200; row++) rows[row][0] = 12 + Math.sin(row);
    expectClose((await fitHmm(rows, { k: 3 })).means, [[0], [3], [12]], 0.03);
  });
});

describe('far rows', () => {
  const truth = chain(
    [
      [0, 0],
      [4, 1],
      [8, -1],
    ],
    [1, 1, 1],
    0.9,
  );

  test.each([
    [300, [80]],
    [300, [1e9]],
    [2000, [-400, 150, 900]],
    [20_000, [3000]],
  ])('leave the states of %i rows as they were: %j', async (length, values) => {
    const rows = await simulate(truth, length);
    const { means, covariances, transition } = await fitHmm(rows, { k: 3 });
    values.forEach((value, index) => (rows[100 + 70 * index][0] = value));
    const model = await fitHmm(rows, { k: 3 });
    expectClose(model, { means, covariances, transition, warnings: [] }, 0.06);
    expect(Math.round(model.noise! * length)).toBe(values.length);
    expect((await fitHmm(rows, { k: 3, noise: false })).noise).toBeUndefined();
  });

  test('are not found in a state of bursts', async () => {
    const bursts = {
      ...chain([[0], [0]], [1, 400], 0.99),
      transition: [
        [0.99, 0.01],
        [0.9, 0.1],
      ],
    };
    const model = await fitHmm(await simulate(bursts, 3000), { k: 2 });
    expect(model.noise).toBeUndefined();
  });

  test('are scored, decoded, saved and drawn by the model as it is described', async () => {
    const clean = await simulate(truth, 200);
    const rows = withHoles(clean, 0.2).with(50, [500, NaN]).with(120, [4, -300]);
    const model = await fitHmm(rows, { k: 3 });
    const { noise = 0, noiseBox } = model;
    const logLikelihoodFrom = (chances: number[]) => {
      let logLikelihood = 0;
      for (const row of rows) {
        const seen = <Item>(items: Item[]) => items.filter((_, column) => !Number.isNaN(row[column]));
        const uniform = seen(noiseBox!.densities).reduce((a, b) => a * b);
        const joint = chances.map((chance, j) => {
          const own = Math.exp(
            logNormal(seen(row), seen(model.means[j]), seen(model.covariances[j]).map(seen)),
          );
          return chance * ((1 - noise) * own + noise * uniform);
        });
        logLikelihood += Math.log(sum(joint));
        chances = times(3, (j) => sum(joint.map((share, i) => share * model.transition[i][j])) / sum(joint));
      }
      return logLikelihood;
    };
    const opened = (await load(JSON.stringify(model))) as typeof model;
    expect(opened.toJSON()).toEqual(model.toJSON());
    expectClose(
      [model.logLikelihood, (await opened.posterior(rows)).logLikelihood],
      [logLikelihoodFrom(model.initial), logLikelihoodFrom(model.shares!)],
      1e-10,
    );
    expect(model.parameterCount).toBe(2 + 6 + 6 + 9 + 2);
    const calm = [0, 0];
    const path = await opened.decode([calm, calm, [400, 0], calm]);
    expect([...path]).toEqual([0, 0, 0, 0]);

    const far = (await opened.sample(20_000)).toArray().filter(([a, b]) => a > 15 || b < -8);
    expect(Math.abs(far.length / 20_000 / noise - 1)).toBeLessThan(0.25);
  });

  test('can be allowed for in one run, which never falls', async () => {
    const rows = (await simulate(truth, 300)).with(7, [90, 90]);
    const model = await fitHmm(rows, { init: truth, noise: true, accelerate: false, tolerance: 1e-9 });
    expectClimb(model);
    expectClose((await fitHmm(rows, { init: model })).noise, model.noise, 1e-5);
    await expectRefusal(startHmm(rows, { k: 3, noise: 'auto' }), 'incompatible-options', '`noise`');
  });
});
