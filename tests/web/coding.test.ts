// Which columns `kinds` sends to the core, and how categorical cells become codes and back.
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { core } from '../../web/engine/core.js';
import { chooseByKinds } from '../../web/lib/data/by-kinds.js';
import { matchByKinds } from '../../web/lib/data/coded.js';
import type { Features } from '../../web/lib/data/features.js';
import { levelLists } from '../../web/lib/data/levels.js';
import { CodedRows, rowsLike } from '../../web/lib/data/rows.js';
import { StreamColumns } from '../../web/lib/data/stream-columns.js';
import { readTable } from '../../web/lib/table/index.js';
import { expectRefusal, times } from './support.js';

const cellsIn = (features: Features) => [...features.read(0, features.length)];

async function sent(data: unknown, kinds: unknown, columns?: (string | number)[]) {
  const features = await chooseByKinds(core, data, { kinds, columns });
  const lists = Object.entries(features.levels ?? {}).map(([name, levels]) => [name, [...levels]]);
  return { names: features.names, levels: Object.fromEntries(lists), values: cellsIn(features) };
}

const people = [
  { sex: 'm', age: 30, name: 'Ann', visits: 10, smokes: true },
  { sex: 'f', age: null, name: 'Bo', visits: 9, smokes: false },
  { sex: '', age: 50, name: 'Cy', visits: 10 },
];

describe('a fit', () => {
  test('uses the named columns, after the numeric ones', async () => {
    const kinds = { smokes: 'categorical', sex: { kind: 'categorical' }, visits: 'categorical' };
    expect(await sent(people, kinds)).toEqual({
      names: ['age', 'sex', 'visits', 'smokes'],
      levels: { sex: ['f', 'm'], visits: [9, 10], smokes: [false, true] },
      values: [30, 1, 1, 1, NaN, 0, 0, 0, 50, NaN, 1, NaN],
    });
  });

  test('sends a kind that it does not know as numbers, after the numeric columns', async () => {
    expect(await sent([[1, 2]], { 0: 'poisson' })).toEqual({ names: ['1', '0'], levels: {}, values: [2, 1] });
  });

  test('with `columns` uses just those, in their order', async () => {
    const kinds = { sex: 'categorical', smokes: 'categorical' };
    expect((await sent(people, kinds, ['sex', 'visits', 'age'])).names).toEqual(['visits', 'age', 'sex']);
  });

  test("with one kind uses every column but a table's index, unless the kind is numeric", async () => {
    const table = await readTable(',colour,size\n0,red,2\n1,,1\n2,blue,2\n');
    expect(await sent(table, 'categorical')).toEqual({
      names: ['colour', 'size'],
      levels: { colour: ['blue', 'red'], size: [1, 2] },
      values: [1, 1, NaN, 0, 0, 1],
    });
    expect((await sent(table, 'numeric')).names).toEqual(['size']);
  });

  test('takes { kind } for all columns, unless one is named kind', async () => {
    const kinds = { kind: 'categorical' };
    expect((await sent([{ a: 'x', b: 'y' }], kinds)).names).toEqual(['a', 'b']);
    expect((await sent([{ a: 'x', kind: 'y' }], kinds)).names).toEqual(['kind']);
  });

  const symbols = [null, 'b', 'B', undefined, 'a', NaN, '', 'b'];
  test.each([
    ['a flat list', symbols],
    ['rows', symbols.map((symbol) => [symbol])],
    ['records', symbols.map((symbol) => ({ 0: symbol }))],
    ['values', { values: symbols, width: 1 }],
  ])('codes %s by code unit', async (_, data) => {
    expect(await sent(data, 'categorical')).toEqual({
      names: ['0'],
      levels: { 0: ['B', 'a', 'b'] },
      values: [NaN, 2, 0, NaN, 1, NaN, NaN, 2],
    });
  });

  test('gives each cell the index of its level, whatever the order of the rows', () =>
    fc.assert(
      fc.asyncProperty(
        fc.array(fc.oneof(fc.boolean(), fc.integer(), fc.string({ minLength: 1 })), { minLength: 1 }),
        async (cells) => {
          const { levels, values } = await sent(cells, 'categorical');
          expect(values.map((code) => levels[0][code])).toEqual(cells);
          expect((await sent([...cells].reverse(), 'categorical')).levels).toEqual(levels);
        },
      ),
      { seed: 1 },
    ));

  test('finds a level in a later chunk, and reads from any row', async () => {
    const features = await chooseByKinds(core, [...times(70_000, () => 'z'), 'a'], { kinds: 'categorical' });
    expect([...features.read(69_999, 2)]).toEqual([1, 0]);
  });

  test('keeps given levels in their order, and refuses others', async () => {
    const kinds = { kind: 'categorical', levels: ['low', 'mid', 'high'] };
    expect(await sent(['high', 'low'], kinds)).toMatchObject({ levels: { 0: kinds.levels }, values: [2, 0] });
    await expectRefusal(sent(['low', 'top'], kinds), 'invalid-data', 'Row 1', "'top'");
    await expectRefusal(sent(['a'], { ...kinds, levels: ['a', 'a'] }), 'invalid-option', 'kinds.0.levels');
  });

  test('refuses over 1,000 levels, without reading on', async () => {
    const ids = times(1001, (row) => ({ id: `${row}` }));
    expect((await sent(ids.slice(1), 'categorical')).levels.id).toHaveLength(1000);
    const refused = sent([...ids, { id: {} }], 'categorical');
    await expect(refused).rejects.toMatchObject({ column: 'id', limit: 1000 });
    await expectRefusal(refused, 'limit-exceeded', "'id'", '`columns`');
  });

  test('refuses what is no level, no kind or no column', async () => {
    for (const cell of [new Date(0), Infinity])
      await expectRefusal(
        sent([{ a: 'x' }, { a: cell }], 'categorical'),
        'invalid-data',
        "Row 1, column 'a'",
      );
    await expectRefusal(sent([['x'], ['x', 'y']], 'categorical'), 'invalid-data', 'ragged');
    await expectRefusal(sent(people, ['categorical']), 'invalid-option', '`kinds`');
    await expectRefusal(sent(people, { sex: true }), 'invalid-option', '`kinds.sex`');
    await expectRefusal(sent(people, { gender: 'categorical' }), 'invalid-option', "'gender'");
  });
});

describe('a model', () => {
  const sex = { kind: 'categorical', levels: ['f', 'm'] };
  const model = { columns: ['age', 'sex'], options: { kinds: {} }, distributions: { sex } };
  const strangers = [
    { sex: 'x', age: 1 },
    { sex: 'm', age: 2 },
    { sex: 'y', age: 3 },
  ];

  test('codes new rows by its levels, and an unseen one as the next', async () => {
    expect(cellsIn(await matchByKinds(strangers, model))).toEqual([1, 2, 2, 1, 3, 2]);
    expect(cellsIn(await matchByKinds([[4, 'f']], model))).toEqual([4, 0]);
    expect(await matchByKinds([], model)).toMatchObject({ length: 0, names: model.columns });
  });

  test('that was fitted to rows without names takes them in the same order', async () => {
    const unnamed = { ...model, columns: ['1', '0'], distributions: { 0: sex } };
    expect(cellsIn(await matchByKinds([['m', 4]], unnamed))).toEqual([4, 1]);
  });

  test('answers with codes in `values`, and levels elsewhere', () => {
    const rows = new CodedRows(Float64Array.of(1, 1, 0, 0), model);
    expect([...rows.row(0)]).toEqual([1, 1]);
    expect(rows.toArray()).toEqual([
      [1, 'm'],
      [0, 'f'],
    ]);
    expect(rows.toRecords()).toEqual([
      { age: 1, sex: 'm' },
      { age: 0, sex: 'f' },
    ]);
  });

  test('takes its own answer as data', async () => {
    const rows = new CodedRows(Float64Array.of(7, 1, 8, 0), model);
    expect(cellsIn(await matchByKinds(rows, model))).toEqual([7, 1, 8, 0]);
    expect((await sent(rows, { sex: 'categorical' })).levels).toEqual({ sex: ['f', 'm'] });
  });

  test('gives back levels that it never saw', async () => {
    const rows = await rowsLike(strangers, Float64Array.of(1, 2, 2, 1, 3, 2), model);
    expect(rows.toRecords()).toEqual(strangers);
    expect(sex.levels).toEqual(['f', 'm']);
  });
});

describe('a stream', () => {
  async function streamed(chunks: unknown[], kinds: unknown) {
    const found = new StreamColumns(undefined, [], { kinds });
    const values = [];
    for (const chunk of chunks) values.push(cellsIn(await found.featuresOf(chunk)));
    found.checkAtEnd();
    return { names: found.names, levels: levelLists(found.coding), values };
  }

  test('appends levels as they are first seen', async () => {
    const chunks = [
      [['z', 1]],
      [
        ['a', 2],
        ['z', 3],
      ],
    ];
    expect(await streamed(chunks, { 0: 'categorical' })).toEqual({
      names: ['1', '0'],
      levels: { 0: ['z', 'a'] },
      values: [
        [1, 0],
        [2, 1, 3, 0],
      ],
    });
  });

  test('of records may gain a numeric column, which goes first, and may lack any', async () => {
    const chunks = [[{ sex: 'm', name: 'Ann' }], [{ sex: 'f', age: 3 }], [{ age: 4 }]];
    expect(await streamed(chunks, { sex: 'categorical' })).toEqual({
      names: ['age', 'sex'],
      levels: { sex: ['m', 'f'] },
      values: [[0], [3, 1], [4, NaN]],
    });
    await expectRefusal(streamed(chunks, { gender: 'categorical' }), 'invalid-option', "'gender'");
  });

  test('keeps given levels', async () => {
    const kinds = { kind: 'categorical', levels: ['a', 'b', 'c'] };
    expect(await streamed([['c'], ['a']], kinds)).toMatchObject({
      levels: { 0: kinds.levels },
      values: [[2], [0]],
    });
  });
});
