// The maxima in fixtures/reference/families.json, which other programs found from hundreds of starts.
import { autoType, csvParse } from 'd3-dsv';
import { describe, expect, test } from 'vitest';
import { fit, load } from '../../web/lib/index.js';
import { fitHmm } from '../../web/lib/models/index.js';
import { expectClose, random, readFixture, reference, times } from './support.js';

const cases = Object.fromEntries(reference('families').map((entry) => [entry.name, entry]));
const recordsOf = ({ data }) => csvParse(readFixture(`data/${data}`), autoType);
const optionsOf = ({ k, kinds, covariance }) => ({
  k,
  kinds,
  covariance,
  columns: Object.keys(kinds),
  noise: false,
});

const heaviestFirst = ({ weights }) => [...weights.keys()].sort((a, b) => weights[b] - weights[a]);

describe.each([
  'carcinoma-2',
  'carcinoma-3',
  'gss82-3',
  'cheating-2',
  'house-votes-2',
  'penguins-full-3',
  'penguins-diag-3',
])('%s', (name) => {
  const known = cases[name];
  const records = recordsOf(known);

  test('is reached from any seed', async () => {
    for (let seed = 0; seed < 5; seed++) {
      const model = await fit(records, { ...optionsOf(known), seed });
      expect(Math.abs(model.logLikelihood - known.logLikelihood), `seed ${seed}`).toBeLessThan(0.02);
      expect(model.parameterCount).toBe(known.parameterCount);
    }
  });

  test('has the known parameters, also once it is saved', async () => {
    const fitted = await fit(records, { ...optionsOf(known), tolerance: 1e-6 });
    const model = await load(JSON.stringify(fitted));
    const order = heaviestFirst(model);
    for (const [column, byLevel] of Object.entries(known.probabilities ?? {})) {
      const { levels, probabilities } = model.distributions[column];
      const found = levels.map((level, at) => [level, order.map((j) => probabilities[j][at])]);
      expectClose(Object.fromEntries(found), byLevel, 0.01);
    }
    expect(await model.logDensity(records)).toEqual(await fitted.logDensity(records));
  });
});

test.each(['carcinoma-3', 'gss82-3', 'cheating-2', 'house-votes-2'])(
  'k is chosen by the BIC for %s',
  async (name) => {
    const { kinds, bicChoice } = cases[name];
    const model = await fit(recordsOf(cases[name]), { kinds, columns: Object.keys(kinds) });
    expect(model.k).toBe(bicChoice);
  },
);

test('an HMM of symbols finds the loaded die', async () => {
  const { uniform } = random(1);
  let loaded = false;
  const throws = times(20_000, () => {
    if (uniform() < (loaded ? 0.1 : 0.05)) loaded = !loaded;
    const face = loaded && uniform() < 0.4 ? 'f' : 'abcdef'[Math.floor(6 * uniform())];
    return { face };
  });
  const model = await fitHmm(throws, { k: 2, kinds: 'categorical' });
  expectClose(
    model.transition,
    [
      [0.95, 0.05],
      [0.1, 0.9],
    ],
    0.03,
  );
  expectClose(
    model.distributions.face.probabilities,
    [times(6, () => 1 / 6), [0.1, 0.1, 0.1, 0.1, 0.1, 0.5]],
    0.04,
  );
});
