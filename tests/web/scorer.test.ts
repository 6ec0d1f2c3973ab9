import { describe, expect, test } from 'vitest';
import {
  createMixture,
  fit,
  load,
  type Data,
  type FitOptions,
  type Mixture,
  type Row,
} from '../../web/lib/index.js';
import { families, tableOf } from './families-support.js';
import { blobs, expectClose, expectRefusal, mapCells, random, times, withHoles } from './support.js';

const { rows, truth } = blobs({ n: 240, d: 5, gap: 4 });
const probes = [
  ...withHoles(rows.slice(0, 60), 0.2),
  times(5, () => NaN),
  times(5, () => 1e4),
  times(5, () => 1e200),
];

async function expectSameAnswers(model: Mixture, data: readonly Row[]): Promise<void> {
  const { predict, predictProba, logDensity } = await model.scorer();
  expect(data.map(predict)).toEqual([...(await model.predict(data as Data))]);
  expect(data.map(predictProba)).toEqual((await model.predictProba(data as Data)).toArray());
  expect(data.map(logDensity)).toEqual([...(await model.logDensity(data as Data))]);
}

describe("it gives the model's own answers", () => {
  test.each<FitOptions>([
    { k: 1 },
    { covariance: 'full' },
    { covariance: 'diag' },
    { family: 't' },
    { noise: true },
    { transform: { 1: 'asinh' }, noise: true },
    { columns: [3, 1] },
  ])('with %j', async (options) => {
    await expectSameAnswers(await fit([...rows, times(5, () => 90)], { k: 3, ...options }), probes);
  });

  test('for text levels, unseen levels and members that are left out', async () => {
    const { uniform } = random(0);
    const records = rows.map(([size, weight], row) => ({
      colour: uniform() < 0.8 ? ['red', 'green', 'blue'][truth[row]] : 'grey',
      size,
      ripe: uniform() < 0.3 * truth[row],
      weight,
    }));
    const options = { k: 3, kinds: { colour: 'categorical', ripe: 'categorical' } } as const;
    const odd = [{ colour: 'pink', size: 1 }, { ripe: null }, { weight: 2, colour: '', other: 'x' }];
    await expectSameAnswers(await load(JSON.stringify(await fit(records, options))), [...records, ...odd]);

    const lists = records.map((record) => Object.values(record));
    await expectSameAnswers(await fit(lists, { k: 3, kinds: { 0: 'categorical', 2: 'categorical' } }), lists);
    const answers = lists.map(([colour, , ripe]) => [colour, ripe]);
    await expectSameAnswers(await fit(answers, { k: 2, kinds: 'categorical' }), [...answers, ['pink', null]]);
  });

  test.each(Object.entries(families))('for the family %s', async (name, { options }) => {
    const table = tableOf(name, 200).rows;
    const holed = table.map((row, index) => (index % 5 === 0 ? { ...row, a: null } : row));
    await expectSameAnswers(await fit(table, { ...options, k: 2 }), holed);
  });

  test('for every form of a row', async () => {
    const chosen = await fit(rows, { k: 3, columns: [3, 1] });
    await expectSameAnswers(
      chosen,
      rows.map((row) => new Float32Array([row[3], row[1]])),
    );
    const unnamed = await fit(
      rows.map(([a, b]) => [a, b]),
      { k: 3 },
    );
    await expectSameAnswers(
      unnamed,
      rows.map(([a, b]) => ({ name: 'x', a, b })),
    );
    const column = rows.map(([a]) => a);
    await expectSameAnswers(await fit(column, { k: 2 }), [...column, null]);
  });
});

test('its density is the closed form, and each answer is its own array', async () => {
  const scorer = await (await createMixture({ means: [[0], [2]], covariances: [[[1]], [[1]]] })).scorer();
  const first = scorer.predictProba([0]);
  scorer.predictProba([5]);
  expectClose(first, [1 / (1 + Math.exp(-2)), 1 / (1 + Math.exp(2))]);
  expectClose(scorer.logDensity([1]), -0.5 - Math.log(2 * Math.PI) / 2);
});

test('it goes on working after other scorers have made the memory grow', async () => {
  const scorer = await (await fit(rows, { k: 3 })).scorer();
  const before = rows.map(scorer.predictProba);
  const identity = times(200, (a) => times(200, (b) => Number(a === b)));
  const wide = await createMixture({ means: identity.slice(0, 8), covariances: times(8, () => identity) });
  for (const other of await Promise.all(times(4, () => wide.scorer())))
    expect(other.predict(identity[5])).toBe(5);
  expect(rows.map(scorer.predictProba)).toEqual(before);
});

test('it refuses a bad row, and then goes on', async () => {
  const records = mapCells(rows, Math.exp).map(([income, age]) => ({ income, age }));
  const model = await fit(records, { k: 2, transform: { income: 'log' } });
  const scorer = await model.scorer();
  const refusals: [Row, ...string[]][] = [
    [[1], '2 columns', 'has 1'],
    [[1, Infinity], "column 'age'", 'infinite'],
    [{ income: '3', age: 1 }, "column 'income'", 'not a number'],
    [{ income: -1, age: 1 }, "column 'income'", "'log'"],
    [{ wage: 1 }, "'income'"],
  ];
  for (const [row, ...words] of refusals) {
    for (const method of Object.values(scorer))
      await expectRefusal((async () => method(row))(), 'invalid-data', ...words);
  }
  expect(scorer.logDensity(records[0])).toBe((await model.logDensity(records))[0]);
  await expect(model.scorer({ signal: AbortSignal.abort('no') })).rejects.toBe('no');
});
