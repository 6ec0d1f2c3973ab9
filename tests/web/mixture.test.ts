// A fitted mixture's methods, and its saved form.
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import {
  createMixture,
  fit,
  load,
  MixwellError,
  principalAxes,
  project,
  type Estimates,
  type Mixture,
} from '../../web/lib/index.js';
import { expectation, logNormal, maximization, oneHot } from './naive.js';
import {
  blobs,
  expectClose,
  expectRefusal,
  expectRising,
  readFixture,
  sum,
  textbook,
  withHoles,
} from './support.js';

// prettier-ignore
const known = {
  weights: [0.3, 0.7],
  means: [[0, 0], [4, 3]],
  covariances: [[[1, 0.5], [0.5, 1]], [[2, -0.6], [-0.6, 0.5]]],
};
const pair = await createMixture(known);
const single = await createMixture({ means: [known.means[0]], covariances: [known.covariances[0]] });
const records = [...blobs().rows, [300, 30]].map(([x, y]) => ({ x, size: Math.exp(y / 5) }));
const noisy = await fit(records, { k: [2, 3], transform: { size: 'log' }, seed: 7 });

describe('methods', () => {
  test('a model cannot be changed', () => {
    expect(() => Object.assign(noisy, { k: 1 })).toThrow(TypeError);
    expect(() => (noisy.covariances[0][0][0] = 1)).toThrow(TypeError);
    (noisy.toJSON().means as number[][])[0][0] = 1e9;
    expect(noisy.toJSON().means).toEqual(noisy.means);
  });

  test('noise is label -1, and the last column of the responsibilities', async () => {
    const [labels, shares] = [await noisy.predict(records), await noisy.predictProba(records)];
    expect(labels).toEqual(
      Int32Array.from(shares.toArray(), (row) => ((row.indexOf(Math.max(...row)) + 1) % 4) - 1),
    );
    expect([labels.at(-1), shares.width, shares.length]).toEqual([-1, 4, 301]);
    expectClose(sum(noisy.weights) + noisy.noise, 1);
  });

  test('columns are found by name, or else by position', async () => {
    const expected = await noisy.logDensity(records);
    expect(await noisy.logDensity(records.map(({ x, size }) => ({ size, other: 1, x })))).toEqual(expected);
    expect(await noisy.logDensity(records.map(Object.values))).toEqual(expected);
  });

  test('names that are numbers, such as years, are not taken for positions', async () => {
    const model = await fit(
      records.map(({ x, size }) => ({ 2019: x, 2020: size })),
      { k: 1 },
    );
    await expectRefusal(model.predict([{ 2020: 1, 2021: 2 }]), 'invalid-data', "'2019'");
  });

  test('a column that is null in every record is missing', async () => {
    expect((await noisy.impute([{ x: 1, size: null }])).values).toEqual(
      (await noisy.impute([[1, null]])).values,
    );
  });

  test.each(['predict', 'predictProba', 'logDensity', 'outlierScore', 'impute'] as const)(
    '%s takes no rows and far rows, and refuses bad ones',
    async (method) => {
      expect(await noisy[method]([])).toHaveLength(0);
      const far = await noisy[method]([
        [1e300, 1e-300],
        [-1e200, NaN],
      ]);
      expect(('width' in far ? far.values : far).some(Number.isNaN)).toBe(false);
      await expectRefusal(noisy[method]([1, 2]), 'invalid-data', 'list of rows');
      await expectRefusal(noisy[method]([[1, 2, 3]]), 'invalid-data', '2 columns');
      await expectRefusal(noisy[method]([{ x: 1, y: 2 }]), 'invalid-data', "'size'");
      await expectRefusal(
        noisy[method]([
          [1, 1],
          [1, -1],
        ]),
        'invalid-data',
        "Row 1, column 'size'",
      );
      await expectRefusal(noisy[method]([[Infinity, 1]]), 'invalid-data', 'infinite');
      await expectRefusal(noisy[method](records, { k: 1 } as object), 'unknown-option', '`k`');
    },
  );

  test("outlierScore of one Gaussian is the chi-square distribution's", async () => {
    // Squared distances 0 and 16/3 in two columns; and 1.96 standard deviations in the one that is observed.
    const scores = await single.outlierScore([
      [0, 0],
      [2, 0],
      [null, 1.959964],
      [90, 0],
    ]);
    expectClose(scores, [0, 1 - Math.exp(-8 / 3), 0.95, 1], 0.003);
  });

  test("outlierScore is uniform on a mixture's own draws", async () => {
    const draws = (await pair.sample(20_000)).toArray();
    const scores = (await pair.outlierScore(withHoles(draws, 0.2))).sort();
    for (const share of [0.1, 0.5, 0.9, 0.99]) expectClose(scores[share * 20_000], share, 0.015);
  });

  test('sample draws from the parameters, and repeats with its seed', async () => {
    const draws = await pair.sample(50_000, { seed: 1 });
    expectClose(maximization(draws.toArray(), oneHot([...draws.labels])), known, 0.03);
    expect((await pair.sample(5, { seed: 1 })).values).toEqual(draws.values.slice(0, 10));
    expect((await pair.sample(5)).values).not.toEqual(draws.values.slice(0, 10));
    expect(await pair.sample(0)).toHaveLength(0);
  });

  test('sample is in the original units, with its noise', async () => {
    const draws = await noisy.sample(20_000);
    expect(draws.toArray().every(([, size]) => size > 0)).toBe(true);
    expectClose(draws.labels.filter((label) => label < 0).length / 20_000, noisy.noise, 0.002);
  });

  test.each([-1, 1.5, NaN, '5', undefined])('sample(%o) is refused', (count) =>
    expectRefusal(pair.sample(count as number), 'invalid-option', '`count`'),
  );

  test('condition on one Gaussian', async () => {
    const given = await single.condition([2, null]);
    expectClose(given, { weights: [1], means: [[1]], covariances: [[[0.75]]] });
    expect(given.columns).toEqual(['1']);
    await expectRefusal(single.condition([2, 1]), 'invalid-data', 'missing cell');
  });

  test('a conditional density is the joint over the marginal', async () => {
    const joint = await noisy.logDensity([
      [3, 2],
      [3, null],
    ]);
    expectClose(await (await noisy.condition({ x: 3 })).logDensity([2]), [joint[0] - joint[1]]);
  });

  test('impute gives conditional means, and keeps the other cells', async () => {
    const [low, high] = known.weights.map(
      (w, c) => w * Math.exp(logNormal([2, NaN], known.means[c], known.covariances[c])),
    );
    const filled = await pair.impute([
      [2, null],
      [null, null],
      [0.1, 0.2],
    ]);
    expectClose(filled.toArray(), [
      [2, (low * 1 + high * 3.6) / (low + high)],
      [2.8, 2.1],
      [0.1, 0.2],
    ]);
  });

  test('projecting a model is as projecting its rows', async () => {
    const { rows } = blobs({ d: 5 });
    const axes = await principalAxes(rows);
    const plane = { origin: axes.origin, axes: axes.axes.slice(0, 2) };
    const flat = maximization(
      (await project(rows, plane)).toArray(),
      rows.map(() => [1]),
    );
    expectClose(await (await fit(rows, { ...textbook, k: 1 })).project(plane), flat);
    expectClose([flat.means[0], flat.covariances[0][0][1]], [[0, 0], 0]);
    expectRising([...axes.explained].reverse());
  });
});

describe('bootstrap', () => {
  const flat = ({ weights, means, covariances }: Estimates) => [weights, means, covariances].flat(3);

  test('90% intervals cover known parameters at about that rate', async () => {
    const covered: boolean[] = [];
    for (let seed = 0; seed < 40; seed++) {
      const data = await pair.sample(400, { seed });
      const { lower, upper } = await (
        await fit(data, { init: known })
      ).bootstrap(data, { resamples: 100, level: 0.9, seed });
      covered.push(...flat(known).map((value, i) => flat(lower)[i] <= value && value <= flat(upper)[i]));
    }
    // About 440 distinct intervals: the rate's standard error is near 0.015.
    expectClose(sum(covered.map(Number)) / covered.length, 0.9, 0.05);
  });

  test("a mean's standard error is σ / √n, with weights counted in n", async () => {
    const data = (await single.sample(200)).toArray();
    const rowWeights = data.map(() => 4);
    const model = await fit(data, { k: 1, rowWeights });
    const { standardErrors } = await model.bootstrap(data, { rowWeights, resamples: 1000 });
    expectClose(standardErrors.means[0][0] / Math.sqrt(model.covariances[0][0][0] / 800), 1, 0.08);
  });

  test('it keeps the structure, the transform, noise and fixed parameters', async () => {
    const { lower, upper } = await noisy.bootstrap(records, { resamples: 50 });
    expect(flat(noisy).every((value, i) => flat(lower)[i] <= value && value <= flat(upper)[i])).toBe(true);
    const data = await pair.sample(200);
    const held = await load(
      JSON.stringify(await fit(data, { init: known, fixed: { means: [0] }, covariance: 'diag' })),
    );
    const { standardErrors } = await held.bootstrap(data, { resamples: 20 });
    expect([standardErrors.means[0], standardErrors.covariances[1][0][1]]).toEqual([[0, 0], 0]);
  });

  test('bad options are refused', async () => {
    await expectRefusal(noisy.bootstrap(records, { resamples: 1 }), 'invalid-option', '`resamples`');
    await expectRefusal(noisy.bootstrap(records, { level: 95 }), 'invalid-option', '`level`');
    await expectRefusal(noisy.bootstrap(records, { n: 5 } as object), 'unknown-option', '`n`');
  });
});

describe('the saved form', () => {
  const text = JSON.stringify(noisy);

  test('loads from an object or text, to the bit', async () => {
    expect(noisy.toJSON()).toMatchObject({ formatVersion: 2, seed: 7, options: { k: [2, 3], seed: 7 } });
    for (const saved of [text, `\uFEFF${text}\r\n`, noisy.toJSON(), noisy]) {
      const loaded = await load(saved);
      expect(loaded).toEqual(noisy);
      expect(JSON.stringify(loaded)).toBe(text);
      expect(await loaded.logDensity(records)).toEqual(await noisy.logDensity(records));
    }
  });

  test('derived models load too', async () => {
    for (const model of [pair, await noisy.condition({ x: 3 }), await noisy.condition({ x: 1e6 })])
      expect(JSON.stringify(await load(JSON.stringify(model)))).toBe(JSON.stringify(model));
  });

  test('holds nothing for each row', async () => {
    const labels = records.map((_, row) => row % 3);
    const { options } = (
      await fit(records, { labels, rowWeights: labels.map(() => 2), init: { labels } })
    ).toJSON();
    expect(options).toEqual({ init: { labels: true } });
  });

  test('a file of version 1 means what the format says', async () => {
    const saved = JSON.parse(readFixture('models/mixture-v1.json'));
    const { weights, means, covariances, noise, noiseBox } = saved;
    const { logDensities } = expectation([[3, Math.log(70)]], { weights, means, covariances });
    const density = (Math.exp(logDensities[0]) + noise * noiseBox.densities[0] * noiseBox.densities[1]) / 70;
    expectClose(await (await load(saved)).logDensity([{ waiting: 70, eruptions: 3 }]), [Math.log(density)]);
  });

  test('a later version is refused by name', () =>
    expectRefusal(load({ formatVersion: 4 }), 'unsupported-version', '`formatVersion` 4'));

  test.each([undefined, 3, '', '[]', 'null', {}])('%o is refused', (saved) =>
    expectRefusal(load(saved as string), 'invalid-model'),
  );

  test('text that is cut off is refused', () =>
    fc.assert(
      fc.asyncProperty(fc.nat(text.length - 1), (end) =>
        expectRefusal(load(text.slice(0, end)), 'invalid-model'),
      ),
      { seed: 1 },
    ));

  async function expectRefusedOrUsable(saved: string | object) {
    const model: Mixture | MixwellError = await load(saved).catch((error) => error);
    if (model instanceof MixwellError) {
      expect(model.code).toMatch(/invalid-model|unsupported-version/);
      return;
    }
    const rows = [[1, 2], [null, 3]]; // prettier-ignore
    expectClose((await model.predictProba(rows)).toArray().map(sum), [1, 1]);
    expect(await model.logDensity(rows)).not.toContain(NaN);
    expect((await model.sample(3)).values).not.toContain(NaN);
    expect((await load(JSON.stringify(model))).means).toEqual(model.means);
  }

  const brief = JSON.stringify({ ...noisy.toJSON(), candidates: noisy.candidates.slice(0, 1), trace: [0] });

  test('with a character changed, it is refused or usable', () =>
    fc.assert(
      fc.asyncProperty(fc.nat(brief.length - 1), fc.constantFrom(...'09-e.,[]"x'), (at, character) =>
        expectRefusedOrUsable(brief.slice(0, at) + character + brief.slice(at + 1)),
      ),
      { seed: 1, numRuns: 300, includeErrorInReport: true },
    ));

  test('with any member replaced, it is refused or usable', () => {
    const values = fc.oneof(
      fc.constantFrom(undefined, 0, -1, 1e308, 5e-324, NaN),
      fc.double(),
      fc.jsonValue({ maxDepth: 2 }),
    );
    let members = 0;
    JSON.parse(brief, () => members++);
    return fc.assert(
      fc.asyncProperty(fc.nat(members - 2), values, (place, value) =>
        expectRefusedOrUsable(JSON.parse(brief, (_, member) => (place-- === 0 ? value : member))),
      ),
      { seed: 1, numRuns: 500, includeErrorInReport: true },
    );
  });
});
