// Every score that a model reports is the score of real parameters.
import { describe, expect, test } from 'vitest';
import { createMixture, fit, load, start, type FitOptions } from '../../web/lib/index.js';
import { expectation } from './naive.js';
import {
  blobs,
  expectClose,
  expectRefusal,
  expectRising,
  random,
  readFixture,
  sum,
  times,
} from './support.js';

describe('candidates', () => {
  test.each([4000, 30_000])('on %i rows, each k is listed, and none is above its maximum', async (n) => {
    const { rows } = blobs({ n, k: 4, seed: n });
    const { candidates } = await fit(rows, { k: [1, 2, 3, 4, 5, 6], covariance: 'full', noise: false });
    expect(candidates.map(({ k }) => k)).toEqual([1, 2, 3, 4, 5, 6]);
    // Up to the true k, the best maximum is easily found.
    for (const { k, logLikelihood } of candidates.slice(0, 4)) {
      const best = await fit(rows, { k, noise: false, restarts: 30 });
      expect(logLikelihood).toBeLessThan(best.logLikelihood + 0.05);
      if (k === 1 || k === 4) expect(logLikelihood).toBeGreaterThan(best.logLikelihood - 0.05);
    }
  });

  test('the best of each k is near its maximum when the structure is chosen too', async () => {
    const { rows } = blobs({ n: 8000, d: 3, gap: 6 });
    const { candidates } = await fit(rows, { k: [1, 2, 3, 4, 5, 6] });
    for (const k of [1, 2]) {
      const listed = Math.min(...candidates.filter((each) => each.k === k).map(({ bic }) => bic));
      expectClose(listed / (await fit(rows, { k, covariance: 'auto' })).bic, 1, 0.01);
    }
  });

  test('with one k, each structure that was listed has its own maximum', async () => {
    const { rows } = blobs({ n: 30_000, seed: 1 });
    const { candidates } = await fit(rows, { k: 3, covariance: ['spherical', 'tied', 'full'] });
    expect(candidates).toHaveLength(3);
    for (const { covariance, logLikelihood } of candidates)
      expectClose(logLikelihood - (await fit(rows, { k: 3, covariance })).logLikelihood, 0, 0.1);
  });
});

describe('noise outside its box', () => {
  const { normal } = random(3);
  const rows = [...times(300, () => [normal(), normal()]), [-40, 5], [25, -30], [60, 45]];

  test('has no cliff, and its density integrates to 1', async () => {
    const model = await fit(rows, { k: 1 });
    const [x, y] = model.noiseBox!.highest;
    const [inside, outside, corner] = await model.logDensity([[x, 0], [x + 0.01, 0], [x + 1, y + 1]]); // prettier-ignore
    expect(inside - outside).toBeGreaterThan(0);
    expect(inside - outside).toBeLessThan(0.1);
    expect(inside - corner).toBeLessThan(10);
    // With the second cell missing, the density is the first column's.
    const densities = await model.logDensity(times(200_000, (index) => [-1000 + index / 100, NaN]));
    expectClose(sum(densities.map(Math.exp)) / 100, 1, 1e-6);
  });

  test('keeps its tails in a conditional, a projected and a saved model', async () => {
    const model = await fit(rows, { k: 1 });
    const derived = [
      await model.condition([NaN, 0]),
      await model.project({ origin: [0, 0], axes: [[1, 0]] }),
      await (await load(JSON.stringify(model))).condition([NaN, 0]),
    ];
    for (const each of derived) expect((await each.logDensity([61]))[0]).toBeGreaterThan(-30);
  });

  test('adds nothing in a model of version 1', async () => {
    const saved = JSON.parse(readFixture('models/noisy-v1.json'));
    const model = await load(saved);
    expect(model.toJSON()).toEqual(saved);
    const row = [saved.noiseBox.highest[0] + 0.01, 0];
    expectClose((await model.logDensity([row]))[0], expectation([row], saved).logLikelihood);
  });
});

describe('Student-t components judge noise by their own tails', () => {
  test('their far rows are not noise', async () => {
    const source = await createMixture({ means: [[0, 0]], covariances: [[[1, 0], [0, 1]]], degreesOfFreedom: [2.5] }); // prettier-ignore
    for (let seed = 0; seed < 6; seed++) {
      const rows = await source.sample(1000, { seed });
      expect((await fit(rows, { k: 1, family: 't', noise: 'auto' })).noise).toBe(0);
    }
  });

  test('rows that even those tails cannot reach are', async () => {
    const { normal, uniform } = random(1);
    const far = times(20, () => times(2, () => 2000 * uniform() - 1000));
    const rows = [...times(1000, () => times(2, normal)), ...far];
    const model = await fit(rows, { k: 1, family: 't', degreesOfFreedom: 8, noise: 'auto' });
    expectClose(model.noise, 20 / 1020, 1e-3);
  });
});

test.each<FitOptions>([{ prior: true }, { algorithm: 'hard' }, { algorithm: 'variational' }])(
  '`evaluate` gives the log-likelihood beside the objective, with %j',
  async (options) => {
    const { rows } = blobs({ gap: 3 });
    const run = await start(rows, { k: 3, ...options });
    const snapshot = await run.step();
    const scores = await run.evaluate(snapshot, [snapshot]);
    run.dispose();
    expectClose(scores, {
      logLikelihood: [expectation(rows, snapshot).logLikelihood],
      objectiveValue: [snapshot.objectiveValue],
      lowerBound: [snapshot.objectiveValue],
    });
  },
);

test('the progress of variational Bayes never goes back as it raises k, and is 1 only at the end', async () => {
  const fractions: number[] = [];
  const { rows } = blobs({ n: 40_000, k: 12, d: 4, gap: 6 });
  const model = await fit(rows, {
    algorithm: 'variational',
    onProgress: ({ fraction }) => fractions.push(fraction),
  });
  expect(model.k).toBe(12);
  expectRising(fractions, 0);
  expect(fractions.indexOf(1)).toBe(fractions.length - 1);
});

describe('with no floor, a start that collapses', () => {
  const { normal } = random(9);
  const rows = times(30, (row) => [normal() + 4 * (row % 2), normal()]);
  const options = { k: 4, algorithm: 'annealed', regularization: 0 } as const;

  test('ends alone', async () => {
    const single = await Promise.allSettled(times(10, (seed) => fit(rows, { ...options, seed })));
    expect(new Set(single.map(({ status }) => status))).toEqual(new Set(['fulfilled', 'rejected']));
    expect((await fit(rows, { ...options, restarts: 10 })).stopReason).toBe('converged');
  });

  test('is an error if every start does', () =>
    expectRefusal(
      fit([...times(30, normal), 90], { ...options, k: 2, restarts: 3 }),
      'collapsed',
      'every start',
    ));
});
