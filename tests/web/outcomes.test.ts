// Standard errors of categorical parameters, and an outcome's means by the BCH method.
import { describe, expect, test } from 'vitest';
import { createMixture, fit, load } from '../../web/lib/index.js';
import { expectClose, expectRefusal, random, sum, times } from './support.js';

describe('the bootstrap of a categorical column', () => {
  const { uniform, normal } = random(1);
  const records = times(600, (row) => ({
    x: 30 * (row % 2) + normal(),
    answer: uniform() < (row % 2 ? 0.7 : 0.2) ? 'yes' : 'no',
    grade: 1 + Math.floor(3 * uniform()),
  }));
  const labels = records.map((_, row) => row % 2);
  const weights = records.map((_, row) => 1 + (row % 3));
  const kinds = { answer: 'categorical', grade: 'categorical' } as const;

  test.each<[string, object, string[]?]>([
    ['separated classes', {}],
    ['known labels', { labels }, ['answer', 'grade']],
    ['labels and frequencies', { labels, rowWeights: weights }, ['answer', 'grade']],
    ['relative weights', { sampleWeights: weights }],
  ])('has the binomial standard errors with %s, once loaded', async (_, known, columns) => {
    const model = await load(JSON.stringify(await fit(records, { k: 2, kinds, columns, ...known })));
    const { standardErrors, lower, upper } = await model.bootstrap(records, { resamples: 600, ...known });
    // Each class has 100 rows of each of the weights 1, 2 and 3.
    const n = 'rowWeights' in known ? 600 : 'sampleWeights' in known ? 600 ** 2 / 1400 : 300;
    for (const [name, { levels, probabilities }] of Object.entries(model.distributions)) {
      expect(standardErrors.distributions[name]).toMatchObject({ kind: 'categorical', levels });
      const [errors, lows, highs] = [standardErrors, lower, upper].map((part) =>
        part.distributions[name].probabilities.flat(),
      );
      for (const [at, p] of probabilities.flat().entries()) {
        const error = Math.sqrt((p * (1 - p)) / n);
        expectClose(errors[at] / error, 1, 0.12);
        expectClose([(p - lows[at]) / error / 1.96, (highs[at] - p) / error / 1.96], [1, 1], 0.25);
      }
    }
  });
});

describe('outcomeMeans', () => {
  /** Two classes that overlap in x. In the second, y is `gap` higher, and passing is likelier. */
  function study(n: number, seed: number, gap = 1) {
    const { uniform, normal } = random(seed);
    return times(n, () => {
      const j = Number(uniform() < 0.4);
      return { x: 2 * j + normal(), y: 5 + gap * j + normal(), passed: uniform() < 0.3 + 0.4 * gap * j };
    });
  }
  const known = { columns: ['x'], weights: [0.6, 0.4], means: [[0], [2]], covariances: [[[1]], [[1]]] };
  const mean = (numbers: number[]) => sum(numbers) / numbers.length;

  test('equals the weighted means and their sandwich, row by row', async () => {
    const model = await createMixture(known);
    const records = study(200, 0).map((record, row) => ({ ...record, y: row % 7 ? record.y : null }));
    const w = records.map((_, row) => 1 + (row % 3));
    const shares = (await model.predictProba(records)).toArray();
    const assigned = await model.predict(records);
    const [[a, b], [c, d]] = times(2, (t) =>
      times(2, (s) => sum(shares.map((r, i) => w[i] * r[t] * Number(assigned[i] === s)))).map(
        (part, _, parts) => part / sum(parts),
      ),
    );
    const inverse = [d, -b, -c, a].map((cell) => cell / (a * d - b * c));
    const seen = [...records.keys()].filter((i) => records[i].y !== null);
    const u = (i: number, t: number) => inverse[2 * assigned[i] + t];
    const sizes = times(2, (t) => sum(seen.map((i) => w[i] * u(i, t))));
    const means = times(2, (t) => sum(seen.map((i) => w[i] * u(i, t) * records[i].y)) / sizes[t]);
    const pull = (i: number, t: number) => (u(i, t) * (records[i].y - means[t])) / sizes[t];

    for (const [option, power] of [
      ['rowWeights', 1],
      ['sampleWeights', 2],
    ] as const) {
      const variance = (of: (i: number) => number) => sum(seen.map((i) => w[i] ** power * of(i) ** 2));
      expectClose(await model.outcomeMeans(records, 'y', { [option]: w }), {
        means,
        standardErrors: times(2, (t) => Math.sqrt(variance((i) => pull(i, t)))),
        rowCount: sum(seen.map((i) => w[i] ** (2 - power))),
        wald: {
          statistic: (means[1] - means[0]) ** 2 / variance((i) => pull(i, 1) - pull(i, 0)),
          degreesOfFreedom: 1,
        },
      });
    }
  });

  test('removes the bias of assigning each row to its likeliest class', async () => {
    const [corrected, modal, passing] = [[], [], []];
    for (let seed = 0; seed < 20; seed++) {
      const records = study(3000, seed);
      const model = await fit(records, { k: 2, columns: ['x'], covariance: 'tied', noise: false });
      const labels = await model.predict(records);
      const [first, second] = times(2, (j) =>
        mean(records.filter((_, i) => labels[i] === j).map(({ y }) => y)),
      );
      modal.push(second - first);
      const found = await model.outcomeMeans(records, 'y');
      if (found.kind === 'numeric') corrected.push(found.means[1] - found.means[0]);
      const levels = await model.outcomeMeans(records, 'passed');
      if (levels.kind === 'categorical') passing.push(levels.shares[1][levels.levels.indexOf(true)]);
    }
    expect(mean(modal)).toBeLessThan(0.75);
    expectClose([mean(corrected), mean(passing)], [1, 0.7], 0.04);
  });

  test('rejects about 5% of outcomes that are unrelated', async () => {
    const model = await createMixture(known);
    const pValues = [];
    for (let seed = 0; seed < 200; seed++) {
      const records = study(400, seed, 0).map((record) => ({
        ...record,
        band: Math.floor(9 * record.y) % 3,
      }));
      pValues.push((await model.outcomeMeans(records, 'y')).wald.pValue);
      const { wald } = await model.outcomeMeans(records, 'band', { kind: 'categorical' });
      expect(wald.degreesOfFreedom).toBe(2);
      pValues.push(wald.pValue);
    }
    expectClose(pValues.filter((p) => p < 0.05).length / 400, 0.05, 0.035);
    expectClose(mean(pValues), 0.5, 0.06);
  });

  test('gives plain means of separated classes, leaves noise out, and tests each pair', async () => {
    const { normal } = random(2);
    const rows = times(300, (row) => [
      50 * (row % 3) + normal(),
      normal(),
      1e9 + Number(row % 3 === 2) + normal(),
    ]);
    const all = [...rows, [25, 400, 1e9 + 99], [-300, -90, 1e9 + 99], [75, -350, 1e9 + 99]];
    const model = await fit(all, { k: 3, columns: [0, 1], noise: true });
    const found = await model.outcomeMeans(all, 2);
    const plain = times(3, (j) => mean(rows.filter((_, row) => row % 3 === j).map(([, , y]) => y)));
    if (found.kind !== 'numeric') expect.fail();
    expectClose(
      found.means.map((own, j) => own - plain[j]),
      [0, 0, 0],
      0.005,
    );
    expectClose(found.standardErrors, [0.1, 0.1, 0.1], 0.03);
    expect(found.pairs.map(({ components, pValue }) => [...components, pValue < 1e-3])).toEqual([
      [0, 1, false],
      [0, 2, true],
      [1, 2, true],
    ]);
  });

  test('takes an outcome that is constant, or that the classes determine', async () => {
    const model = await createMixture({ ...known, means: [[0], [100]] });
    const records = times(40, (row) => ({ x: 100 * (row % 2), same: 3, side: row % 2 ? 'right' : 'left' }));
    expectClose(await model.outcomeMeans(records, 'same'), { means: [3, 3], wald: { pValue: 1 } });
    const sides = await model.outcomeMeans(records, 'side');
    expect(sides).toMatchObject({ levels: ['left', 'right'], wald: { pValue: 0 } });
  });

  test('names what is wrong', async () => {
    const model = await createMixture(known);
    const records = study(200, 0);
    const withY = (y: (row: number) => unknown) => records.map((record, row) => ({ ...record, y: y(row) }));
    await expectRefusal(model.outcomeMeans(records, 'x'), 'invalid-option', "'x'");
    await expect(model.outcomeMeans(records, 'z')).rejects.toThrow("'z'");
    await expectRefusal(
      model.outcomeMeans(
        withY(() => NaN),
        'y',
      ),
      'invalid-data',
      'no values',
    );
    await expectRefusal(
      model.outcomeMeans(
        withY((row) => 1 / (row - 7)),
        'y',
      ),
      'invalid-data',
      'Row 7',
    );
    await expectRefusal(
      model.outcomeMeans(
        withY((row) => `id ${row}`),
        'y',
      ),
      'limit-exceeded',
      'levels',
    );
    const low = records.filter(({ x }) => x < 0);
    await expectRefusal(model.outcomeMeans(low, 'y'), 'invalid-data', 'Component 1');
  });
});
