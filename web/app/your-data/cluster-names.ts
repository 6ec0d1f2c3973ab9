// The names that the user gives to clusters, and how they follow those clusters into another model.
import type { Table } from '../../lib/types/data.js';
import type { Mixture } from '../../lib/types/mixture.js';
import type { ComputeOptions } from '../../lib/types/options.js';
import type { Dataset } from './dataset.js';
import { absentColumns, asReadBy, selectColumns } from './model-input.js';

/** A name stays with the model in which it was given, so it outlasts any number of fits that lack its cluster. */
export interface GivenName {
  readonly name: string;
  readonly model: Mixture;
  readonly cluster: number;
}

/** Where the given names lie in one model. */
export interface Naming {
  /** By cluster, the names that belong to it. The last is the one that it goes by. */
  readonly claims: readonly (readonly GivenName[])[];
  /** The names whose clusters this model does not have. */
  readonly unplaced: readonly string[];
}

/** A row with a higher outlier score is like none of a model's clusters, whichever is the nearest. */
const UNLIKE = 1 - 1e-6;

export const namesOf = ({ claims }: Naming): string[] => claims.map((own) => own.at(-1)?.name ?? '');

/**
 * Pairs the clusters of two labellings of the same rows, in which a negative label is no cluster. Two are a pair when
 * each holds more than half of the other's rows, so that none can be in two pairs.
 */
export function matchClusters(before: Int32Array, after: Int32Array): Map<number, number> {
  const [height, width] = [before, after].map((labels) => 1 + labels.reduce((a, b) => Math.max(a, b), -1));
  const [sizesBefore, sizesAfter, shared] = [height, width, height * width].map(
    (length) => new Int32Array(length),
  );
  before.forEach((from, row) => {
    const to = after[row];
    if (from >= 0) sizesBefore[from]++;
    if (to >= 0) sizesAfter[to]++;
    if (from >= 0 && to >= 0) shared[from * width + to]++;
  });
  const pairs = new Map<number, number>();
  shared.forEach((count, cell) => {
    const [from, to] = [Math.floor(cell / width), cell % width];
    if (2 * count > Math.max(sizesBefore[from], sizesAfter[to])) pairs.set(from, to);
  });
  return pairs;
}

/** The labels that an earlier model gives to a table's rows. A table without most of its columns is about something else. */
async function labelsBy(
  earlier: Mixture,
  dataset: Dataset,
  options: ComputeOptions,
): Promise<Int32Array | undefined> {
  const { numbers } = await asReadBy(dataset, earlier);
  const absent = absentColumns(numbers, earlier.columns);
  if (2 * absent.length >= earlier.columns.length) return undefined;
  const values = new Float64Array(numbers.rowCount).fill(NaN);
  const filled: Table = {
    ...numbers,
    columns: [...numbers.columns, ...absent.map((name) => ({ name, kind: 'number' as const, values }))],
  };
  const data = selectColumns(filled, earlier.columns);
  const scores = await earlier.outlierScore(data, options);
  return (await earlier.predict(data, options)).map((label, row) => (scores[row] > UNLIKE ? -1 : label));
}

/** Finds each given name's cluster in `model`, by labelling the dataset's rows with both models. */
export async function followNames(
  given: readonly GivenName[],
  model: Mixture,
  dataset: Dataset,
  options: ComputeOptions,
): Promise<Naming> {
  const pairings = new Map([[model, new Map(model.weights.map((_, cluster) => [cluster, cluster]))]]);
  let labels: Int32Array | undefined;
  for (const earlier of new Set(given.map((name) => name.model))) {
    const before = earlier !== model && (await labelsBy(earlier, dataset, options));
    if (!before) continue;
    labels ??= await model.predict(selectColumns(dataset.numbers, model.columns), options);
    pairings.set(earlier, matchClusters(before, labels));
  }
  const claims = model.weights.map((): GivenName[] => []);
  const unplaced = new Set<string>();
  for (const name of given) {
    const pairs = pairings.get(name.model);
    const cluster = pairs?.get(name.cluster);
    if (cluster !== undefined) claims[cluster].push(name);
    else if (pairs) unplaced.add(name.name);
  }
  for (const { name } of claims.flat()) unplaced.delete(name);
  return { claims, unplaced: [...unplaced] };
}
