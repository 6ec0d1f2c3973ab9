import type { Assignment } from './assignment.js';

/** Clusters × columns. They are `NaN` where none of a cluster's rows has a value. */
export interface Moments {
  readonly means: readonly (readonly number[])[];
  readonly deviations: readonly (readonly number[])[];
}

/**
 * The mean and standard deviation of each cluster's rows. `values` is row-major. A row counts by its probability, as it
 * does in a fit, so the table that a Gaussian mixture was fitted to gives that mixture's own means.
 */
export function momentsOf(values: Float64Array, { k, width, clusters, probabilities }: Assignment): Moments {
  const columnCount = values.length / clusters.length;
  const summarize = (cluster: number, column: number): { mean: number; deviation: number } => {
    let [total, mean, squares, hasRows] = [0, 0, 0, false];
    for (let row = 0; row < clusters.length; row++) {
      const weight = probabilities[row * width + cluster];
      const value = values[row * columnCount + column];
      if (weight === 0 || Number.isNaN(value)) continue;
      hasRows ||= clusters[row] === cluster;
      // Updating the mean row by row loses no digits to a large offset.
      const gap = value - mean;
      total += weight;
      mean += (weight / total) * gap;
      squares += weight * gap * (value - mean);
    }
    return hasRows
      ? { mean, deviation: Math.sqrt(Math.max(0, squares) / total) }
      : { mean: NaN, deviation: NaN };
  };
  const cells = Array.from({ length: k }, (_, cluster) =>
    Array.from({ length: columnCount }, (_, column) => summarize(cluster, column)),
  );
  return {
    means: cells.map((row) => row.map(({ mean }) => mean)),
    deviations: cells.map((row) => row.map(({ deviation }) => deviation)),
  };
}
