import { transfer } from 'comlink';
import type { Table } from '../../lib/types/data.js';
import type { Mixture } from '../../lib/types/mixture.js';
import { type Naming, followNames } from './cluster-names.js';
import type { Dataset } from './dataset.js';
import { selectColumns } from './model-input.js';
import { type Intervals, type Profiles, observedProfiles, profilesOf } from './profiles.js';
import { scoreRows } from './scores.js';
import type { Work } from './work.js';
import type { CrossTable, Findings } from './worker/assignment.js';

/** A finished model, and what it says of the table. */
export interface Outcome {
  readonly model: Mixture;
  readonly findings: Findings;
  /** The model's own. */
  readonly profiles: Profiles;
  /** The table's, under a saved model, which was fitted to other rows. */
  readonly observed?: Profiles;
  /** How many rows have no value in any of the model's columns. */
  readonly blankRows: number;
  readonly naming: Naming;
  readonly crossTable?: CrossTable;
  readonly intervals?: Intervals;
}

/** Labels every row, and leaves the labels in the dataset's store. */
export async function outcomeOf(
  model: Mixture,
  dataset: Dataset,
  work: Work,
  signal: AbortSignal,
): Promise<Outcome> {
  const { store } = dataset;
  const data = selectColumns(dataset.numbers, model.columns);
  const scores = await scoreRows(model, data, { signal });
  signal.throwIfAborted();
  const buffers = Object.values(scores)
    .filter((part) => part instanceof Float64Array)
    .map(({ buffer }) => buffer);
  return {
    model,
    findings: await store.assign(transfer(scores, buffers)),
    crossTable: await store.crossTable(work.crossColumn),
    profiles: await profilesOf(model),
    observed: work.opened && (await observedProfiles(model, data, store, { signal })),
    blankRows: countBlankRows(data),
    naming: await followNames(work.names, model, dataset, { signal }),
    // The work keeps its own fit while a saved model is open, and the intervals belong to that fit.
    intervals: work.opened ? undefined : work.fitted?.intervals,
  };
}

function countBlankRows({ rowCount, columns }: Table): number {
  let count = 0;
  for (let row = 0; row < rowCount; row++) {
    let column = 0;
    while (column < columns.length && Number.isNaN(columns[column].values[row])) column++;
    if (column === columns.length) count++;
  }
  return count;
}
