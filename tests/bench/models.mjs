// Whole fits of the other models against hmmlearn, statsmodels and survreg.
import { csvFormatRows } from 'd3-dsv';
import { fitCensoredRegression, fitHmm, fitStateSpace } from 'mixwell/models';
import { fixture, seeded, times } from './support/data.mjs';
import { modelPeers, runPeer } from './support/peers.mjs';
import { asHigh, atLeast } from './support/report.mjs';
import { fastest } from './support/timing.mjs';

/** States that last about ten rows, and whose Gaussians overlap. */
function chain(rows, width, k) {
  const { uniform, normal } = seeded();
  const means = times(k, (j) => times(width, (c) => (c ? normal() : 2 * j)));
  let state = 0;
  return times(rows, () => {
    if (uniform() < 0.1) state = Math.floor(uniform() * k);
    return means[state].map((mean) => mean + normal());
  });
}

function walk(rows, { persistence = 1, bend = 0, missing = 0 } = {}) {
  const { uniform, normal } = seeded();
  let [level, slope] = [0, 0];
  return times(rows, () => {
    level = persistence * level + (slope += bend * normal()) + normal();
    return [uniform() < missing ? NaN : level + 2 * normal()];
  });
}

/** The response comes first, and about half of it is censored at 0. */
function censored(rows, width) {
  const { normal } = seeded();
  return times(rows, () => {
    const inputs = times(width, normal);
    return [
      Math.max(
        0,
        inputs.reduce((sum, input) => sum + input / 2, normal()),
      ),
      ...inputs,
    ];
  });
}

const hmm = (name, rows, k) => ({ name: `HMM, ${name}`, peer: 'hmmlearn', rows, options: { k } });
const stateSpace = (name, rows, model) => ({
  name: `${model}, ${name}`,
  peer: 'statsmodels',
  rows,
  options: { model },
});
const regression = (name, rows) => ({
  name: `censored, ${name}`,
  peer: 'survreg',
  rows,
  options: { lower: 0 },
});

const cases = [
  hmm('geyser, k = 2', () => fixture('geyser', ['waiting']), 2),
  hmm('3,000 × 2, k = 3', () => chain(3000, 2, 3), 3),
  hmm('100,000 × 1, k = 3', () => chain(100_000, 1, 3), 3),
  hmm('10,000 × 8, k = 6', () => chain(10_000, 8, 6), 6),
  stateSpace('Nile', () => fixture('Nile', ['flow']), 'level'),
  stateSpace('100,000 rows', () => walk(100_000), 'level'),
  stateSpace('20,000 rows, a tenth missing', () => walk(20_000, { missing: 0.1 }), 'level'),
  stateSpace('1,000 rows', () => walk(1000, { bend: 0.1 }), 'trend'),
  stateSpace('50,000 rows', () => walk(50_000, { bend: 0.1 }), 'trend'),
  stateSpace('50,000 rows', () => walk(50_000, { persistence: 0.9 }), 'ar1'),
  regression('Tobin', () => fixture('tobin', ['durable', 'age', 'quant'])),
  regression('100,000 × 5', () => censored(100_000, 5)),
  regression('20,000 × 40', () => censored(20_000, 40)),
];

const targets = { hmmlearn: 2, statsmodels: 2, survreg: 1 };

/** A function that makes one whole fit. */
function ourFit({ peer, rows, options }) {
  if (peer !== 'survreg') return () => (peer === 'hmmlearn' ? fitHmm : fitStateSpace)(rows, options);
  const [x, y] = [rows.map((row) => row.slice(1)), rows.map(([response]) => response)];
  return () => fitCensoredRegression(x, y, options);
}

function measurePeer(task) {
  return task.peer === 'survreg'
    ? runPeer(modelPeers, ['models.R', task.repeats], `${csvFormatRows(task.rows)}\n`)
    : runPeer(modelPeers, ['models.py'], JSON.stringify(task));
}

export async function models({ scale }) {
  const results = [];
  for (const { name, peer, options, rows: makeRows } of cases) {
    const all = makeRows();
    const rows = all.slice(0, scale({ n: all.length }).n);
    const task = { peer, options, rows, repeats: rows.length > 5000 ? 2 : 20 };
    const { milliseconds, result: model } = await fastest(ourFit(task), {
      repeats: task.repeats,
      budget: 1000,
    });
    const theirs = await measurePeer(task);
    const { logLikelihood } = theirs.matrices
      ? await fitStateSpace(rows, { model: { ...model, ...theirs.matrices }, maxIterations: 0 })
      : theirs;
    results.push({
      Model: name,
      Peer: peer,
      'Mixwell, ms': milliseconds,
      'Peer, ms': theirs.milliseconds,
      'Mixwell, ×': atLeast(targets[peer], theirs.milliseconds / milliseconds),
      Gain: asHigh(model.logLikelihood - logLikelihood, rows.length),
    });
  }
  return results;
}
