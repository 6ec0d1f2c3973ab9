// The built reader, whose bundle holds the browser's builds of its libraries.
import { readFileSync } from 'node:fs';
import { unzipSync, zipSync } from 'fflate';
import { expect, test } from 'vitest';
import type * as table from '../../web/lib/table/index.js';

test('a workbook with a large sheet is read in Node', async () => {
  const { readTable }: typeof table = await import(new URL('../../dist/table.js', import.meta.url).href);
  const small = readFileSync(new URL('../fixtures/tables/people.xlsx', import.meta.url));
  const parts = unzipSync(small);
  const sheet = 'xl/worksheets/sheet2.xml';
  parts[sheet] = Buffer.concat([parts[sheet], Buffer.alloc(600_000, ' ')]);
  const large = await readTable(zipSync(parts));
  expect(large.rowCount).toBe(3);
  expect(large).toEqual(await readTable(small));
});
