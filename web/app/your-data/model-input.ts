// A table as a model reads it, which may be a model that was fitted to another table.
import type { Table, TableColumn } from '../../lib/types/data.js';
import type { Mixture } from '../../lib/types/mixture.js';
import type { Transform } from '../../lib/types/options.js';
import { matchNames } from './column-names.js';
import type { Dataset } from './dataset.js';
import { Refusal } from './refusal.js';
import type { ColumnAsNumbers } from './worker/as-numbers.js';
import { spread } from './worker/spread.js';

/** Each transform needs values above this. */
export const DOMAINS: Record<Transform, number> = {
  log: 0,
  log1p: -1,
  asinh: -Infinity,
  sqrt: -Number.MIN_VALUE,
};

/**
 * The dataset with each of the model's columns as numbers. A cell that is text, or that the column's transform cannot
 * take, becomes missing and is listed in `oddCells`. Where there is no such cell, it is the dataset itself.
 */
export async function asReadBy(
  dataset: Dataset,
  model: Pick<Mixture, 'columns' | 'transform'>,
): Promise<Dataset> {
  const { profiles, store } = dataset;
  const transforms = new Map(Object.entries(model.transform));
  const numeric = new Set(dataset.numbers.columns.map(({ name }) => name));
  let read = dataset;
  for (const [at, profile] of matchNames(profiles, model.columns).entries()) {
    const transform = transforms.get(model.columns[at]);
    const bound = transform ? DOMAINS[transform] : -Infinity;
    if (!profile || (numeric.has(profile.name) && (profile.range?.[0] ?? Infinity) > bound)) continue;
    const position = profiles.indexOf(profile);
    const column = await store.asNumbers(position, bound);
    // Text with no number in it is some other column that has the same name.
    if (numeric.has(profile.name) || column.filled > 0) read = withColumn(read, position, column);
  }
  return read === dataset ? dataset : { ...read, plotted: spread(read.numbers) };
}

function withColumn(dataset: Dataset, position: number, column: ColumnAsNumbers): Dataset {
  const { profiles, numbers, recipe } = dataset;
  const { name } = profiles[position];
  const replaced: TableColumn = { name, kind: 'number', values: column.values };
  // The reader's advice on a column that it took for text no longer applies.
  const remarks = numbers.remarks.filter((remark) => remark.code !== 'text-column' || remark.column !== name);
  return {
    ...dataset,
    profiles: profiles.map((profile, at) =>
      at === position
        ? { ...profile, nature: 'measurement', missing: numbers.rowCount - column.filled }
        : profile,
    ),
    numbers: {
      rowCount: numbers.rowCount,
      columns: [...numbers.columns.filter((other) => other.name !== name), replaced],
      notes: remarks.map(({ message }) => message),
      remarks,
    },
    recipe: {
      ...recipe,
      columns: recipe.columns.map((other, at) =>
        at === position ? { ...other, hasDecimalComma: column.decimal === ',' } : other,
      ),
    },
    oddCells: [...dataset.oddCells, ...column.oddCells],
  };
}

export const absentColumns = (table: Table, names: readonly string[]): string[] =>
  matchNames(table.columns, names).flatMap((column, at) => (column ? [] : names[at]));

/** The table's columns under a model's names, in its order. An index that is among them is a column like any other. */
export function selectColumns(table: Table, names: readonly string[]): Table {
  const absent = absentColumns(table, names);
  if (absent.length > 0)
    throw new Refusal('absentColumns', { columns: absent.map((name) => `"${name}"`).join(', ') });
  return {
    ...table,
    columns: matchNames(table.columns, names).map((column, at) => ({
      ...column!,
      name: names[at],
      role: undefined,
    })),
  };
}
