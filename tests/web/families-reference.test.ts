// The maxima in fixtures/reference/families.json, which other programs found from hundreds of starts.
import { autoType, csvParse } from 'd3-dsv';
import { describe, expect, test } from 'vitest';
import { fit, load } from '../../web/lib/index.js';
import { fitHmm } from '../../web/lib/models/index.js';
import { expectClose, random, readFixture, reference, textbook, times } from './support.js';

const cases = Object.fromEntries(reference('families').map((entry) => [entry.name, entry]));
const recordsOf = ({ data }) => csvParse(readFixture(`data/${data}`), autoType);
const optionsOf = ({ k, kinds, covariance, response, predictors, covariates, frequency, data }) => ({
  ...{ k, kinds, covariance, response, predictors, covariates, columns: Object.keys(kinds), noise: false },
  rowWeights: frequency && recordsOf({ data }).map((record) => record[frequency]),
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
  'cheating-gpa-2',
  'death-notices-2',
  'counts-3',
  'biochemists-2',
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
    for (const [column, rates] of Object.entries(known.rates ?? {}))
      expectClose(
        order.map((j) => model.distributions[column].rates[j]),
        rates,
        0.01,
      );
    if (known.coefficients)
      expectClose(model.coefficients ?? model.membershipCoefficients, known.coefficients, 0.01);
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

test('the tone data reach one of their two usual maxima from any seed', async () => {
  const known = cases['tonedata-2'];
  for (let seed = 0; seed < 5; seed++) {
    const model = await fit(recordsOf(known), { ...optionsOf(known), seed });
    const { logLikelihood, coefficients, variances } =
      model.logLikelihood > 143 ? known : known.secondMaximum;
    expect(Math.abs(model.logLikelihood - logLikelihood)).toBeLessThan(0.02);
    expect(model.parameterCount).toBe(known.parameterCount);
    expectClose([model.coefficients, model.sigmas], [coefficients, variances.map(Math.sqrt)], 0.01);
  }
});

test('the two coins take the published steps', async () => {
  const known = cases['two-coins'];
  const init = { weights: known.weights, distributions: { heads: { probabilities: known.start } } };
  const options = { ...optionsOf(known), ...textbook, init, fixed: { weights: true }, tolerance: 0 };
  for (const { iteration, estimates, logLikelihood } of known.iterations) {
    const model = await fit(recordsOf(known), { ...options, maxIterations: iteration });
    expectClose([model.distributions.heads.probabilities, model.logLikelihood], [estimates, logLikelihood]);
    expect(model.parameterCount).toBe(known.parameterCount);
  }
});

test('the earthquakes are two Poisson states', async () => {
  const known = cases['earthquakes-hmm-2'];
  for (let seed = 0; seed < 5; seed++) {
    const model = await fitHmm(recordsOf(known), { k: 2, kinds: known.kinds, columns: ['count'], seed });
    expect(Math.abs(model.logLikelihood - known.logLikelihood)).toBeLessThan(0.02);
    expect(model.parameterCount).toBe(known.parameterCount);
    expectClose(
      [model.distributions.count.rates, model.transition],
      [known.rates.count, known.transition],
      0.02,
    );
  }
});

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
