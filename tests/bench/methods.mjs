// A fitted model's methods, against scikit-learn's where it has them.
import { createMixture } from 'mixwell';
import { clusters, describe, times, withHoles } from './support/data.mjs';
import { python } from './support/peers.mjs';
import { fastest } from './support/timing.mjs';

const shapes = [
  { n: 500_000, d: 2, k: 5 },
  { n: 50_000, d: 16, k: 8 },
];

export async function methods({ scale, seed }) {
  const rows = [];
  for (const shape of shapes.map(scale)) {
    const { data, init } = clusters(shape, seed);
    const holed = withHoles(data, 0.05);
    const model = await createMixture(init);
    const scorer = await model.scorer();
    const peer = await python('methods', data, { means: init.means });
    const calls = {
      predict: () => model.predict(data),
      predictProba: () => model.predictProba(data),
      logDensity: () => model.logDensity(data),
      sample: () => model.sample(shape.n),
      outlierScore: () => model.outlierScore(data),
      'predict, 5% missing': () => model.predict(holed),
      'outlierScore, 5% missing': () => model.outlierScore(holed),
      'impute, 5% missing': () => model.impute(holed),
      'predict, one row': () => model.predict(init.means.slice(0, 1)),
      'scorer, 1,000 rows one by one': () => times(1000, () => scorer.predict(init.means[0])),
      condition: () => model.condition([null, ...init.means[0].slice(1)]),
    };
    for (const [name, call] of Object.entries(calls)) {
      const { milliseconds } = await fastest(call);
      rows.push({
        Shape: describe(shape),
        Method: name,
        'Mixwell, ms': milliseconds,
        ...(name in peer && { 'scikit-learn, ms': peer[name], 'Mixwell, ×': peer[name] / milliseconds }),
      });
    }
  }
  return rows;
}
