// Bad input to the families, the edges of their parameters, and `kinds: 'auto'`.
import { mean } from 'd3-array';
import { describe, expect, test } from 'vitest';
import { createMixture, fit, fitStream } from '../../web/lib/index.js';
import { fitHmm } from '../../web/lib/models/index.js';
import { readTable } from '../../web/lib/table/index.js';
import { tableOf } from './families-support.js';
import { expectClose, expectRefusal, random, times } from './support.js';

const codesOf = ({ warnings }) => warnings.map(({ code }) => code);

describe('bad input', () => {
  const rows = times(40, (i) => ({ a: i % 7, x: Math.sin(i), text: 'abc'[i % 3] }));
  const spoilt = (change: object) => rows.map((row, at) => (at === 5 ? { ...row, ...change } : row));

  test.each([
    [{ a: -1 }, { kinds: { a: 'poisson' } }, 'whole number from 0'],
    [{ a: 2.5 }, { kinds: { a: 'negative-binomial' } }, 'whole number from 0'],
    [{ a: 7 }, { kinds: { a: { kind: 'binomial', trials: 6 } } }, 'from 0 to 6'],
    [{ a: 0.5 }, { response: 'a', predictors: ['x'], kinds: 'poisson' }, 'whole number'],
    [{ x: null }, { response: 'a', predictors: ['x'] }, 'predictor'],
    [{ text: '' }, { covariates: ['text'] }, 'covariate'],
  ])('the cell %j is refused by its row and column under %j', async (change, options, words) => {
    const error = await fit(spoilt(change), options).catch((reason) => reason);
    expect(error).toMatchObject({ code: 'invalid-data', row: 5, column: Object.keys(change)[0] });
    expect(error.message).toContain(words);
  });

  test.each([
    [{ kinds: { a: 'binomial' } }, 'invalid-option', 'trials'],
    [{ kinds: { a: { kind: 'circular', period: 0 } } }, 'invalid-option', 'kinds.a.period'],
    [{ kinds: { a: { kind: 'poisson', trials: 3 } } }, 'unknown-option', 'trials'],
    [{ kinds: { a: { kind: 'numeric', piles: [0, 0] } } }, 'invalid-option', 'piles'],
    [{ kinds: { a: 'count' } }, 'invalid-option', "'poisson'"],
    [{ predictors: ['x'] }, 'incompatible-options', '`response`'],
    [{ response: 'a', predictors: ['y'] }, 'invalid-option', 'predictors[0]'],
    [{ response: 'a', predictors: ['x', 'x'] }, 'invalid-option', 'twice'],
    [{ response: 'a', predictors: ['a'] }, 'incompatible-options', 'also be a predictor'],
    [{ response: 'text', predictors: ['x'] }, 'incompatible-options', 'two levels'],
    [{ covariates: ['a', 'x'] }, 'incompatible-options', 'none to model'],
    [{ kinds: 'categorical', columns: ['a'], k: 2, algorithm: 'variational' }, 'incompatible-options', "'a'"],
    [
      { kinds: 'poisson', columns: ['a'], init: { weights: [0.5, 0.5] } },
      'invalid-option',
      '`distributions`',
    ],
  ] as const)('%j is refused', (options, code, words) => expectRefusal(fit(rows, options), code, words));

  test('a constant predictor is refused, and a collinear one is named', async () => {
    const wider = rows.map((row) => ({ ...row, one: 1, twice: 2 * row.x }));
    await expectRefusal(fit(wider, { response: 'a', predictors: ['x', 'one'] }), 'invalid-data', "'one'");
    const { warnings } = await fit(wider, { k: 1, response: 'a', predictors: ['x', 'twice'] });
    expect(warnings).toMatchObject([{ code: 'collinear-columns', column: 'twice' }]);
  });

  test('a stream cannot guess its kinds', () =>
    expectRefusal(fitStream([rows], { kinds: 'auto' }), 'incompatible-options', "'auto'"));

  test('more parameters than the possible rows can identify get a warning', async () => {
    const answers = tableOf('categorical', 500).rows;
    const codesAt = async (k: number) => codesOf(await fit(answers, { k, kinds: 'categorical' }));
    // Four binary columns have 15 free probabilities, and k classes have 5 k − 1 parameters.
    expect(await codesAt(3)).not.toContain('not-identified');
    expect(await codesAt(4)).toContain('not-identified');
  });
});

describe('edges', () => {
  test('a probability of 0, a level seen once or never, and a column of one level leave every score finite', async () => {
    const rows = times(60, (i) => ({
      a: i < 30 ? 'x' : 'y',
      b: i < 30 ? 'x' : 'y',
      c: i === 3 ? 'rare' : i < 30,
      same: 'one',
      n: i < 30 ? 0 : 4,
    }));
    const model = await fit(rows, {
      k: 2,
      kinds: { a: 'categorical', b: 'categorical', c: 'categorical', same: 'categorical', n: 'poisson' },
    });
    const odd = [
      { a: 'x', b: 'y', c: 'rare', same: 'one', n: 900 },
      { ...rows[0], a: 'new' },
    ];
    expect(
      [...(await model.logDensity(odd)), ...(await model.predictProba(odd)).values].every(Number.isFinite),
    ).toBe(true);
    expect((await model.predict(odd))[1]).toBe((await model.predict([{ ...rows[0], a: null }]))[0]);
    expect([...(await model.outlierScore(odd))]).toEqual([1, 1]);
  });

  test('a response that its predictor separates ends with finite coefficients', async () => {
    const rows = times(50, (i) => ({ x: i, y: i >= 25 }));
    const model = await fit(rows, { k: 1, response: 'y', predictors: ['x'] });
    expect(model.stopReason).toBe('converged');
    expect(model.logLikelihood).toBeGreaterThan(-0.1);
    expectClose([...(await model.predictResponse([{ x: 0 }, { x: 49 }]))], [0, 1], 1e-3);
  });

  test('one regression is least squares, in any units', async () => {
    const rows = [1, 2, 3, 4].map((x, i) => ({ x: 1e9 + x, y: 1e-6 * [1.1, 2.9, 2.2, 5.3][i] }));
    const model = await fit(rows, {
      k: 1,
      response: 'y',
      predictors: ['x'],
      regularization: 0,
      noise: false,
    });
    // The slope is Σ (x − x̄)(y − ȳ) / Σ (x − x̄)² = 5.95 / 5.
    expectClose(1e6 * model.coefficients[0][1], 1.19, 1e-6);
    expectClose(1e6 * (await model.predictResponse([{ x: 1e9 + 2.5 }]))[0], 2.875, 1e-5);
  });

  test('Student-t errors and noise each keep wild responses from bending a regression', async () => {
    const { normal } = random(2);
    const rows = times(400, (i) => ({ x: i / 100, y: i % 80 === 79 ? 60 + i : 1 + i / 50 + 0.3 * normal() }));
    for (const more of [{ noise: 'auto' }, { family: 't' }])
      expectClose(
        (await fit(rows, { k: 1, response: 'y', predictors: ['x'], ...more })).coefficients,
        [[1, 2]],
        0.08,
      );
  });

  test('a lone piled column has one probability for its pile, which is the share of its rows', async () => {
    const { normal } = random(5);
    const amounts = times(900, (i) => (i % 3 === 0 ? 0 : (i % 9 < 3 ? 20 : 10) + normal()));
    for (const seed of [1, 2, 3]) {
      const model = await fit(amounts, { k: 2, kinds: { kind: 'numeric', piles: [0] }, seed });
      expectClose(model.distributions[0].probabilities, [[1 / 3], [1 / 3]], 1e-4);
      expectClose(model.weights, [2 / 3, 1 / 3], 1e-2);
      expect(model.parameterCount).toBe(6);
    }
  });

  test('a column that is all pile is refused as such', async () => {
    const rows = times(30, (i) => ({ x: Math.sin(i), spend: 0 }));
    await expect(fit(rows, { kinds: { spend: { kind: 'numeric', piles: [0] } } })).rejects.toThrow(
      'but its piles',
    );
  });

  test('whole hours that lie close together keep their concentration', async () => {
    const { normal } = random(6);
    const hours = times(4000, () => (24 + Math.round(0.2 + 0.5 * normal())) % 24);
    const model = await fit(hours, { kinds: { kind: 'circular', period: 24 } });
    expect(model.k).toBe(1);
    // Rounding adds 1/12 to the variance, and κ is 1 / σ² in radians.
    const expected = (24 / (2 * Math.PI)) ** 2 / (0.25 + 1 / 12);
    expectClose(model.distributions[0].concentrations[0] / expected, 1, 0.08);
  });

  test('a logit warns if a column decides its outcome, or if its patterns are too few', async () => {
    const { normal, uniform } = random(7);
    const rows = times(300, normal).map((x, i) => ({
      x,
      sex: i % 2,
      sign: x > 0,
      toss: uniform() < 1 / (1 + Math.exp(-x)),
    }));
    const codesFor = async (options: object) =>
      codesOf(await fit(rows, { k: 1, predictors: ['x'], ...options }));
    expect(await codesFor({ response: 'sign' })).toContain('separation');
    expect(await codesFor({ response: 'sign', prior: true })).toEqual([]);
    expect(await codesFor({ response: 'toss' })).toEqual([]);
    expect(await codesFor({ response: 'toss', predictors: ['sex'] })).toEqual([]);
    expect(await codesFor({ response: 'toss', predictors: ['sex'], k: 2 })).toContain('not-identified');
  });

  test('a model of measurements names their kinds, and saves none', async () => {
    const rows = times(40, (i) => ({ x: Math.sin(i), y: Math.cos(i * i) }));
    for (const model of [await fit(rows, { k: 1 }), await fitHmm(rows, { k: 1 })]) {
      expect(model.kinds).toEqual({ x: 'numeric', y: 'numeric' });
      expect(model.toJSON()).not.toHaveProperty('kinds');
    }
  });

  test('amounts with zeros are drawn on a log scale with as many zeros, and none below', async () => {
    const { normal, uniform } = random(3);
    const amounts = times(2000, () => (uniform() < 0.7 ? 0 : Math.exp(3 + normal())));
    const model = await fit(amounts, { kinds: { kind: 'numeric', piles: [0] }, transform: { 0: 'log' } });
    expect(model.k).toBe(1);
    const { values } = await model.sample(20_000);
    expect(Math.min(...values)).toBe(0);
    expect(
      Math.abs(
        mean(values, (value) => Number(value === 0))! - mean(amounts, (value) => Number(value === 0))!,
      ),
    ).toBeLessThan(0.01);
  });

  test('whole hours do not become a component each', async () => {
    const hours = tableOf('circular', 20_000).rows.map(({ a }) => Math.round(a) % 24);
    expect((await fit(hours, { kinds: { kind: 'circular', period: 24 } })).k).toBeLessThanOrEqual(3);
  });

  test('a direction at midnight has a small standard error', async () => {
    const { normal } = random(4);
    const hours = times(200, normal).flatMap((hour) => [(24 + hour) % 24, (24 - hour) % 24]);
    const model = await fit(hours, { k: 1, kinds: { kind: 'circular', period: 24 } });
    const { standardErrors } = await model.bootstrap(hours, { resamples: 200 });
    expectClose(standardErrors.distributions[0].directions, [1 / Math.sqrt(400)], 0.015);
  });

  test('a mixture is made from its parameters', async () => {
    const model = await createMixture({
      columns: ['n'],
      kinds: 'poisson',
      distributions: { n: { rates: [1, 3] } },
    });
    expectClose((await model.logDensity([0]))[0], Math.log((Math.exp(-1) + Math.exp(-3)) / 2));
  });
});

describe("kinds: 'auto'", () => {
  const { normal, uniform } = random(5);
  const counts = tableOf('negative binomial', 1500).rows;
  const rows = counts.map(({ b }, i) => ({
    id: `customer ${i}`,
    region: 'NSEW'[i % 4],
    member: uniform() < 0.3,
    flag: i % 2,
    answer: 1 + Math.floor(5 * uniform()),
    visits: b,
    height: 170 + 9 * normal(),
    age: Math.round(45 + 10 * normal()),
    spend: uniform() < 0.6 ? 0 : 100 + 20 * normal(),
  }));

  test('tells each kind by its values, and leaves out an identifier', async () => {
    for (const call of [fit, fitHmm]) {
      expect((await call(rows, { k: 1, kinds: 'auto' })).kinds).toEqual({
        ...{ region: 'categorical', member: 'categorical', flag: 'categorical', answer: 'categorical' },
        ...{
          visits: 'negative-binomial',
          height: 'numeric',
          age: 'numeric',
          spend: { kind: 'numeric', piles: [0] },
        },
      });
    }
  });

  test('picks a link for a response, and its model is bootstrapped', async () => {
    for (const [response, kind] of Object.entries({
      visits: 'poisson',
      flag: 'categorical',
      member: 'categorical',
      answer: 'numeric',
    })) {
      const model = await fit(rows, { k: 1, kinds: 'auto', response, predictors: ['height'] });
      expect(model.kinds[response]).toBe(kind);
      expect((await model.bootstrap(rows, { resamples: 5 })).standardErrors.coefficients[0]).toHaveLength(2);
    }
  });

  test("takes NA in a file's text column as a missing cell, unless it is a listed level", async () => {
    const table = await readTable(
      new Blob([`region,x\n${times(30, (i) => `${['EU', 'NA', 'AS'][i % 3]},${i % 2}`).join('\n')}`]),
    );
    const levelsWith = async (kinds) => (await fit(table, { k: 1, kinds })).distributions.region.levels;
    expect(await levelsWith('auto')).toEqual(['AS', 'EU']);
    expect(await levelsWith({ region: { kind: 'categorical', levels: ['NA', 'EU', 'AS'] } })).toEqual([
      'NA',
      'EU',
      'AS',
    ]);
  });
});
