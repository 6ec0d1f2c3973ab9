import { readFileSync } from 'node:fs';
import { parquetWriteBuffer } from 'hyparquet-writer';
import { describe, expect, test } from 'vitest';
import { readTable } from '../../web/lib/table/index.js';

const fixture = (name) => readFileSync(new URL(`../fixtures/tables/${name}`, import.meta.url));
const read = async (source, options?) =>
  Object.fromEntries(
    (await readTable(source, options)).columns.map(({ name, values }) => [name, [...values]]),
  );

const PEOPLE = {
  name: ['Ann', '민수', ''],
  height: [1.625, NaN, 1.8],
  visits: [3, 0, 1200],
  member: ['true', 'false', 'true'],
  joined: ['2024-02-29', '2023-01-02', '2020-12-31'],
};

describe('Excel', () => {
  test('reads the largest table, and says so', async () => {
    expect(await read(fixture('people.xlsx'))).toEqual(PEOPLE);
    expect((await readTable(fixture('people.xlsx'))).notes[0]).toMatch(
      /"People", of "Cover", "People", "Other"/,
    );
  });

  test('reads a sheet by name or index', async () => {
    expect(await read(fixture('people.xlsx'), { sheet: 'Other' })).toEqual({ x: [5, 6] });
    expect(await read(fixture('people.xlsx'), { sheet: 2 })).toEqual({ x: [5, 6] });
    await expect(readTable(fixture('people.xlsx'), { sheet: 'No' })).rejects.toThrow(
      /no sheet "No".*"Cover"/,
    );
  });
});

test.each(['snappy', 'gzip', 'zstd'])('Parquet, compressed with %s', async (codec) => {
  const id = ['9007199254740993', '9007199254740995', '9007199254740997'];
  expect(await read(new Blob([fixture(`people.${codec}.parquet`)]))).toEqual({ id, ...PEOPLE });
});

test('Parquet keeps its rows in order across row groups', async () => {
  const x = Array.from({ length: 25 }, (_, row) => row / 2);
  const columnData = [
    { name: 'x', data: x, type: 'DOUBLE' as const },
    { name: 'word', data: x.map((value) => `w${value}`) },
  ];
  expect(await read(parquetWriteBuffer({ columnData, rowGroupSize: 10 }))).toEqual({
    x,
    word: columnData[1].data,
  });
});

test('a list of numbers in Parquet is a column for each', async () => {
  // The second row, as pyarrow reads it.
  const expected = [176.8000030517578, 82.80000305175781];
  const { columns } = await readTable(fixture('list-column.parquet'));
  expect(columns.map(({ name }) => name)).toEqual(['id', ...expected.map((_, at) => `embedding[${at}]`)]);
  expect(columns.slice(1).map(({ values }) => values[1])).toEqual(expected);
});

test('a Parquet column that cannot be read does not cost the others', async () => {
  const { columns, remarks } = await readTable(fixture('interval-column.parquet'));
  expect(columns.map(({ name, values }) => [name, values[0]])).toEqual([
    ['height', 179.6],
    ['weight', 80.5],
  ]);
  expect(remarks).toMatchObject([{ code: 'unreadable-column', column: 'gap' }]);
});

describe('JSON', () => {
  test.each([
    ['by index', '{"Ann":{"x":1,"y":2},"Bo":{"x":3,"y":4},"Cy":{"x":5,"y":6}}'],
    ['by column', '{"x":{"Ann":1,"Bo":3,"Cy":5},"y":{"Ann":2,"Bo":4,"Cy":6}}'],
    ['split', '{"columns":["x","y"],"index":["Ann","Bo","Cy"],"data":[[1,2],[3,4],[5,6]]}'],
    [
      'as a table',
      '{"schema":{"primaryKey":["index"]},"data":[{"x":1,"y":2,"index":"Ann"},{"x":3,"y":4,"index":"Bo"},{"x":5,"y":6,"index":"Cy"}]}',
    ],
  ])("pandas' labelled rows, %s", async (_, source) => {
    expect(await read(source)).toEqual({ x: [1, 3, 5], y: [2, 4, 6], index: ['Ann', 'Bo', 'Cy'] });
    expect((await readTable(source)).columns[2].role).toBe('index');
  });

  test('a wide table by index is told by the types of its values', async () => {
    expect((await read('{"a":{"n":"u","x":1,"y":2},"b":{"n":"v","x":3,"y":4}}')).x).toEqual([1, 3]);
  });

  test('lists of numbers of one length are columns, and other lists are text', async () => {
    expect(await read('{"e":[1,NaN],"ids":[1]}\n{"e":null,"ids":[2,3]}\n{"e":[3,4],"ids":[]}')).toEqual({
      'e[0]': [1, NaN, 3],
      'e[1]': [NaN, NaN, 4],
      ids: ['[1]', '[2,3]', '[]'],
    });
  });

  test.each([
    ['records', '[{"x":1,"y":2},{"y":null,"x":3}]'],
    ['records with a key left out', '[\n{"x":1,"y":2},\n{"x":"3"}\n]'],
    ['rows', '[["x","y"],[1,2],[3,null]]'],
    ['columns', '{"x":[1,3],"y":[2,null]}'],
    ["pandas' default", '{"x":{"0":1,"1":3},"y":{"0":2,"1":null}}'],
    ["pandas' index", '{"0":{"x":1,"y":2},"1":{"x":3,"y":null}}'],
    ["pandas' split", '{"columns":["x","y"],"index":[0,1],"data":[[1,2],[3,null]]}'],
    ['an envelope', '{"count":2,"items":[{"x":1,"y":2},{"x":3}]}'],
    ["Python's NaN", '[{"x":1,"y":2},{"x":3,"y":NaN}]'],
    ['a fence, a comment and a last comma', '```json\n// note\n[{"x":1,"y":2},{"x":3,},]\n```'],
    ['JSON Lines', '{"x":1,"y":2}\r\n\r\n{"x":3}\r\n'],
  ])('%s', async (_, source) => {
    expect(await read(source)).toEqual({ x: [1, 3], y: [2, NaN] });
  });

  test('a list of numbers, nested records and long identifiers', async () => {
    expect(await read('[1, 2.5]')).toEqual({ 'column 1': [1, 2.5] });
    expect(await read('[{"id":9007199254740993,"at":{"x":0.12345678901234568}}]')).toEqual({
      id: ['9007199254740993'],
      'at.x': [0.12345678901234568],
    });
  });

  test.each([
    ['{"x":1}\n{"x":2}\n{"x":}', /Line 3 is not valid JSON/],
    ['[\n{"x":1},\n{"x":2 3}\n]', /Line 3 is not valid JSON/],
    ['[[1,2],[3]]', /Record 2 is a list of 1/],
    ['{"x":[1,2],"y":[3]}', /"y" does not have the same rows/],
    ['{"a":[{"x":1}],"b":[{"x":2}]}', /several tables: "a", "b"/],
  ])('%j is refused', async (source, message) => {
    await expect(readTable(source)).rejects.toThrow(message);
  });
});

describe('bytes', () => {
  test.each([
    ['windows-1252', [0xe9, 0x0a, 0x31], 'é'],
    ['windows-1252', [0x80, 0x9c, 0x0a, 0x31], '€œ'],
    ['euc-kr', [0xb0, 0xa1, 0x0a, 0x31], '가'],
    ['shift_jis', [0x90, 0x67, 0x0a, 0x31], '身'],
    ['utf-16le', [0xff, 0xfe, 0x78, 0, 0x0a, 0, 0x31, 0], 'x'],
    ['utf-16le', [0x78, 0, 0x0a, 0, 0x31, 0], 'x'],
  ])('%s is refused until it is chosen', async (encoding, bytes, name) => {
    await expect(readTable(Uint8Array.from(bytes))).rejects.toMatchObject({ code: 'invalid-encoding' });
    expect(await read(Uint8Array.from(bytes), { encoding })).toEqual({ [name]: [1] });
  });

  test('a file past the limit is refused before it is read', async () => {
    const file = new File(['x\n1'], 'huge.csv');
    Object.defineProperties(file, {
      size: { value: 256e6 + 1 },
      arrayBuffer: { value: () => expect.unreachable() },
    });
    await expect(readTable(file)).rejects.toMatchObject({
      code: 'limit-exceeded',
      message: expect.stringMatching(/huge.csv.*256,000,000 bytes/),
    });
  });

  test.each([
    [fixture('people.xlsx').subarray(0, 900), /not an Excel workbook/],
    [fixture('people.snappy.parquet').subarray(0, 900), /Parquet file cannot be read/],
    [Uint8Array.of(0xd0, 0xcf, 0x11, 0xe0), /\.xls/],
    [Uint8Array.of(0xff, 0xd8, 0xff, 0xe0, 0, 0x10), /a JPEG image.*Give the table itself/],
    [fixture('people.feather'), /a Feather or Arrow table.*Save it as CSV or Parquet/],
    [Buffer.from('%PDF-1.7\n'), /a PDF document/],
    [Buffer.from('<!DOCTYPE html>\n<title>Sign in</title>'), /a web page/],
  ])('a cut or unsupported binary file is named (%#)', async (bytes, message) => {
    await expect(readTable(bytes)).rejects.toThrow(message);
  });

  test.each([
    [{ delimiter: ',' }, 'unknown-option'],
    [{ decimal: ';' }, 'invalid-option'],
    [{ encoding: 'none' }, 'invalid-option'],
  ])('the options %j are refused', async (options, code) => {
    await expect(read(new Blob(['x\n1']), options)).rejects.toMatchObject({ code });
  });
});
