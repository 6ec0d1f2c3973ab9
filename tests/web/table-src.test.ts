import { describe, expect, test, vi } from 'vitest';
import { readCsv } from '../../web/element/data/csv.js';
import { toSheet } from '../../web/element/data/sheet.js';

describe('src', () => {
  test.each([
    'a,b\n1.5,2\n3,\n',
    '"","a","b","kind"\r\n"1",1.5,2,"x, y"\r\n\r\n"2",3,NA,z',
    'a;b\n1,5;2\n3;\n;\n',
    'Results; May\n\na,b\n1.5,2\n3,\n',
    'Results, May, 2020\nBy the lab\na;b\n1,5;2\n3;\n',
    'Results,\n,\na,b\n1.5,2\n3,\n',
    '# Measured in May\na\tb\n1.5\t2\n3\t\n',
  ])('%j', async (text) => {
    expect(await readCsv(text, 'src')).toEqual(
      toSheet(
        [
          [1.5, 2],
          [3, NaN],
        ],
        ['a', 'b'],
      ),
    );
  });

  test('without a header the first row is kept', async () => {
    expect([...(await readCsv('1,x\n2,y', 'src')).values]).toEqual([1, 2]);
  });

  test('a fault in a column that is not used does not matter', async () => {
    expect((await readCsv('a,b\n1,2\n3,4\n5,six', 'src', () => [0])).columns).toEqual(['a']);
  });

  test('a long file with line breaks in its quotes loses no row', async () => {
    const rows = Array.from({ length: 20_000 }, (_, row) => row);
    const text = `note,a\n${rows.map((row) => `"one\ntwo\nthree",${row}\n`).join('')}`;
    expect([...(await readCsv(text, 'src')).values]).toEqual(rows);
  });

  test.each([
    ['a\tb\n840\t1\n1,167\t2', ['a', 'b'], [840, 1, 1167, 2]],
    ['a,b\n1,"1,200"\n2,"3,400.5"', ['a', 'b'], [1, 1200, 2, 3400.5]],
    ['country,2019,2020\nPeru,1,2\nChad,3,4', ['2019', '2020'], [1, 2, 3, 4]],
    ['#,height,weight\n1,170,60\n2,180,75', ['height', 'weight'], [170, 60, 180, 75]],
    ['#made by A, B\nu,v\n1,2\n3,4', ['u', 'v'], [1, 2, 3, 4]],
    ['rate,fee\n12%,$12\n50%,$3.50', ['rate', 'fee'], [0.12, 12, 0.5, 3.5]],
    ['height,weight\ncm,kg\n170,60\n180,75', ['height', 'weight'], [170, 60, 180, 75]],
    ['a,empty\n1,\n2,', ['a'], [1, 2]],
    ['name,a\nA\0nn,1\nBo,2', ['a'], [1, 2]],
    ['1,2\n3,4', ['x', 'y'], [1, 2, 3, 4]],
  ])('%j is read as readTable reads it', async (text, columns, values) => {
    expect(await readCsv(text, 'src')).toEqual({
      columns,
      width: columns.length,
      values: Float64Array.from(values),
    });
  });

  test('the author is told of a column that was left out for its units', async () => {
    const warn = vi.spyOn(console, 'warn').mockImplementation(() => undefined);
    expect((await readCsv('a,mass\n1,5 kg\n2,6 kg', 'src')).columns).toEqual(['a']);
    expect(warn.mock.calls).toEqual([
      [expect.stringMatching(/^src: Column "mass" was read as text.*"5 kg"/)],
    ]);
    warn.mockRestore();
  });

  test('other tasks run while a long file is read', async () => {
    let turns = 0;
    let waiting;
    const turn = () => (waiting = setImmediate(() => (turns++, turn())));
    turn();
    // One column is kept, so that these are not the turns of the copying that follows.
    await readCsv(`a,b,c,d,e,f,g,h,i,j\n${'1,2,3,4,5,6,7,8,9,0\n'.repeat(30_000)}`, 'src', () => [0]);
    clearImmediate(waiting);
    expect(turns).toBeGreaterThan(20);
  });

  test.each([
    ['a,b\n1,2\n3', /^src: Line 3 has 1 cell/],
    ['a\n1\n2\n3o', /"3o" in line 4 is not a number like the rest of a/],
    ['a,b\n1,1\n2,2\n3,3\n4,four\n5,five', /"four" in line 5/],
    ['<!doctype html>\n<p>Not found', /web page/],
    ['[{"a":1},{"a":2}]', /not CSV.*readTable/],
    ['PK\x03\x04\x14\0', /not CSV.*readTable/],
    ['name\nAnn\nBo', /no column of numbers/],
    ['', /is empty/],
  ])('%j is refused', async (text, message) => {
    await expect(readCsv(text, 'src')).rejects.toThrow(message);
  });
});
