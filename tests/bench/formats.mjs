// `readTable` on one table in each format, at two sizes.
import { deepStrictEqual } from 'node:assert';
import { readTable } from '../../dist/table.js';
import { tableRows, writers } from './support/tables.mjs';
import { fastest } from './support/timing.mjs';

async function measure(write, rows) {
  const file = new Blob([write(rows)]);
  const { milliseconds, result } = await fastest(() => readTable(file));
  deepStrictEqual(
    result.columns.map(({ values }) => values.at(-1)),
    rows.at(-1),
  );
  return { milliseconds, megabytes: file.size / 2 ** 20 };
}

export async function formats({ scale }) {
  const many = tableRows(scale({ n: 100_000 }).n);
  const few = many.slice(0, many.length / 10);
  const results = [];
  for (const [Format, write] of Object.entries(writers)) {
    const [small, large] = [await measure(write, few), await measure(write, many)];
    results.push({
      Format,
      [`${few.length.toLocaleString('en')} rows, ms`]: small.milliseconds,
      [`${many.length.toLocaleString('en')} rows, ms`]: large.milliseconds,
      Ratio: large.milliseconds / small.milliseconds,
      'Larger file, MB': large.megabytes,
    });
  }
  return results;
}
