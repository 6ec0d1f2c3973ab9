// Each option of `fit`: what it does, and how a bad value is refused.
import { describe, expect, test } from 'vitest';
import { fit, type FitOptions, type Progress } from '../../web/lib/index.js';
import { expectation, maximization, oneHot } from './naive.js';
import {
  blobs,
  expectClose,
  expectRefusal,
  expectRising,
  mapCells,
  readRows,
  structures,
  sum,
  textbook,
  times,
} from './support.js';

const { rows, truth, means } = blobs({ n: 150, seed: 3 });
const records = rows.map(([x, y], index) => ({ name: `row ${index}`, x, y }));
const column = rows.map(([x]) => x);
const faithful = readRows('data/faithful.csv');
const given = maximization(rows, oneHot(truth));
const poor = { means: [[3, 60], [3.5, 80]] }; // prettier-ignore

describe('choosing', () => {
  const tried = async (options: FitOptions, member: 'k' | 'covariance') =>
    [...new Set((await fit(rows, options)).candidates.map((candidate) => candidate[member]))].sort();

  test('k', async () => {
    expect(await fit(rows, { k: 2 })).toMatchObject({ k: 2, covariance: 'VVV' });
    expect((await fit(rows, { k: [5, 2, 3] })).k).toBe(3);
    expect(await tried({ k: [5, 2, 3] }, 'k')).toEqual([2, 3, 5]);
    expect(await tried({}, 'k')).toEqual(expect.arrayContaining([1, 2, 3, 4, 5, 6, 7, 8, 9]));
  });

  test('covariance', async () => {
    const codes = { full: 'VVV', tied: 'EEE', diag: 'VVI', spherical: 'VII' } as const;
    for (const [covariance, code] of Object.entries(codes))
      expect((await fit(rows, { k: 3, covariance: covariance as 'full' })).covariance).toBe(code);
    for (const covariance of ['E', 'V'] as const)
      expect((await fit(column, { k: 2, covariance })).covariance).toBe(covariance);
    expect(await tried({ k: 3, covariance: ['tied', 'EII'] }, 'covariance')).toEqual(['EEE', 'EII']);
    expect(await tried({ k: 3, covariance: 'auto' }, 'covariance')).toEqual([...structures].sort());
  });

  test.each(['bic', 'icl', 'aic'] as const)('criterion %s picks its lowest candidate', async (criterion) => {
    const model = await fit(faithful, { criterion, k: [1, 2, 3, 4], noise: false });
    expect(model[criterion]).toBe(Math.min(...model.candidates.map((candidate) => candidate[criterion])));
    // Old Faithful's third component overlaps its second, which ICL counts against it.
    expect(model.k > 2).toBe(criterion !== 'icl');
  });

  test('the criteria follow their formulas', async () => {
    const model = await fit(faithful, { k: 3, precision: 'float64' });
    const { logLikelihood, responsibilities } = expectation(faithful, model);
    const bic = -2 * logLikelihood + 17 * Math.log(272);
    const icl = bic - 2 * sum(responsibilities.map((shares) => Math.log(Math.max(...shares))));
    expectClose(model, { parameterCount: 17, logLikelihood, bic, aic: -2 * logLikelihood + 34, icl });
  });

  test('onProgress rises to 1, with models that can be used', async () => {
    const reports: Progress[] = [];
    const model = await fit(blobs({ n: 5000, d: 4 }).rows, { onProgress: (report) => reports.push(report) });
    expectRising([0, ...reports.map(({ fraction }) => fraction), 1]);
    expect(reports.length).toBeGreaterThan(1);
    expect(reports.at(-1)).toEqual({ fraction: 1, best: model });
    expect(await reports[0].best.predict([[0, 0, 0, 0]])).toHaveLength(1);
  });
});

describe('columns and transform', () => {
  test('by name or by index, in the order given', async () => {
    const named = await fit(records, { k: 1, columns: ['y', 1] });
    const indexed = await fit(rows, { k: 1, columns: [1, 0] });
    expect([named.columns, indexed.columns]).toEqual([
      ['y', 'x'],
      ['1', '0'],
    ]);
    expect(indexed.means).toEqual(named.means);
    expect(await indexed.logDensity(rows)).toEqual(await named.logDensity(records));
  });

  test.each([
    ['log', Math.exp, (x: number) => 1 / x],
    ['log1p', Math.expm1, (x: number) => 1 / (1 + x)],
    ['asinh', Math.sinh, (x: number) => 1 / Math.hypot(1, x)],
  ] as const)(
    '%s: parameters on the new scale, likelihoods in the original units',
    async (name, undo, slope) => {
      const skewed = rows.map(([x, y]) => ({ x, income: undo(y) }));
      const plain = await fit(rows, { ...textbook, init: given });
      const model = await fit(skewed, { ...textbook, init: given, transform: { income: name } });
      const logLikelihood = plain.logLikelihood + sum(skewed.map(({ income }) => Math.log(slope(income))));
      expectClose(model, { means: plain.means, covariances: plain.covariances, logLikelihood });
      expectClose(sum(await model.logDensity(skewed)), logLikelihood);
      expectClose((await model.rescale(skewed)).toArray(), rows);
      expectClose((await model.rescale(rows, { inverse: true })).toArray(), skewed.map(Object.values));
    },
  );

  test("'auto' leaves alone columns that are not skewed", async () => {
    expect((await fit(faithful, { k: 2, transform: 'auto' })).transform).toEqual({});
  });

  test('a value outside its range is refused', () =>
    expectRefusal(fit([1, 0, 2], { transform: { 0: 'log' } }), 'invalid-data', "Column '0'", "'asinh'"));
});

describe('the run', () => {
  test('a seed repeats a model, and another seed gives another start', async () => {
    const startOf = async (seed?: number) =>
      (await fit(rows, { k: 5, seed, restarts: 1, maxIterations: 0 })).means;
    expect(await startOf()).toEqual(await startOf(0));
    expect(await startOf(1)).not.toEqual(await startOf(0));
  });

  test('components are sorted, unless init or labels set their order', async () => {
    const reversed = truth.map((label) => 2 - label);
    const labels = reversed.map((label, row) => (row < 6 ? label : [-1, null][row % 2]));
    expect([...(await (await fit(rows, { k: 3 })).predict(rows))]).toEqual(truth);
    for (const options of [
      { init: { means: [...means].reverse() } },
      { init: { labels: reversed } },
      { labels },
    ])
      expect([...(await (await fit(rows, options)).predict(rows))]).toEqual(reversed);
  });

  test('known labels overrule the rows', async () => {
    const labels = times(150, (row) => row % 2);
    expectClose(await fit(rows, { k: 2, labels, precision: 'float64' }), maximization(rows, oneHot(labels)));
  });

  test('maxIterations 0 gives the start, and the M-step from labels is not counted', async () => {
    for (const init of [given, { labels: truth }]) {
      const model = await fit(rows, { init, maxIterations: 0 });
      expectClose(
        model,
        { ...given, iterations: 0, logLikelihood: expectation(rows, given).logLikelihood },
        1e-6,
      );
    }
  });

  test('a run that is cut short says so', async () => {
    const model = await fit(faithful, { init: poor, maxIterations: 2 });
    expect(model).toMatchObject({ iterations: 2, converged: false, warnings: [{ code: 'not-converged' }] });
  });

  test('tolerance bounds what is still to be gained, and 0 never stops', async () => {
    const slow = readRows('cases/slow.csv');
    const options = { ...textbook, init: { means: [[-1], [1]] } };
    const end = await fit(slow, { ...options, tolerance: 0, maxIterations: 20_000 });
    expect(end.iterations).toBe(20_000);
    for (const accelerate of [false, true, 'squarem'] as const) {
      for (const tolerance of [1e-2, 1e-4, 1e-7]) {
        const model = await fit(slow, { ...options, accelerate, tolerance });
        expect(end.logLikelihood - model.logLikelihood, `${accelerate}`).toBeLessThan(1.5 * tolerance);
      }
    }
  });

  test('acceleration takes fewer passes, and counts them all', async () => {
    const slow = readRows('cases/slow.csv');
    const plain = await fit(slow, { init: { means: [[-1], [1]] }, accelerate: false });
    for (const accelerate of [true, 'squarem'] as const) {
      const model = await fit(slow, { init: { means: [[-1], [1]] }, accelerate });
      expect(model.iterations).toBeLessThan(plain.iterations / 2);
      expect(model.iterations).toBeGreaterThanOrEqual(model.trace.length - 1);
    }
  });

  test('regularization: a number is a floor, and with 0 a collapse is an error', async () => {
    const [data, init] = [[-1, 0, 1, 2, 3, 4, 100], { means: [[0], [100]] }]; // prettier-ignore
    expectClose((await fit(data, { init, regularization: 0.5 })).covariances, [[[35 / 12]], [[0.5]]], 1e-5);
    await expectRefusal(fit(data, { init, regularization: 0 }), 'collapsed', 'regularization');
  });

  test.each([
    [{ means: true }, 6],
    [{ means: [1] }, 2],
    [{ weights: true }, 2],
    [{ weights: [2] }, 1],
    [{ covariances: true }, 9],
    [{ covariances: [0, 2] }, 6],
  ] as const)('fixed %j keeps those values, and counts %i fewer', async (fixed, fewer) => {
    const init = {
      weights: [0.2, 0.3, 0.5],
      means,
      covariances: given.covariances.map((c) => mapCells(c, (x) => 2 * x)),
    };
    const model = await fit(rows, { init, fixed });
    expect(model.parameterCount).toBe(17 - fewer);
    for (const name of ['weights', 'means', 'covariances'] as const) {
      const which = (fixed as FitOptions['fixed'])![name] ?? [];
      for (const c of [0, 1, 2]) {
        const kept = which === true || (which as number[]).includes(c);
        expect(`${model[name][c]}` === `${init[name][c]}`, `${name}[${c}]`).toBe(kept);
      }
    }
  });

  test('a prior gives the posterior mode', async () => {
    // Fraley and Raftery (2007), with n = 3, mean 3 and scatter 14.
    const prior = { mean: [10], shrinkage: 2, degreesOfFreedom: 4, scale: [[5]] };
    const variance = (5 + 14 + ((2 * 3) / 5) * 7 ** 2) / (4 + 3 + 1 + 2);
    const model = await fit([1, 2, 6], { ...textbook, k: 1, prior });
    expectClose(model, { means: [[(9 + 20) / 5]], covariances: [[[variance]]] });
  });

  test("noise is 'auto', but false with init", async () => {
    const data = [...rows, [500, 500]];
    const noiseOf = async (options: FitOptions) => (await fit(data, options)).noise;
    expectClose(await noiseOf({ k: 3 }), 1 / 151, 1e-3);
    expectClose(await noiseOf({ init: given, noise: true }), 1 / 151, 1e-3);
    expectClose(await noiseOf({ init: given, noise: 'auto' }), 1 / 151, 1e-3);
    expect([await noiseOf({ init: given }), await noiseOf({ k: 3, noise: false })]).toEqual([0, 0]);
  });
});

describe('a bad option is refused by name', () => {
  const ones = rows.map(() => 1);
  const cyclic: Record<string, unknown> = {};
  for (const name of 'abcdefghijklmnop') cyclic[name] = cyclic;
  // prettier-ignore
  const bad: Record<string, unknown[]> = {
    k: [0, -1, 1.5, NaN, Infinity, '3', null, true, 3n, [], [2, 'x'], [[2]], {}],
    covariance: ['Full', 'XYZ', 'E', 3, [], ['full', 'auto'], null],
    criterion: ['BIC', 1, null],
    columns: ['0', [], ['z'], [2], [-1], [0.5], [0, 0], [null]],
    transform: ['log', true, ['log'], { z: 'log' }, { 0: 'cube' }, new Map([['0', 'log']])],
    seed: [-1, 0.5, '1', NaN, 2 ** 53],
    restarts: [0, 1.5, 'many', 10_001],
    init: [
      'kmeans', [], {}, { means: [] }, { means: [[1]] }, { means: [[1, NaN]] }, { means, weights: [1, 1] },
      { means, weights: [1, -1, 1] }, { means, weights: [0, 0, 0] }, { means: [[0, 0]], covariances: [[[1, 2], [2, 1]]] },
      { means: [[0, 0]], covariances: [[[1, 0], [0.5, 1]]] }, { labels: [0, 1] }, { labels: ones }, { labels: 'abc' },
    ],
    maxIterations: [-1, 0.5, '10', NaN],
    tolerance: [-1, NaN, Infinity, '0'],
    regularization: [-1, NaN, 'none', true],
    accelerate: ['aitken', 1, null],
    precision: ['float16', 32, cyclic],
    rowWeights: [1, null, [1, 2], ...[-1, NaN, Infinity, '1', null].map((x) => [x, ...ones.slice(1)]), ones.map(() => 0)],
    labels: ['a', [0], ...[-2, 0.5, 256, 'a'].map((x) => [x, ...ones.slice(1)])],
    fixed: [true, { means: 1 }, { means: [-1] }, { means: new Set([0]) }],
    prior: [1, 'yes', { mean: [1] }, { shrinkage: 0 }, { degreesOfFreedom: 1 }, { scale: [[1]] }, { concentration: 0.5 }, new Date(0)],
    noise: [0.1, 'yes', null],
    algorithm: ['lloyd', 1],
    family: ['poisson', null],
    workers: [-1, 1.5, '2', 65, null],
    signal: [true, {}, null, new AbortController()],
    onProgress: ['log', null],
  };

  test.each(Object.keys(bad))('%s', async (name) => {
    for (const value of bad[name])
      await expectRefusal(fit(rows, { [name]: value }), 'invalid-option', `\`${name}`);
    expect((await fit(rows, { k: 3, [name]: undefined })).k).toBe(3);
  });

  test.each([
    [{ n_components: 3 }, 'n_components'],
    [{ init: { means, sds: [] } }, 'init.sds'],
    [{ prior: { kappa: 1 } }, 'prior.kappa'],
    [{ fixed: { mean: true } }, 'fixed.mean'],
  ])('%j is unknown', (options, name) =>
    expectRefusal(fit(rows, options as FitOptions), 'unknown-option', name),
  );

  test.each([3, null, 'full', [[]]])('%j is no object of options', (options) =>
    expectRefusal(fit(rows, options as FitOptions), 'invalid-option', '`options`'),
  );
});
