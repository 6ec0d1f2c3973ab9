// `filter` and `forecast`, against sums over every path of states.
import { describe, expect, test } from 'vitest';
import { fitHmm, type HmmOptions } from '../../web/lib/models/index.js';
import { logNormal } from './naive.js';
import { expectClose, expectRefusal, random, sum, times } from './support.js';

const levels = ['dry', 'fog', 'rain'];
// prettier-ignore
const states = {
  initial: [0.2, 0.5, 0.3],
  means: [[-1], [0.5], [3]],
  covariances: [[[1]], [[0.5]], [[2]]],
  distributions: {
    sky: { kind: 'categorical', levels, probabilities: [[0.7, 0.2, 0.1], [0.1, 0.6, 0.3], [0.05, 0.15, 0.8]] },
  },
} as const;
// prettier-ignore
const chains = {
  free: [[0.8, 0.15, 0.05], [0.1, 0.6, 0.3], [0.5, 0.1, 0.4]],
  'left-to-right': [[0.7, 0.3, 0], [0, 0.6, 0.4], [0, 0, 1]],
};
const chances = states.distributions.sky.probabilities;

interface Day {
  heat: number | null;
  sky: string | null;
}
const days: Day[] = [
  { heat: -0.5, sky: 'dry' },
  { heat: null, sky: 'fog' },
  { heat: null, sky: null },
  { heat: 0.7, sky: 'snow' },
  { heat: -1.2, sky: 'dry' },
];
const blank: Day = { heat: null, sky: null };

function weather(count: number): Day[] {
  const { uniform, normal } = random(0);
  return times(count, () => ({ heat: 2 * normal(), sky: levels[Math.floor(3 * uniform())] }));
}

const given = (transition: number[][], options: HmmOptions = {}) =>
  fitHmm(weather(30), {
    kinds: { sky: 'categorical' },
    init: { ...states, transition } as unknown as HmmOptions['init'],
    maxIterations: 0,
    ...options,
  });

/** The chances of the last row's state, and the rows' log-likelihood. */
function lastState(transition: number[][], rows: Day[]) {
  const emitted = ({ heat, sky }: Day, j: number) =>
    (heat === null ? 1 : Math.exp(logNormal([heat], [...states.means[j]], [[...states.covariances[j][0]]]))) *
    (chances[j][levels.indexOf(sky!)] ?? 1);
  let paths = [{ last: -1, density: 1 }];
  for (const row of rows) {
    paths = paths.flatMap(({ last, density }) =>
      (transition[last] ?? states.initial).map((p, j) => ({
        last: j,
        density: density * p * emitted(row, j),
      })),
    );
  }
  const joint = times(3, (j) => sum(paths.filter(({ last }) => last === j).map(({ density }) => density)));
  return { shares: joint.map((value) => value / sum(joint)), logLikelihood: Math.log(sum(joint)) };
}

const mixed = (shares: number[], valueOf: (j: number) => number) => sum(shares.map((p, j) => p * valueOf(j)));

describe.each(Object.entries(chains))('a %s chain', (_, transition) => {
  test('filter looks at no later row, and begins each sequence afresh', async () => {
    const filtered = await (await given(transition)).filter([...days, ...days], { lengths: [5, 5] });
    const expected = days.map((_, t) => lastState(transition, days.slice(0, t + 1)).shares);
    expectClose(filtered.toArray(), [...expected, ...expected]);
    expectClose(filtered.logLikelihood, 2 * lastState(transition, days).logLikelihood);
  });

  test('in a long series with noise, filter is the posterior of the rows so far', async () => {
    const series = weather(700).with(127, { heat: 40, sky: 'fog' });
    const init = { ...states, transition, noise: 0.05 } as unknown as HmmOptions['init'];
    const model = await given(transition, { init });
    const filtered = await model.filter(series);
    for (const t of [0, 63, 64, 127, 128, 699])
      expectClose(filtered.row(t), (await model.posterior(series.slice(0, t + 1))).row(t));
    expectClose(filtered.logLikelihood, (await model.posterior(series)).logLikelihood);
  });

  test('forecast gives the states, means, spreads and levels of the rows ahead', async () => {
    const ahead = await (await given(transition)).forecast([...weather(3), ...days], 4, { lengths: [3, 5] });
    expect(ahead.standardDeviations.columns).toEqual(['heat']);
    for (let step = 0; step < 4; step++) {
      const { shares } = lastState(transition, [...days, ...times(step + 1, () => blank)]);
      const mean = mixed(shares, (j) => states.means[j][0]);
      const square = mixed(shares, (j) => states.means[j][0] ** 2 + states.covariances[j][0][0]);
      const sky = times(3, (level) => mixed(shares, (j) => chances[j][level]));
      expectClose(ahead.probabilities.toArray()[step], shares);
      expectClose(ahead.means.row(step)[0], mean);
      expect(ahead.means.toRecords()[step].sky).toBe(levels[sky.indexOf(Math.max(...sky))]);
      expectClose(ahead.standardDeviations.toArray()[step], [Math.sqrt(square - mean ** 2)]);
      expectClose(ahead.levelProbabilities.sky.toArray()[step], sky);
    }
  });
});

test('a far forecast is the stationary distribution', async () => {
  const init = {
    means: [[0], [10]],
    covariances: [[[1]], [[1]]],
    transition: [
      [0.9, 0.1],
      [0.3, 0.7],
    ],
  };
  const series = [0, 1, 10, 9];
  const ahead = await (await fitHmm(series, { init, maxIterations: 0 })).forecast(series, 30_000);
  expectClose([...ahead.probabilities.row(29_999)], [0.75, 0.25]);
  expectClose([ahead.means.values.at(-1), ahead.standardDeviations.values.at(-1)], [2.5, Math.sqrt(19.75)]);
});

test.each([
  [5, Math.sqrt((4 * 5) / 3)],
  [2, Infinity],
])('a Student-t state with %i degrees of freedom has its own spread', async (degreesOfFreedom, spread) => {
  const series = [0, 1, 3, 2];
  const init = { means: [[1]], covariances: [[[4]]] };
  const model = await fitHmm(series, { init, family: 't', degreesOfFreedom, maxIterations: 0 });
  expect((await model.forecast(series, 1)).standardDeviations.values[0]).toBeCloseTo(spread, 10);
});

test('a series of levels alone has no standard deviations', async () => {
  const series = times(40, (t) => levels[t % 2]);
  const ahead = await (await fitHmm(series, { k: 2, kinds: 'categorical' })).forecast(series, 3);
  expect(ahead.means.toArray()).toEqual([['dry'], ['fog'], ['dry']]);
  expect(ahead.standardDeviations.toArray()).toEqual([[], [], []]);
});

test('counts are forecast by their rates, and a column with piles has no standard deviation', async () => {
  const { uniform, normal } = random(0);
  const series = times(200, (t) => {
    const busy = Math.floor(t / 20) % 2;
    return { rain: uniform() < 0.8 ? 0 : 5 + normal(), calls: Math.floor((3 + 20 * busy) * uniform()) };
  });
  const model = await fitHmm(series, {
    k: 2,
    kinds: { calls: 'poisson', rain: { kind: 'numeric', piles: [0] } },
  });
  const { rates } = model.distributions!.calls as { rates: readonly number[] };
  const ahead = await model.forecast(series, 2);
  const calls = ahead.probabilities.toArray().map((shares) => mixed(shares, (j) => rates[j]));
  expectClose(
    ahead.means.toRecords(),
    calls.map((count) => ({ rain: 0, calls: count })),
  );
  expect(ahead.standardDeviations.toArray()).toEqual([[], []]);
});

test('bad questions are refused', async () => {
  const model = await given(chains.free);
  expect((await model.forecast(days, 0)).means.length).toBe(0);
  for (const steps of [-1, 1.5, undefined])
    await expectRefusal(model.forecast(days, steps as number), 'invalid-option', '`steps`');
  await expectRefusal(model.forecast(days, 1e8), 'limit-exceeded');
  await expectRefusal(model.forecast([], 1), 'invalid-data', 'no rows');
  await expectRefusal(model.filter([...days, { heat: 1e200, sky: null }]), 'invalid-data', 'row 5');
});
