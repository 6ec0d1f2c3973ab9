// The benchmark's data. It is made without the library, and every rival is given the same numbers.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { csvParse } from 'd3-dsv';
import { randomLcg, randomNormal } from 'd3-random';
import { root } from '../../../scripts/shell.js';

export const times = (length, make) => Array.from({ length }, (_, index) => make(index));

export function seeded(seed = 1) {
  const uniform = randomLcg(seed);
  return { uniform, normal: randomNormal.source(uniform)() };
}

export const describe = ({ n, d, k }) => `${n.toLocaleString('en')} × ${d}, k = ${k}`;

/** Those columns of one of the tests' tables, as rows. */
export function fixture(name, columns, folder = 'data') {
  const records = csvParse(readFileSync(join(root, `tests/fixtures/${folder}/${name}.csv`), 'utf8'));
  return records.map((record) => columns.map((column) => Number(record[column])));
}

export const flatten = (rows) => ({ values: Float64Array.from(rows.flat()), width: rows[0].length });

/**
 * `n` rows of `d` columns from `k` Gaussians, whose means lie about `distance` from the origin. At the default
 * they overlap, so that no work can be skipped. They are equal spheres, unless `varied` gives each its own
 * weight, spreads and correlations. `init` is a start at the true means.
 */
export function clusters({ n, d, k, distance = 3, varied = false }, seed = 1) {
  const { uniform, normal } = seeded(seed);
  const means = times(k, () => times(d, () => (distance * normal()) / Math.sqrt(d)));
  const spreads = times(k, () => times(d, () => (varied ? 0.5 + uniform() : 1)));
  const leans = times(k, () => times(d, () => (varied ? uniform() - 0.5 : 0)));
  const values = new Float64Array(n * d);
  for (let row = 0; row < n; row++) {
    const j = Math.floor(k * (varied ? uniform() ** 1.5 : uniform()));
    for (let column = 0, offset = 0; column < d; column++) {
      offset = leans[j][column] * offset + spreads[j][column] * normal();
      values[row * d + column] = means[j][column] + offset;
    }
  }
  const identity = times(d, (row) => times(d, (column) => Number(row === column)));
  return { data: { values, width: d }, init: { means, covariances: times(k, () => identity) } };
}

/** A copy in which each cell is missing with probability `share`. */
export function withHoles({ values, width }, share) {
  const { uniform } = seeded(2);
  return { values: values.map((value) => (uniform() < share ? NaN : value)), width };
}

/** Frequencies of 1, 2 and 3 in turn. */
export const frequencies = (n) => Float64Array.from({ length: n }, (_, row) => 1 + (row % 3));
