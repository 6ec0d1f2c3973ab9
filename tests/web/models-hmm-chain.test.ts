// What a chance of 0 means, and how a new sequence begins.
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { fitHmm, load, type Hmm, type HmmParameters } from '../../web/lib/models/index.js';
import { logNormal } from './naive.js';
import { expectClimb, expectClose, random, sum, textbook, times } from './support.js';

const reopened = async (saved: object) => (await load(JSON.stringify(saved))) as Hmm;

function leftToRight(gap: number, k = 4): HmmParameters {
  return {
    initial: times(k, (j) => Number(j === 0)),
    transition: times(k, (i) => times(k, (j) => (j === i ? (i === k - 1 ? 1 : 0.9) : j === i + 1 ? 0.1 : 0))),
    means: times(k, (j) => [gap * j]),
    covariances: times(k, () => [[1]]),
  };
}

/** Lists every path that has no step of chance 0, with its posterior chance. */
function possiblePaths({ initial, transition, means, covariances }: HmmParameters, series: number[]) {
  let paths = [{ states: [] as number[], logDensity: 0 }];
  for (const value of series) {
    paths = paths.flatMap(({ states, logDensity }) =>
      (states.length === 0 ? initial : transition[states.at(-1)!])
        .map((chance, j) => ({
          states: [...states, j],
          logDensity: logDensity + Math.log(chance) + logNormal([value], means[j], covariances[j]),
        }))
        .filter((path) => path.logDensity > -Infinity),
    );
  }
  paths.sort((a, b) => b.logDensity - a.logDensity);
  const most = paths[0].logDensity;
  const logLikelihood = most + Math.log(sum(paths.map(({ logDensity }) => Math.exp(logDensity - most))));
  const posterior = series.map((_, t) =>
    means.map((_, j) =>
      sum(
        paths.map(({ states, logDensity }) => (states[t] === j ? Math.exp(logDensity - logLikelihood) : 0)),
      ),
    ),
  );
  return { best: paths[0].states, logLikelihood, posterior };
}

describe('a chance of 0 in `init`', () => {
  test('is 0 in every method, however far the rows are from any possible path', async () => {
    const visits = fc.array(fc.integer({ min: 0, max: 3 }), { minLength: 1, maxLength: 8 });
    const check = async (gap: number, states: number[]) => {
      const init = leftToRight(gap);
      const model = await reopened(
        await fitHmm([0, gap, 2 * gap, 3 * gap], { init, maxIterations: 0, ...textbook }),
      );
      const series = states.map((state, t) => gap * state + Math.sin(1 + t));
      const expected = possiblePaths(init, series);
      const posterior = await model.posterior(series);
      expectClose(posterior.logLikelihood, expected.logLikelihood, 1e-11);
      expectClose(posterior.toArray(), expected.posterior, 1e-7);
      expect(posterior.row(0)).toEqual(expect.objectContaining({ 1: 0, 2: 0, 3: 0 }));
      expect([...(await model.decode(series))]).toEqual(expected.best);
    };
    await fc.assert(fc.asyncProperty(fc.constantFrom(2, 20, 50, 1000), visits, check), {
      seed: 1,
      numRuns: 40,
      examples: [[50, [0, 2, 1, 3]]],
    });
  });

  test('is 0 in the fit, whose step is the textbook one', async () => {
    const init = leftToRight(50, 3);
    const series = [0.3, -1, 101, 99, 50.5, 49, 48, 100, 102, 98.5];
    const { logLikelihood, posterior } = possiblePaths(init, series);
    const model = await fitHmm(series, { init, maxIterations: 1, ...textbook });
    expectClose(model.trace[0], logLikelihood, 1e-11);
    const mean = (j: number) =>
      sum(series.map((x, t) => x * posterior[t][j])) / sum(posterior.map((row) => row[j]));
    expectClose(model.means.flat(), times(3, mean));
  });

  test.each([false, true])('holds across blocks and sequences, with noise %s', async (noise) => {
    const { normal } = random(0);
    const one = () => [0, 2, 1, 2, 3].flatMap((state) => times(40, () => 50 * state + normal()));
    const [series, lengths] = [
      [...one(), ...one()],
      [200, 200],
    ];
    const model = await fitHmm(series, { init: leftToRight(50), lengths, noise });
    expectClimb(model);
    expectClose((await model.posterior(series, { lengths })).logLikelihood, model.logLikelihood, 1e-10);
    for (const path of [
      (await model.decode(series, { lengths })).slice(200),
      (await model.sample(500)).labels,
    ])
      expect(path.every((state, t) => (t === 0 ? state === 0 : [0, 1].includes(state - path[t - 1])))).toBe(
        true,
      );
  });
});

test('a series that no path can give is refused, with its row', async () => {
  const model = await fitHmm([0, 50, 100, 150], { init: leftToRight(50), maxIterations: 0 });
  for (const method of ['decode', 'posterior'] as const)
    await expect(model[method]([0, 50, 1e200, 100])).rejects.toMatchObject({ code: 'invalid-data', row: 2 });
});

describe('a move that the fitted series never made', () => {
  const { normal } = random(1);
  const series = times(200, (t) => (t < 100 ? 0 : 100) + normal());
  const back = [100, 100, 0, 0];

  test('stays possible, also where a saved model shows it as 0', async () => {
    const model = await fitHmm(series, { k: 2 });
    const shownAsZero = { ...model.toJSON(), transition: [model.transition[0], [0, 1]] };
    for (const opened of [model, await reopened(model), await reopened(shownAsZero)])
      expect([...(await opened.decode(back))]).toEqual([1, 1, 0, 0]);
  });

  test('is not forbidden to a fit that starts from that model', async () => {
    const model = await fitHmm(series.toReversed(), { init: await fitHmm(series, { k: 2 }) });
    expectClose(model.transition[1], [0.01, 0.99]);
  });
});

describe('a new sequence', () => {
  const { normal } = random(2);
  const series = times(1000, (t) => (t % 40 < 10 ? 0 : 5) + 0.7 * normal());
  const high = [5.1, 4.9, 5, 5.2];
  const beginning = async (model: Hmm) => [...(await model.posterior([null])).row(0)];

  test('begins from the shares of the states, after a fit to one sequence', async () => {
    const model = await fitHmm(series, { k: 2 });
    expectClose(model.initial, [1, 0]);
    expect([...(await model.decode(high))]).toEqual([1, 1, 1, 1]);
    expectClose(await beginning(await reopened(model)), [0.25, 0.75], 1e-3);
    const drawn = await Promise.all(times(40, async (seed) => (await model.sample(1, { seed })).labels[0]));
    expect(sum(drawn)).toBeGreaterThan(20);

    const withoutShares = await reopened({ ...model.toJSON(), shares: undefined });
    expect([...(await withoutShares.decode(high))]).toEqual([1, 1, 1, 1]);
    expectClose(await beginning(withoutShares), [0.25, 0.75], 0.02);
  });

  test('begins from `initial`, if that was given or comes from several sequences', async () => {
    for (const options of [
      { init: { means: [[0], [5]], initial: [0.5, 0.5] } },
      { k: 2, lengths: [400, 600] },
    ])
      expectClose(await beginning(await fitHmm(series, options)), [1, 0]);
  });
});
