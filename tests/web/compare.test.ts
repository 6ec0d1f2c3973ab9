// What a paper reports of a choice of k: the criteria, the entropy, the starts and the likelihood ratio test.
import { group } from 'd3-array';
import { autoType, csvParse } from 'd3-dsv';
import { describe, expect, test } from 'vitest';
import { compare, fit, fitStream, load, start, type Mixture } from '../../web/lib/index.js';
import {
  blobs,
  expectClose,
  expectRefusal,
  random,
  readFixture,
  readRows,
  reference,
  sum,
  times,
  withHoles,
} from './support.js';

const cases = Object.fromEntries(reference('families').map((entry) => [entry.name, entry]));
const recordsOf = ({ data }) => csvParse(readFixture(`data/${data}`), autoType);
const optionsOf = ({ kinds, covariance }) => ({ kinds, covariance, columns: Object.keys(kinds) });
const faithful = readRows('data/faithful.csv');

/** Yes or no to five questions, from classes that say yes with these probabilities. */
function answers(n: number, classes: number[], seed: number) {
  const { uniform } = random(seed);
  return times(n, (row) => times(5, () => Number(uniform() < classes[row % classes.length])));
}

describe('relativeEntropy', () => {
  async function naive(model: Mixture, rows: number[][], weights = rows.map(() => 1)) {
    const entropies = (await model.predictProba(rows))
      .toArray()
      .map((shares, row) => -weights[row] * sum(shares.map((r) => (r > 0 ? r * Math.log(r) : 0))));
    return 1 - sum(entropies) / (sum(weights) * Math.log(model.k));
  }

  test.each(['carcinoma-3', 'gss82-3', 'cheating-2', 'house-votes-2', 'penguins-full-3'])(
    'is the known one for %s',
    async (name) => {
      const known = cases[name];
      const model = await fit(recordsOf(known), { ...optionsOf(known), k: known.k, tolerance: 1e-6 });
      expectClose(model.relativeEntropy, known.relativeEntropy, 1e-3);
    },
  );

  const { rows } = blobs({ n: 333, gap: 2.5 });
  const weights = rows.map((_, row) => row % 4);
  test.each<[string, object, number[][]?]>([
    ['a plain fit', {}],
    ['missing cells', {}, withHoles(rows, 0.2)],
    ['frequencies', { rowWeights: weights }],
    ['relative weights', { sampleWeights: weights }],
    ['Student-t components', { family: 't' }],
    ['noise', { noise: true }, [...rows, [40, -30], [-25, 33]]],
    ['hard EM', { algorithm: 'hard' }],
    ['variational Bayes', { algorithm: 'variational' }],
    ['several shards', { workers: 2, tolerance: 5 }, blobs({ n: 40_000, gap: 3 }).rows],
  ])('is that of the responsibilities with %s', async (_, options, data = rows) => {
    const model = await fit(data, { k: 3, ...options });
    const given = Object.keys(options)[0]?.endsWith('Weights') ? weights : undefined;
    expectClose(model.relativeEntropy, await naive(model, data, given), 1e-5);
  });

  test('is 1 for one component, and a stream and a stepped run have it', async () => {
    expect((await fit(rows, { k: 1 })).relativeEntropy).toBe(1);
    const run = await start(rows, { k: 2 });
    for (const model of [await fitStream([rows], { k: 2 }), await run.finish()])
      expectClose(model.relativeEntropy, await naive(model, rows), 1e-5);
    run.dispose();
  });

  test('is saved with sabic and starts, and a model without them still opens', async () => {
    const model = await fit(rows, { k: 2, starts: 3 });
    const { relativeEntropy, sabic, starts, ...earlier } = model.toJSON();
    expectClose(sabic, -2 * model.logLikelihood + model.parameterCount * Math.log(335 / 24));
    expect(await load(JSON.stringify(model))).toMatchObject({ relativeEntropy, sabic, starts });
    expect(await load(earlier)).not.toHaveProperty('relativeEntropy');
    await expectRefusal(load({ ...earlier, relativeEntropy: 2 }), 'invalid-model', 'relativeEntropy');
    await expectRefusal(load({ ...earlier, starts: { count: 1, reachedBest: 2 } }), 'invalid-model');
  });
});

describe('starts', () => {
  test('all reach a maximum that is the only one, and some miss one of several', async () => {
    expect((await fit(faithful, { k: 2, starts: 12 })).starts).toEqual({ count: 12, reachedBest: 12 });
    const { starts } = await fit(readRows('data/galaxies.csv'), { k: 5, starts: 40, noise: false });
    expect(starts.reachedBest).toBeLessThan(40);
  });

  test('replace a poorer maximum, and never a better one', async () => {
    const known = cases['house-votes-2'];
    const gains = [];
    for (let seed = 0; seed < 4; seed++) {
      const options = { ...optionsOf(known), k: 5, restarts: 1, seed };
      const [one, many] = await Promise.all(
        [0, 30].map((starts) => fit(recordsOf(known), { ...options, starts })),
      );
      expect(one).not.toHaveProperty('starts');
      gains.push(many.logLikelihood - one.logLikelihood);
    }
    expect(Math.min(...gains)).toBeGreaterThanOrEqual(0);
    expect(Math.max(...gains)).toBeGreaterThan(0.5);
  });

  test('give the same model on any number of workers, also past the sample', async () => {
    const { rows } = blobs({ n: 30_000, d: 4, gap: 5 });
    const [one, three] = await Promise.all([1, 3].map((workers) => fit(rows, { k: 3, starts: 6, workers })));
    expect(three.toJSON()).toEqual(one.toJSON());
    expect(one.starts.reachedBest).toBeGreaterThan(3);
  });

  test('are refused where there is one run', async () => {
    await expectRefusal(fit(faithful, { starts: -1 }), 'invalid-option', 'starts');
    await expectRefusal(start(faithful, { k: 2, starts: 2 }), 'incompatible-options', 'starts');
    await expectRefusal(fit(faithful, { init: { means: [[2, 50]] }, starts: 2 }), 'incompatible-options');
    await expectRefusal(fitStream([faithful], { starts: 2 } as object), 'incompatible-options');
  });
});

describe('compare', () => {
  function expectNeverLower(table: { logLikelihood: number }[]) {
    for (let row = 1; row < table.length; row++)
      expect(table[row].logLikelihood, `row ${row}`).toBeGreaterThan(table[row - 1].logLikelihood - 1e-8);
  }

  test.each(['carcinoma-3', 'gss82-3', 'cheating-2', 'house-votes-2'])(
    'reaches the known maximum at each k for %s',
    async (name) => {
      const known = cases[name];
      const table = await compare(recordsOf(known), { ...optionsOf(known), k: times(7, (k) => k + 1) });
      for (const [at, { k, logLikelihood }] of known.bicByK.entries()) {
        expect(table[at].k).toBe(k);
        expect(table[at].logLikelihood, `k = ${k}`).toBeGreaterThan(logLikelihood - 0.02);
        expect(table[at].model.converged).toBe(true);
      }
      expectNeverLower(table);
    },
    60_000,
  );

  test("gives each model's own figures, in the order of k", async () => {
    const fractions = [];
    const table = await compare(faithful, {
      k: [3, 1, 2],
      onProgress: ({ fraction }) => fractions.push(fraction),
    });
    expect(table.map(({ k }) => k)).toEqual([1, 2, 3]);
    for (const { model, smallestShare, ...figures } of table) {
      expect(Object.keys(figures).join(' ')).toBe(
        'k logLikelihood parameterCount aic bic sabic icl relativeEntropy',
      );
      expect(model).toMatchObject(figures);
      expect(smallestShare).toBe(Math.min(...model.weights));
    }
    expect(fractions).toEqual([...fractions].sort((a, b) => a - b));
    expect(fractions.at(-1)).toBe(1);
    expect((await load(JSON.parse(JSON.stringify(table))[1].model)).bic).toBe(table[1].bic);
  });

  test.each([0, 1, 2, 3])('never loses likelihood to a further component, with seed %i', async (seed) => {
    const rows = withHoles(blobs({ n: 24 + 6 * seed, k: 2, seed }).rows, 0.05 * seed);
    const covariance = (['full', 'tied', 'diag', 'EII'] as const)[seed];
    expectNeverLower(await compare(rows, { k: [1, 2, 3, 4, 6], covariance, restarts: 1, starts: 0, seed }));
  });

  test('refuses what it cannot compare', async () => {
    for (const k of [[], [0], 'auto', [1.5]])
      await expectRefusal(compare(faithful, { k } as object), 'invalid-option');
    await expectRefusal(compare(faithful, { k: [1, 300] }), 'limit-exceeded');
    await expectRefusal(compare(faithful, { resamples: 0 }), 'invalid-option', '`resamples`');
    await expectRefusal(compare(faithful, { resample: 9 } as object), 'unknown-option');
    await expectRefusal(compare(faithful, { algorithm: 'variational' }), 'incompatible-options');
    const rowWeights = faithful.map(() => 1e9);
    await expectRefusal(compare(faithful, { rowWeights, resamples: 9 }), 'limit-exceeded', 'resamples');
  });

  test('gives every row at its time limit, but no test that is unfinished', async () => {
    const table = await compare(faithful, { k: [1, 2, 3], resamples: 100_000, timeLimit: 0 });
    expect(table.map(({ model, pValue }) => [model.stopReason, pValue])).toEqual(
      times(3, () => ['time-limit', undefined]),
    );
    expect((await load(JSON.stringify(table[2].model))).k).toBe(3);
    expectNeverLower(table);
  });

  test('stops when it is aborted', async () => {
    const controller = new AbortController();
    const onProgress = ({ fraction }) => fraction > 0.1 && controller.abort();
    const table = compare(faithful, { k: [2], resamples: 100_000, signal: controller.signal, onProgress });
    await expect(table).rejects.toHaveProperty('name', 'AbortError');
  });
});

describe('the likelihood ratio test', () => {
  const pValues = async (...call: Parameters<typeof compare>) =>
    (await compare(...call)).map(({ pValue }) => pValue);

  test('is the same on any number of workers, and whichever other k are listed', async () => {
    const rows = withHoles(blobs({ n: 120, k: 2, gap: 6 }).rows, 0.1);
    const options = { k: [1, 2, 3], covariance: 'tied', resamples: 19 } as const;
    const found = await pValues(rows, { ...options, workers: 0 });
    expect(found.slice(0, 2)).toEqual([undefined, 1 / 20]);
    expect(found[2]).toBeGreaterThan(0.05);
    expect(await pValues(rows, { ...options, workers: 3 })).toEqual(found);
    expect(await pValues(rows, { ...options, k: 3 })).toEqual(found.slice(2));
  });

  test('takes a frequency for that many rows', async () => {
    const rows = answers(200, [0.4], 3).sort();
    const patterns = [...group(rows, String).values()];
    const options = { k: 2, kinds: 'categorical', resamples: 39 } as const;
    const rowWeights = patterns.map((copies) => copies.length);
    const distinct = patterns.map(([row]) => row);
    expect(await pValues(distinct, { ...options, rowWeights })).toEqual(await pValues(rows, options));
  });

  test('keeps the missing cells', async () => {
    // Rows that each have one answer cannot show classes, so no draw gains anything and all are ties.
    const rows = answers(100, [0.2, 0.8], 0).map((row, at) =>
      row.map((cell, c) => (c === at % 5 ? cell : null)),
    );
    expect(await pValues(rows, { k: 2, kinds: 'categorical', resamples: 9 })).toEqual([1]);
  });

  test('takes transforms, relative weights and known labels', async () => {
    const { rows, truth } = blobs({ n: 90, k: 2, d: 1 });
    const amounts = rows.map(([cell]) => Math.exp(cell));
    const options = { k: 2, transform: { 0: 'log' }, resamples: 9 } as const;
    expect(await pValues(amounts, { ...options, sampleWeights: truth.map((j) => 1e6 * (1 + j)) })).toEqual([
      0.1,
    ]);
    const labels = truth.map((j, row) => (row < 10 ? j : null));
    expect(await pValues(amounts, { ...options, k: [2, 3], labels })).toEqual([
      undefined,
      expect.any(Number),
    ]);
  });

  test('has even p-values under the null, and small ones where there are classes', async () => {
    const over = async (count: number, classes: number[]) => {
      const found = [];
      for (let seed = 0; seed < count; seed++)
        found.push(
          ...(await pValues(answers(150, classes, seed), { k: 2, kinds: 'categorical', resamples: 9, seed })),
        );
      return found;
    };
    // Under the null each of 0.1 to 1 is as likely, so the mean of 40 is 0.55 ± 0.045.
    const even = await over(40, [0.4]);
    expect(Math.abs(sum(even) / 40 - 0.55)).toBeLessThan(0.14);
    expect(even.filter((p) => p <= 0.1).length).toBeLessThanOrEqual(10);
    expect(await over(5, [0.25, 0.75])).toEqual(times(5, () => 0.1));
  }, 120_000);
});
