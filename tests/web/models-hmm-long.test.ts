import { expect, test } from 'vitest';
import { fitHmm } from '../../web/lib/models/index.js';
import { random, sum, times } from './support.js';

/** A few states that overlap widely, and last about 70 rows each. A subsample visits each only a few times. */
function lastingStates(seed: number) {
  const { uniform, normal } = random(seed);
  const k = 3 + Math.floor(4 * uniform());
  const d = 1 + Math.floor(3 * uniform());
  const means = times(k, () => times(d, () => 0.8 * normal()));
  const spreads = times(k, () => times(d, () => 0.6 + 0.8 * uniform()));
  const transition = times(k, (from) => {
    const odds = times(k, (to) => (to === from ? 0 : 0.2 + uniform()));
    return odds.map((odd, to) => (to === from ? 0.985 : (0.015 * odd) / sum(odds)));
  });
  let state = 0;
  const rows = times(30_000, () => {
    let left = uniform();
    state = transition[state].findIndex((chance) => (left -= chance) < 0);
    return means[state].map((mean, column) => mean + spreads[state][column] * normal());
  });
  const covariances = spreads.map((own) => times(d, (a) => times(d, (b) => (a === b ? own[a] ** 2 : 0))));
  return { k, rows, init: { means, covariances, transition } };
}

test.each([14, 46])(
  'a state that subsamples left spare is put to use in a long series: seed %i',
  async (seed) => {
    const { k, rows, init } = lastingStates(seed);
    const fromTruth = await fitHmm(rows, { init });
    expect((await fitHmm(rows, { k })).logLikelihood).toBeGreaterThan(fromTruth.logLikelihood - 0.5);
  },
);
