// EM as a textbook writes it, one row at a time, to check the core against.
import type { Estimates } from '../../web/lib/index.js';
import { sum, times, type Rows } from './support.js';

/** The lower factor. It has a NaN unless the matrix is positive definite. */
export function cholesky(matrix: Rows): Rows {
  const lower = matrix.map((row) => row.map(() => 0));
  matrix.forEach((row, i) => {
    for (let j = 0; j <= i; j++) {
      let rest = row[j];
      for (let m = 0; m < j; m++) rest -= lower[i][m] * lower[j][m];
      lower[i][j] = i === j ? Math.sqrt(rest) : rest / lower[j][j];
    }
  });
  return lower;
}

/** ln N(row; mean, covariance) on the row's observed cells. */
export function logNormal(row: number[], mean: number[], covariance: Rows): number {
  const seen = [...row.keys()].filter((j) => !Number.isNaN(row[j]));
  const lower = cholesky(seen.map((i) => seen.map((j) => covariance[i][j])));
  const z: number[] = [];
  seen.forEach((j, i) => z.push((row[j] - mean[j] - sum(z.map((x, m) => lower[i][m] * x))) / lower[i][i]));
  return -sum(z.map((x, i) => (x * x + Math.log(2 * Math.PI)) / 2 + Math.log(lower[i][i])));
}

export function expectation(rows: Rows, { weights, means, covariances }: Estimates) {
  const joints = rows.map((row) =>
    weights.map((w, c) => Math.log(w) + logNormal(row, means[c], covariances[c])),
  );
  const logDensities = joints.map((joint) => {
    const top = Math.max(...joint);
    return top + Math.log(sum(joint.map((term) => Math.exp(term - top))));
  });
  const responsibilities = joints.map((joint, row) =>
    joint.map((term) => Math.exp(term - logDensities[row])),
  );
  return { responsibilities, logDensities, logLikelihood: sum(logDensities) };
}

export type Family = 'full' | 'tied' | 'diag' | 'spherical';

export function maximization(rows: Rows, responsibilities: Rows, family: Family = 'full'): Estimates {
  const [k, d] = [responsibilities[0].length, rows[0].length];
  const total = (c: number, of: (row: number[]) => number) =>
    rows.reduce((total, row, index) => total + responsibilities[index][c] * of(row), 0);
  const square = (cell: (i: number, j: number) => number) => times(d, (i) => times(d, (j) => cell(i, j)));
  const counts = times(k, (c) => total(c, () => 1));
  const weights = counts.map((count) => count / rows.length);
  const means = times(k, (c) => times(d, (j) => total(c, (row) => row[j]) / counts[c]));
  const full = means.map((mean, c) =>
    square((i, j) => total(c, (row) => (row[i] - mean[i]) * (row[j] - mean[j])) / counts[c]),
  );
  const covariances = full.map((own) =>
    square((i, j) => {
      if (family === 'full') return own[i][j];
      if (family === 'tied') return sum(weights.map((weight, c) => weight * full[c][i][j]));
      if (i !== j) return 0;
      return family === 'diag' ? own[i][i] : sum(times(d, (m) => own[m][m])) / d;
    }),
  );
  return { weights, means, covariances };
}

/** The responsibilities that labels amount to. */
export function oneHot(labels: number[]): Rows {
  const k = Math.max(...labels) + 1;
  return labels.map((label) => times(k, (c) => Number(c === label)));
}
