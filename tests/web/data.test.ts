// Each form of data that `fit` takes, and how bad data is refused.
import { describe, expect, test } from 'vitest';
import { fit, toMatrix, type Data } from '../../web/lib/index.js';
import { readTable } from '../../web/lib/table/index.js';
import { blobs, expectClose, expectRefusal, sum } from './support.js';

const { rows } = blobs({ n: 150, seed: 3 });
const records = rows.map(([x, y], index) => ({ name: `row ${index}`, x, y }));
const column = rows.map(([x]) => x);

describe('data', () => {
  const two = { k: 2, precision: 'float64' } as const;

  test('every form gives the same model, and is left as it was', async () => {
    const values = new Float64Array(rows.flat());
    const forms: Data[] = [
      rows.map((row) => new Float64Array(row)),
      records,
      { values, width: 2 },
      { values: rows.flat(), width: 2 },
      await toMatrix(rows),
      await readTable(`name,x,y\n${records.map((record) => Object.values(record).join()).join('\n')}`),
    ];
    const expected = await fit(rows, two);
    for (const form of forms) {
      const before = JSON.stringify(form);
      expect((await fit(form, two)).covariances).toEqual(expected.covariances);
      expect(JSON.stringify(form)).toBe(before);
    }
  });

  test('a large typed array is neither changed nor detached', async () => {
    const values = Float64Array.from(blobs({ n: 5000, d: 1 }).rows.flat());
    const [before, rowWeights] = [values.slice(), new Float64Array(5000).fill(1)];
    await (await fit(values, { k: 3, rowWeights, transform: { 0: 'asinh' } })).predict(values);
    expect(values).toEqual(before);
    expect(sum(rowWeights)).toBe(5000);
  });

  test.each([Float32Array, Int16Array, Uint8ClampedArray])('one column, as %o', async (Kind) => {
    const typed = Kind.from(column);
    expect((await fit(typed, two)).means).toEqual((await fit([...typed], two)).means);
  });

  test('NaN, null, undefined and an absent member are all missing', async () => {
    const expected = await fit([[NaN, 1], ...rows], two);
    for (const data of [
      [[null, 1], ...rows],
      [[undefined, 1], ...rows],
      [{ y: 1 }, ...records],
    ]) {
      const columns = Array.isArray(data[0]) ? undefined : ['x', 'y'];
      expect((await fit(data, { ...two, columns })).means).toEqual(expected.means);
    }
  });

  test('a row with no cells is labelled by the weights', async () => {
    const model = await fit([[null, null], ...rows], two);
    expectClose((await model.predictProba([[null, null]])).row(0), model.weights);
  });

  test.each<[unknown, string]>([
    [undefined, 'must be a list'],
    ['1,2,3', 'must be a list'],
    [new Set([1, 2]), 'must be a list'],
    [[], 'no rows'],
    [[[], []], 'no column of numbers'],
    [[{ a: '1' }], 'no column of numbers'],
    [[[1, 2], [3]], 'row 1'],
    [
      [
        [1, 2],
        [3, 4, 5],
      ],
      'ragged',
    ],
    [[[1, 2], null], 'row 1'],
    [[{ a: 1 }, 2], 'Row 1'],
    [[1, 2, Infinity], "Row 2, column '0' is infinite"],
    [
      [
        { a: 1, b: 2 },
        { a: 1, b: -Infinity },
      ],
      "Row 1, column 'b' is infinite",
    ],
    [[{ a: 1 }, { a: 'n/a' }], "Row 1, column 'a' is 'n/a'"],
    [[1, true], 'is true'],
    [new BigInt64Array(3), 'BigInt'],
    [
      [
        [1, NaN],
        [2, null],
      ],
      "Column '1' has no values",
    ],
    [{ values: [1, 2, 3], width: 2 }, '`width` 2'],
    [{ values: [1, 2], width: 0 }, '`width`'],
    [{ values: [1, 2] }, '`width`'],
    [{ rowCount: 3, columns: [{ name: 'a', kind: 'number', values: [1] }] }, 'Column 0'],
  ])('%o is refused', (data, words) => expectRefusal(fit(data as Data), 'invalid-data', words));
});
