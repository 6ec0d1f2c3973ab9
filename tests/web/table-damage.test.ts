// A file that was cut off or garbled is read rightly, or is refused or noted: never misread in silence.
import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { MixwellError, type Table, readTable } from '../../web/lib/table/index.js';

const NAMES = ['x', 'y', 'z'];
const number = fc.integer({ min: -99_999, max: 99_999 }).map((hundredths) => hundredths / 100);
const tables = fc.array(fc.tuple(number, number, number), { minLength: 6, maxLength: 12 });
const separators = fc.constantFrom(',', ';', '\t', '|', ' ');

const textOf = (rows: unknown[][], separator: string) =>
  [NAMES, ...rows].map((row) => `${row.join(separator)}\n`).join('');
const rowsOf = ({ rowCount, columns }: Table) =>
  Array.from({ length: rowCount }, (_, row) => columns.map(({ values }) => values[row]));

/** The table, or the refusal. Any other failure fails the test. */
const attempt = (...parameters: Parameters<typeof readTable>) =>
  readTable(...parameters).catch((error) => {
    expect(error).toBeInstanceOf(MixwellError);
    return error as MixwellError;
  });
const said = (result: Table | MixwellError) =>
  result instanceof MixwellError ? result.message : result.notes.join('\n');

test('text that is cut off keeps its whole rows, and a row that lost a cell is named', async () => {
  const property = fc.asyncProperty(tables, separators, fc.nat(), async (rows, separator, at) => {
    const whole = textOf(rows, separator);
    const kept = textOf(rows.slice(0, 3), separator).length;
    const lines = whole.slice(0, kept + (at % (whole.length - kept))).split('\n');
    const last = lines.at(-1)!;
    const result = await attempt(lines.join('\n'));
    if (last !== '' && last.trimEnd().split(separator).length < 3 && !/^(.*\t){2}/.test(last)) {
      expect(said(result)).toMatch(new RegExp(`line ${lines.length}\\b`, 'i'));
    } else {
      const count = lines.length - 2;
      expect(rowsOf(result as Table).slice(0, count)).toEqual(rows.slice(0, count));
    }
  });
  await fc.assert(property, { seed: 1, numRuns: 500 });
});

test('a garbled cell is named by its line, and changes no other', async () => {
  const junk = fc.constantFrom('oops', '1.2.3', '12x', '�', '"5', '1e', '#REF!', '7\0', '=1');
  const property = fc.asyncProperty(tables, separators, fc.nat(), junk, async (rows, separator, at, cell) => {
    const [row, column] = [Math.floor(at / 3) % rows.length, at % 3];
    const withCell = (value: unknown) =>
      rows.with(row, (rows[row] as unknown[]).with(column, value) as never);
    const result = await attempt(textOf(withCell(cell), separator));
    expect(said(result)).toMatch(new RegExp(`line ${row + 2}\\b`, 'i'));
    if (cell !== '"5') expect(rowsOf(result as Table)).toEqual(withCell(NaN));
  });
  await fc.assert(property, { seed: 1, numRuns: 1000 });
});

test('a row with a cell too many or too few is refused by its line', async () => {
  const property = fc.asyncProperty(
    tables,
    separators,
    fc.nat(),
    fc.boolean(),
    async (rows, separator, at, isLong) => {
      const row = at % rows.length;
      const cells = isLong ? [...rows[row], 7] : rows[row].slice(1);
      const failure = readTable(textOf(rows.with(row, cells as never), separator));
      await expect(failure).rejects.toThrow(`Line ${row + 2} has ${cells.length} cells`);
    },
  );
  await fc.assert(property, { seed: 1, numRuns: 500 });
});

test('JSON that is cut off is refused', async () => {
  const property = fc.asyncProperty(tables, fc.nat(), fc.constantFrom(0, 1), async (rows, at, indent) => {
    const whole = JSON.stringify(
      rows.map(([x, y]) => ({ x, y })),
      null,
      indent,
    );
    const failure = readTable(whole.slice(0, 1 + (at % (whole.length - 1))), { name: 'cut.json' });
    await expect(failure).rejects.toThrow(/not valid JSON/);
  });
  await fc.assert(property, { seed: 1, numRuns: 300 });
});

test.each(['people.xlsx', 'people.snappy.parquet', 'people.gzip.parquet', 'people.zstd.parquet'])(
  '%s is refused when cut off, and with a changed byte is refused or rectangular',
  async (name) => {
    const bytes = new Uint8Array(readFileSync(new URL(`../fixtures/tables/${name}`, import.meta.url)));
    const place = fc.integer({ min: 5, max: bytes.length - 1 });
    const property = fc.asyncProperty(place, fc.nat(255), async (at, byte) => {
      expect(await attempt(bytes.subarray(0, at), { name })).toMatchObject({ code: 'invalid-table' });
      const result = await attempt(bytes.with(at, byte), { name });
      if (result instanceof MixwellError) return;
      for (const { values } of result.columns) expect(values).toHaveLength(result.rowCount);
    });
    // The example removes the size from the header of a Parquet file's first page.
    await fc.assert(property, { seed: 1, numRuns: 100, examples: [[8, 85]] });
  },
);
