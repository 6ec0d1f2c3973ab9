// What a pass of each variant costs, and how many each needs.
import { fit } from 'mixwell';
import { clusters, describe, fixture } from './support/data.mjs';
import { python } from './support/peers.mjs';
import { atLeast, atMost } from './support/report.mjs';
import { timeIteration } from './support/timing.mjs';

const shapes = [
  { n: 200_000, d: 2, k: 3 },
  { n: 50_000, d: 10, k: 10 },
];
const algorithms = ['hard', 'annealed', 'online', 'generalized', 'alpha', 'variational'];

/** Each with the most that its pass may cost, in plain passes. */
const rivals = [
  ...algorithms.map((algorithm) => [algorithm, { algorithm }, 1.5]),
  ['conjugate-gradient', { accelerate: 'conjugate-gradient' }, 1.5],
  ['Student-t', { family: 't' }, 2],
];

export async function variants({ scale, seed }) {
  const rows = [];
  for (const shape of shapes.map(scale)) {
    const { data, init } = clusters(shape, seed);
    const plain = await timeIteration(fit, data, { init });
    for (const [name, options, most] of rivals) {
      const { milliseconds } = await timeIteration(fit, data, { init, ...options });
      const peer = name === 'variational' && (await python('variational', data, { k: shape.k }));
      rows.push({
        Shape: describe(shape),
        Variant: name,
        'Cost, in plain passes': atMost(most, milliseconds / plain.milliseconds),
        ...(peer && { 'Over scikit-learn, ×': atLeast(5, peer / milliseconds) }),
      });
    }
  }
  return rows;
}

/** On two Gaussians that overlap, from one start. */
export async function passes() {
  const data = fixture('overlap1d', ['x1'], 'cases');
  const methods = {
    em: { accelerate: false },
    generalized: { algorithm: 'generalized' },
    'alpha 0': { algorithm: 'alpha', alpha: 0 },
    'alpha 0.8': { algorithm: 'alpha' },
    squarem: { accelerate: 'squarem' },
    'conjugate-gradient': { accelerate: 'conjugate-gradient' },
    default: {},
  };
  const rows = [];
  for (const [name, options] of Object.entries(methods)) {
    const { iterations } = await fit(data, { init: { means: [[0], [3]] }, ...options });
    rows.push({ Method: name, Passes: String(iterations) });
  }
  return rows;
}
