import { max, greatest, sum, transpose } from 'd3-array';

/** What a model says of each row. */
export interface RowScores {
  readonly k: number;
  /** Row-major, with `width` columns: k, and one more if there is noise. */
  readonly probabilities: Float64Array;
  readonly width: number;
  readonly logDensity: Float64Array;
  readonly outlierScore: Float64Array;
  /** Of the clusters alone, if there is noise. */
  readonly clusterLogDensity?: Float64Array;
}

export interface Assignment extends RowScores {
  /** Each row's likeliest column of `probabilities`, so that `k` is noise. */
  readonly clusters: Int32Array;
}

export interface ListedRow {
  /** From 1, among the table's rows. */
  readonly row: number;
  readonly cluster: number;
  readonly probability: number;
  readonly runnerUp: number;
  readonly runnerUpProbability: number;
  readonly outlierScore: number;
  readonly cells: readonly string[];
}

export interface Findings {
  /** The rows in each cluster, and then in the noise if there is any. */
  readonly sizes: readonly number[];
  /** How many rows have less than `SURE` for their own cluster. */
  readonly unsureCount: number;
  /** The sum of the rows' log densities. */
  readonly logLikelihood: number;
  readonly leastCertain: readonly ListedRow[];
  readonly outliers: readonly ListedRow[];
}

export interface CrossTable {
  readonly column: string;
  readonly levels: readonly string[];
  /** Clusters × levels. */
  readonly counts: readonly (readonly number[])[];
}

export const SURE = 0.8;
const LISTED_ROWS = 10;
const ROWS_PER_LEVEL = 10;

/** The index of the greatest value other than `except`; the first, in a tie. */
function likeliest(values: Float64Array, start: number, width: number, except = -1): number {
  let best = except === 0 && width > 1 ? 1 : 0;
  for (let index = best + 1; index < width; index++) {
    if (index !== except && values[start + index] > values[start + best]) best = index;
  }
  return best;
}

export function assign(scores: RowScores): Assignment {
  const { probabilities, width, logDensity } = scores;
  const clusters = new Int32Array(logDensity.length).map((_, row) =>
    likeliest(probabilities, row * width, width),
  );
  return { ...scores, clusters };
}

export function findingsOf(assignment: Assignment, cellsAt: (row: number) => string[]): Findings {
  const {
    clusters,
    probabilities,
    width,
    outlierScore,
    logDensity,
    clusterLogDensity = logDensity,
  } = assignment;
  const certainty = (row: number): number => probabilities[row * width + clusters[row]];
  const sizes = Array<number>(width).fill(0);
  let unsureCount = 0;
  clusters.forEach((cluster, row) => {
    sizes[cluster]++;
    if (certainty(row) < SURE) unsureCount++;
  });
  const listed = (row: number): ListedRow => {
    const runnerUp = likeliest(probabilities, row * width, width, clusters[row]);
    return {
      row: row + 1,
      cluster: clusters[row],
      probability: certainty(row),
      runnerUp,
      runnerUpProbability: probabilities[row * width + runnerUp],
      outlierScore: outlierScore[row],
      cells: cellsAt(row),
    };
  };
  return {
    sizes,
    unsureCount,
    logLikelihood: sum(logDensity),
    leastCertain: firstRows(clusters.length, (a, b) => certainty(a) - certainty(b))
      .filter((row) => certainty(row) < 0.995)
      .map(listed),
    // The score reaches 1 for every far row, and then the clusters' density tells them apart.
    outliers: firstRows(
      clusters.length,
      (a, b) => outlierScore[b] - outlierScore[a] || clusterLogDensity[a] - clusterLogDensity[b],
    ).map(listed),
  };
}

/** The rows that would come first if all were sorted, found in one pass. */
function firstRows(rowCount: number, compare: (a: number, b: number) => number): number[] {
  const first: number[] = [];
  for (let row = 0; row < rowCount; row++) {
    if (first.length === LISTED_ROWS) {
      if (compare(row, first[LISTED_ROWS - 1]) >= 0) continue;
      first.pop();
    }
    first.push(row);
    first.sort(compare);
  }
  return first;
}

export function crossTable(
  column: string,
  levelAt: (row: number) => string,
  { clusters, width }: Assignment,
): CrossTable {
  const byLevel = new Map<string, number[]>();
  clusters.forEach((cluster, row) => {
    const level = levelAt(row);
    const counts = byLevel.get(level) ?? Array<number>(width).fill(0);
    byLevel.set(level, counts);
    counts[cluster]++;
  });
  const sorted = [...byLevel].sort(([a], [b]) => a.localeCompare(b, 'en', { numeric: true }));
  return {
    column,
    levels: sorted.map(([level]) => level),
    counts: Array.from({ length: width }, (_, cluster) => sorted.map(([, counts]) => counts[cluster])),
  };
}

/**
 * The cross-table whose column best predicts the cluster, by Goodman and Kruskal's lambda. Columns with rare
 * values are passed over: they predict anything, and may be people's names, which the report would then show.
 */
export function mostTelling(tables: readonly CrossTable[]): CrossTable | undefined {
  const rightGuesses = ({ counts }: CrossTable): number =>
    sum(transpose<number>(counts), (level) => max(level));
  const hasCommonValues = ({ counts, levels }: CrossTable): boolean =>
    sum(counts.flat()) >= ROWS_PER_LEVEL * levels.length;
  return greatest(tables.filter(hasCommonValues), rightGuesses);
}
