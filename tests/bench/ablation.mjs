// What each of the search's numbers is worth: the same fits are made with it, and with its rule switched off.
import { execFile } from 'node:child_process';
import { existsSync } from 'node:fs';
import { readFile, writeFile } from 'node:fs/promises';
import { availableParallelism } from 'node:os';
import { dirname, join } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { promisify } from 'node:util';
import { mean, min, sum } from 'd3-array';
import { kindsOfData, sameMaximum, thoroughBest } from './quality.mjs';
import { times } from './support/data.mjs';
import { buildTunable, tunedNumbers } from './support/tunable.mjs';

const never = 1e9;

/** The value that switches each number's rule off or, where the search cannot do without it, a far one. */
const off = {
  firstRows: 256,
  rowsPerMean: 0,
  growth: 16,
  maxRows: 5000,
  maxCells: 0,
  maxWideCells: 0,
  starts: 1,
  trustedShare: 1,
  pseudoRows: 1e-6,
  rowsPerProbe: 1e6,
  firstPasses: 2,
  patience: 0,
  tie: 0,
  sameMaximum: 5,
  closeMaximum: 0,
  alike: 0,
  contenders: 1,
  moves: 0,
  roundsPerSign: 0,
  spareCost: 0,
  rankedSplits: 0,
  newborn: 1,
  crisp: 0,
  strays: 1,
  strayChance: 1e-12,
  strayGroups: 0,
  pooledShare: 0,
  budgetPasses: 0,
  minPasses: 0,
  minWork: 0,
  minGain: never,
  overheadRows: 0,
  minPenalty: never,
  ampleRows: 1,
  fewRowsPenalty: 0,
  maxNoise: 1,
  tailShare: never,
  minTail: 0,
  noisePrice: 0,
  evenRows: never,
  unevenness: 1,
  progressStep: 0,
};

/** The fits of each kind, with k given and chosen. Kinds with more cells get fewer. */
function trials() {
  return kindsOfData(1, 8).flatMap(([kind, tables]) =>
    [true, false].flatMap((given) => {
      const large = tables[0].data.values.length > 30_000 || tables[0].k > 14;
      const count = (large ? 2 : 6) * (given ? 2 : 1);
      return times(count, (seed) => {
        const draw = seed % tables.length;
        return { name: [kind, draw, given].join(), table: tables[draw], given, seed };
      });
    }),
  );
}

/** Prints the result of every trial. The numbers are read as the core starts, so each setting has a process. */
async function printFits(library) {
  const { fit } = await import(pathToFileURL(library).href);
  const fits = [];
  for (const { table, given, seed } of trials()) {
    const before = process.cpuUsage();
    const model = await fit(table.data, { ...(given && { k: table.k }), seed, workers: 1 });
    fits.push({ bic: model.bic, passes: model.toJSON().passes, time: process.cpuUsage(before).user });
  }
  console.log(JSON.stringify(fits));
}

async function fitsWith(library, env = {}) {
  const command = [fileURLToPath(import.meta.url), library];
  const { stdout } = await promisify(execFile)(process.execPath, command, {
    env: { ...process.env, ...env },
  });
  return JSON.parse(stdout);
}

/** The lowest BIC of each trial's table from a thorough search. It is kept in `file` for the next run. */
async function bestKnown(file) {
  const known = existsSync(file) ? JSON.parse(await readFile(file, 'utf8')) : {};
  const all = trials();
  for (const { name, table, given } of all) known[name] ??= await thoroughBest(table, given);
  await writeFile(file, JSON.stringify(known));
  return all.map(({ name }) => known[name]);
}

/** A fit that misses a cluster falls short by hundreds, which would drown all the others in a mean. */
const greatestShortfall = 20;

function compare(fits, usual, best) {
  const shortfalls = fits.map(({ bic }, at) => Math.max(0, bic - min([best[at], usual[at].bic])));
  const ratio = (key) => Math.exp(mean(fits, (fit, at) => Math.log(fit[key] / usual[at][key])));
  return {
    'Best reached, %': 100 * mean(shortfalls, (shortfall) => Number(shortfall < sameMaximum)),
    'Mean shortfall': mean(shortfalls, (shortfall) => Math.min(shortfall, greatestShortfall)),
    Higher: sum(fits, ({ bic }, at) => Number(bic > usual[at].bic + sameMaximum)),
    Lower: sum(fits, ({ bic }, at) => Number(bic < usual[at].bic - sameMaximum)),
    'Passes, ×': ratio('passes'),
    'Time, ×': sum(fits, ({ time }) => time) / sum(usual, ({ time }) => time),
  };
}

export async function ablation({ quick }) {
  const numbers = await tunedNumbers();
  const names = Object.keys(numbers).slice(0, quick ? 2 : undefined);
  const unlisted = names.filter((name) => !Object.hasOwn(off, name));
  if (unlisted.length > 0) throw new Error(`Give these a value in \`off\`: ${unlisted.join(', ')}.`);

  const library = await buildTunable();
  const [best, usual] = await Promise.all([
    bestKnown(join(dirname(library), '../best.json')),
    fitsWith(library),
  ]);
  const rows = [];
  const waiting = names.entries();
  const work = async () => {
    for (const [at, name] of waiting) {
      const fits = await fitsWith(library, { [`MIXWELL_${name}`]: off[name] });
      rows[at] = { Number: name, Value: numbers[name], Off: off[name], ...compare(fits, usual, best) };
    }
  };
  await Promise.all(times(availableParallelism(), work));
  return [
    { Number: `None, in ${usual.length} fits`, Value: '', Off: '', ...compare(usual, usual, best) },
    ...rows,
  ];
}

if (process.argv[1] === fileURLToPath(import.meta.url)) await printFits(process.argv[2]);
