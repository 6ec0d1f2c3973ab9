// Every structure and feature beside the plain fit, so that a slow corner stands out.
import { fit } from 'mixwell';
import { clusters, describe, frequencies, times, withHoles } from './support/data.mjs';
import { timeIteration } from './support/timing.mjs';

const shapes = [
  { n: 50_000, d: 3, k: 4 },
  { n: 5000, d: 20, k: 6 },
];
const structures = 'EII VII EEI VEI EVI VVI EEE VEE EVE VVE EEV VEV EVV VVV'.split(' ');

/** The options of each corner, and its `data` where that differs. */
function corners({ n, d, k }, data, init) {
  const { values } = data;
  const rows = times(n, (row) => [...values.subarray(row * d, (row + 1) * d)]);
  const changed = (change) => ({ values: values.map(change), width: d });
  return {
    ...Object.fromEntries(structures.map((covariance) => [covariance, { covariance }])),
    float32: { precision: 'float32' },
    float64: { precision: 'float64' },
    'no regularization': { regularization: 0 },
    squarem: { accelerate: 'squarem' },
    weights: { rowWeights: frequencies(n) },
    labels: { labels: times(n, (row) => (row % 10 === 0 ? (row / 10) % k : -1)) },
    'fixed means': { fixed: { means: true } },
    prior: { prior: true },
    noise: { noise: true },
    transform: { transform: { 0: 'asinh' } },
    'Student-t': { family: 't' },
    '1% missing': { data: withHoles(data, 0.01) },
    '20% missing': { data: withHoles(data, 0.2) },
    '20% missing, diag': { data: withHoles(data, 0.2), covariance: 'diag' },
    'whole numbers': { data: changed(Math.round) },
    'a repeated column': { data: changed((value, cell) => (cell % d === 1 ? values[cell - 1] : value)) },
    'a constant column': { data: changed((value, cell) => (cell % d === 1 ? init.means[0][1] : value)) },
    'arrays of rows': { data: rows },
    records: { data: rows.map((row) => Object.fromEntries(row.map((cell, column) => [`x${column}`, cell]))) },
    'calling thread': { workers: 0 },
    progress: { onProgress: () => undefined },
  };
}

export async function sweep({ scale, seed }) {
  const rows = {};
  for (const shape of shapes.map(scale)) {
    const { data, init } = clusters({ ...shape, varied: true }, seed);
    const plain = await timeIteration(fit, data, { init });
    for (const [name, { data: given = data, ...options }] of Object.entries(corners(shape, data, init))) {
      const { milliseconds, setUp } = await timeIteration(fit, given, { init, ...options }, 2);
      rows[name] = {
        With: name,
        ...rows[name],
        [`${describe(shape)}: iteration, × plain`]: milliseconds / plain.milliseconds,
        [`${shape.d} columns: set-up, ms`]: setUp,
      };
    }
  }
  return Object.values(rows);
}
