import { describe, expect, test } from 'vitest';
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
    expect((await readCsv('a,b\n1,2\n3,4\n5,six', 'src', () => [0])).columns).toEqual(['a', 'b']);
  });

  test('a long file with line breaks in its quotes loses no row', async () => {
    const rows = Array.from({ length: 20_000 }, (_, row) => row);
    const text = `note,a\n${rows.map((row) => `"one\ntwo\nthree",${row}\n`).join('')}`;
    expect([...(await readCsv(text, 'src')).values]).toEqual(rows);
  });

  test.each([
    ['a,b\n1,2\n3', /row 2 has 1 cell\./],
    ['a\n1,5\n2,5', /row 1 has 2 cells/],
    ['a\n1\n2\n3o', /"3o" in row 3 of a/],
    ['<!doctype html>\n<p>Not found', /no column of numbers/],
    ['a,b\n1,"1,200"\n2,"3,400.5"', /"1,200" in row 1 of b/],
    ['', /no column of numbers/],
  ])('%j is refused', async (text, message) => {
    await expect(readCsv(text, 'src')).rejects.toThrow(message);
  });
});
