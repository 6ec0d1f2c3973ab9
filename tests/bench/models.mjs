// Whole fits of the other models against hmmlearn, statsmodels and survreg, on the built package.
// Run it alone with `node tests/bench/models.mjs [pattern]`. Times are the least processor time of several fits.
import { execFileSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { csvFormatRows, csvParse } from 'd3-dsv';
import { randomLcg, randomNormal } from 'd3-random';
import { fitCensoredRegression, fitHmm, fitStateSpace } from '../../dist/models.js';
import { root } from '../../scripts/shell.js';
import { condaEnvironment } from '../../scripts/toolchain/conda.js';

const times = (length, make) => Array.from({ length }, (_, index) => make(index));

const fixture = (name, columns) =>
  csvParse(readFileSync(join(root, `tests/fixtures/data/${name}.csv`), 'utf8')).map((record) =>
    columns.map((column) => Number(record[column])),
  );

function seeded() {
  const uniform = randomLcg(1);
  return { uniform, normal: randomNormal.source(uniform)() };
}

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

async function measureOurs(task) {
  const fit = ourFit(task);
  let [milliseconds, model] = [Infinity];
  for (let repeat = 0; repeat <= task.repeats; repeat++) {
    const before = process.cpuUsage();
    model = await fit();
    const { user, system } = process.cpuUsage(before);
    milliseconds = Math.min(milliseconds, (user + system) / 1000);
  }
  return { milliseconds, model };
}

function measurePeer(task, environment, folder) {
  const file = join(folder, 'case');
  const [program, script, text] =
    task.peer === 'survreg'
      ? ['Rscript', 'models.R', csvFormatRows(task.rows)]
      : ['python', 'models.py', JSON.stringify(task)];
  writeFileSync(file, `${text}\n`);
  const env = { ...process.env, OMP_NUM_THREADS: '1', OPENBLAS_NUM_THREADS: '1' };
  const parameters = [join(root, 'tests/bench/peers', script), file, task.repeats];
  return JSON.parse(execFileSync(join(environment, 'bin', program), parameters, { env, encoding: 'utf8' }));
}

/** For each case: both times, their ratio and its target, and how far our log-likelihood is above the peer's. */
export async function measureModels(pattern = /./) {
  const packages = ['python=3.12', 'hmmlearn', 'statsmodels', 'r-base', 'r-survival'];
  const environment = await condaEnvironment('model-peers', packages);
  const folder = mkdtempSync(join(tmpdir(), 'mixwell-bench-'));
  const results = [];
  try {
    for (const { name, peer, options, rows: makeRows } of cases.filter(({ name }) => pattern.test(name))) {
      const rows = makeRows();
      const task = { peer, options, rows, repeats: rows.length > 5000 ? 2 : 20 };
      const { milliseconds, model } = await measureOurs(task);
      const theirs = measurePeer(task, environment, folder);
      const { logLikelihood } = theirs.matrices
        ? await fitStateSpace(rows, { model: { ...model, ...theirs.matrices }, maxIterations: 0 })
        : theirs;
      results.push({
        ...{ name, peer, milliseconds, peerMilliseconds: theirs.milliseconds },
        ratio: theirs.milliseconds / milliseconds,
        target: targets[peer],
        logLikelihoodLead: model.logLikelihood - logLikelihood,
      });
    }
  } finally {
    rmSync(folder, { recursive: true });
  }
  return results;
}

if (import.meta.url === pathToFileURL(process.argv[1]).href)
  console.table(await measureModels(new RegExp(process.argv[2] ?? '.')));
