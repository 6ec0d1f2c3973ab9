// The pieces that keep the user's work: the history, the clusters' names, and a saved model on another table.
import { mean, range } from 'd3-array';
import fc from 'fast-check';
import Papa from 'papaparse';
import { describe, expect, test, vi } from 'vitest';
import { followNames, matchClusters, namesOf } from '../../web/app/your-data/cluster-names.js';
import { matchNames } from '../../web/app/your-data/column-names.js';
import { asReadBy, selectColumns } from '../../web/app/your-data/model-input.js';
import { outcomeOf } from '../../web/app/your-data/outcome.js';
import { WorkHistory } from '../../web/app/your-data/work.js';
import { createMixture, fit } from '../../web/lib/index.js';
import { shoppers } from '../fixtures/tables/shoppers.js';
import { datasetOf } from './your-data-support.js';

const here = { workers: 0 };
const tableOf = (records) => datasetOf(Papa.unparse(records));
const fitted = (records, options = {}) =>
  fit(records, { k: 3, transform: { spend: 'log' }, ...here, ...options });

describe('the history', () => {
  const dataset = (rowCount = 1) => ({ numbers: { rowCount }, profiles: [{}], close: vi.fn() }) as never;
  const isClosed = ({ close }) => close.mock.calls.length > 0;

  test('goes back and forth as a list of steps does, and closes just the tables that it cannot reach', () => {
    const actions = fc.array(fc.constantFrom('open', 'refit', 'undo', 'redo'), { maxLength: 25 });
    const property = fc.property(actions, (sequence) => {
      const history = new WorkHistory();
      const tables = [dataset()];
      const [past, future] = [[], []];
      let present = { dataset: tables[0], crossColumn: -1 };
      history.push(present);
      sequence.forEach((action, step) => {
        if (action === 'undo' || action === 'redo') {
          const [from, to] = action === 'undo' ? [past, future] : [future, past];
          history[action]();
          if (from.length === 0) return;
          to.push(present);
          present = from.pop();
        } else {
          if (action === 'open') tables.push(dataset());
          past.push(present);
          future.length = 0;
          present = { dataset: action === 'open' ? tables.at(-1) : present.dataset, crossColumn: step };
          history.push(present);
        }
      });
      expect(history.present.dataset).toBe(present.dataset);
      expect(history.present.crossColumn).toBe(present.crossColumn);
      expect([history.canUndo, history.canRedo]).toEqual([past.length > 0, future.length > 0]);
      const reachable = [...past, present, ...future].map((step) => step.dataset);
      expect(tables.map(isClosed)).toEqual(tables.map((table) => !reachable.includes(table)));
    });
    fc.assert(property, { seed: 1 });
  });

  test('keeps the table before the present one, however large, and lets older ones go', () => {
    const history = new WorkHistory();
    const tables = [dataset(40e6), dataset(40e6), dataset(3)];
    for (const table of tables) history.push({ dataset: table });
    expect(tables.map(isClosed)).toEqual([true, false, false]);
    history.undo();
    expect(history.present.dataset).toBe(tables[1]);
  });
});

describe('names', () => {
  test.each([
    ['are renumbered', [0, 0, 1, 1, 2], [2, 2, 0, 0, 1], { 0: 2, 1: 0, 2: 1 }],
    ['split unevenly', [0, 0, 0, 1, 1], [0, 1, 1, 2, 2], { 0: 1, 1: 2 }],
    ['split in halves', [0, 0, 1, 1], [0, 1, 2, 2], { 1: 2 }],
    ['are swallowed', [0, 1, 1, 1], [0, 0, 0, 0], { 1: 0 }],
    ['become noise', [0, 0, 0, 1], [-1, -1, 0, 1], { 1: 1 }],
  ])('pair clusters that %s', (_, before, after, pairs) => {
    expect(Object.fromEntries(matchClusters(Int32Array.from(before), Int32Array.from(after)))).toEqual(pairs);
  });

  async function follow(records, options = {}) {
    const model = await fitted(shoppers());
    // Clusters are sorted by the first column, which is age.
    const given = ['young', 'middle', 'old'].map((name, cluster) => ({ name, model, cluster }));
    const naming = await followNames(given, await fitted(records, options), await tableOf(records), here);
    return { names: namesOf(naming), unplaced: naming.unplaced };
  }

  test('follow their clusters into a file with other rows, another order and a column fewer', async () => {
    const records = shoppers({ seed: 2, growth: 1.2 }).map(({ age, spend }) => ({ spend, Age: age }));
    expect(await follow(records)).toEqual({ names: ['young', 'old', 'middle'], unplaced: [] });
  });

  test('wait while their cluster is absent', async () => {
    const records = shoppers({ seed: 2 }).filter((_, row) => row % 3 !== 1);
    expect(await follow(records, { k: 2 })).toEqual({ names: ['young', 'old'], unplaced: ['middle'] });
  });

  test('do not pass to unrelated rows', async () => {
    const far = shoppers().map((record) => ({ ...record, age: record.age + 500 }));
    expect((await follow(far, { k: 1 })).names).toEqual(['']);
    const other = shoppers().map(({ age, spend, visits }) => ({ spend, height: age, weight: visits }));
    expect(await follow(other)).toEqual({ names: ['', '', ''], unplaced: [] });
  });
});

describe('a saved model', () => {
  async function outcomeUnder(model, records) {
    const dataset = await asReadBy(await tableOf(records), model);
    const work = { opened: { model }, names: [] } as never;
    return { dataset, ...(await outcomeOf(model, dataset, work, new AbortController().signal)) };
  }

  test('labels every row, and lists the cells that it cannot use', async () => {
    const records = shoppers({ seed: 2, count: 30 }).map(({ age, spend, visits }, row) => ({
      AGE: row % 4 === 1 ? 'unknown' : row === 2 ? 'NA' : age,
      spend: { 4: 0, 10: -3 }[row] ?? spend,
      visits,
    }));
    const { dataset, findings } = await outcomeUnder(await fitted(shoppers()), records);
    expect(findings.sizes).toEqual([10, 10, 10]);
    expect(dataset.oddCells).toEqual([
      {
        column: 'AGE',
        cause: 'text',
        count: 8,
        listed: range(2, 31, 4).map((row) => ({ row, cell: 'unknown' })),
      },
      {
        column: 'spend',
        cause: 'outOfRange',
        count: 2,
        listed: [
          { row: 5, cell: '0' },
          { row: 11, cell: '-3' },
        ],
      },
    ]);
    expect(dataset.profiles.map(({ missing }) => missing)).toEqual([9, 2, 0]);
    expect(dataset.numbers.notes).toEqual([]);
  });

  test('reads a mixed column with its own decimal mark, and refuses one with no number', async () => {
    const model = await createMixture({ columns: ['x'], means: [[0]], covariances: [[[1]]] }, here);
    const read = async (text) => selectColumns((await asReadBy(await datasetOf(text), model)).numbers, ['x']);
    const { columns } = await read('n\tx\n1\t1,5\n2\tlost\n3\tlost\n4\t2,25');
    expect([...columns[0].values]).toEqual([1.5, NaN, NaN, 2.25]);
    await expect(read('n,x\n1,a\n2,b')).rejects.toThrow('The model needs "x"');
  });

  test('gives the new table’s profiles and score beside its own', async () => {
    const model = await fitted(shoppers());
    const records = shoppers({ seed: 2, growth: 1.4 }).filter((_, row) => row % 3 !== 2);
    const { observed, profiles, findings } = await outcomeUnder(model, records);
    for (const cluster of [0, 1]) {
      const own = records.filter((_, row) => row % 2 === cluster);
      const expected = [mean(own, ({ age }) => age), Math.exp(mean(own, ({ spend }) => Math.log(spend)))];
      expect(observed.centres[cluster].slice(0, 2)).toEqual(
        expected.map((value) => expect.closeTo(value, 3)),
      );
      expect(profiles.centres[cluster][1]).toBeCloseTo(Math.exp(model.means[cluster][1]), 6);
    }
    expect(observed.centres[2]).toEqual([NaN, NaN, NaN]);
    expect(findings.logLikelihood / records.length).toBeLessThan(model.logLikelihood / model.rowCount);
  });

  test('does not take the intervals of the fit that it replaces', async () => {
    const dataset = await tableOf(shoppers());
    const own = { model: await fitted(shoppers(), { k: 2 }), intervals: {} };
    const intervalsOf = async (model, opened?) => {
      const work = { opened, fitted: own, names: [] } as never;
      return (await outcomeOf(model, dataset, work, new AbortController().signal)).intervals;
    };
    const saved = await fitted(shoppers());
    expect(await intervalsOf(saved, { model: saved })).toBeUndefined();
    expect(await intervalsOf(own.model)).toBe(own.intervals);
  });

  test('takes the column of its exact name, or else the first in another case that it does not name', () => {
    const columns = ['AGE', 'Age', 'X', 'x', 'Y'].map((name) => ({ name }));
    const found = matchNames(columns, ['age', 'x', 'y', 'Y', 'z']);
    expect(found.map((column) => column?.name)).toEqual(['AGE', 'x', undefined, 'Y', undefined]);
  });

  test('shows no shift in its own table, even where clusters overlap', async () => {
    const records = shoppers().map(({ visits }, row) => ({ x: visits + 4 * Math.sin(row) }));
    const model = await fit(records, { k: 2, covariance: 'V', tolerance: 1e-8, ...here });
    const { observed, profiles, findings } = await outcomeUnder(model, records);
    expect(findings.unsureCount).toBeGreaterThan(10);
    for (const part of ['lower', 'centres', 'upper'])
      expect(observed[part].flat()).toEqual(profiles[part].flat().map((value) => expect.closeTo(value, 2)));
    expect(findings.logLikelihood).toBeCloseTo(model.logLikelihood, 2);
  });
});
