// How near the search comes to the best maximum that is known, over many seeds, and what it spends.
import { pathToFileURL } from 'node:url';
import { max, mean, min, sum } from 'd3-array';
import { fit } from 'mixwell';
import { clusters, fixture, flatten, seeded, times, withHoles } from './support/data.mjs';
import { timed } from './support/timing.mjs';

/** Two fits this close in BIC have found the same maximum. */
export const sameMaximum = 0.5;

const publicSets = {
  faithful: [['eruptions', 'waiting'], 3],
  iris: [['Sepal.Length', 'Sepal.Width', 'Petal.Length', 'Petal.Width'], 3],
  galaxies: [['velocity'], 4],
  diabetes: [['glucose', 'insulin', 'sspg'], 3],
  wreath: [['x', 'y'], 14],
};

function drawn(shape, seed, change = (data) => data) {
  const { data, init } = clusters({ varied: true, ...shape }, seed);
  return { data: change(data), k: shape.k, init };
}

/** One row in `every` is moved to a cluster of its own, at `far` in each column. */
function withRareCluster({ every = 200, far = 9, ...shape }, seed) {
  const { data, k, init } = drawn(shape, seed);
  const { normal } = seeded(seed + 1);
  const centre = times(shape.d, (column) => (column % 2 ? far : -far));
  const cell = (value, place) =>
    place % (every * shape.d) < shape.d ? centre[place % shape.d] + normal() : value;
  return {
    data: { ...data, values: data.values.map(cell) },
    k: k + 1,
    init: { means: [...init.means, centre] },
  };
}

const skew = ({ values, width }) => ({ values: values.map((value) => Math.exp(value / 4)), width });

/** One row in `every` is drawn evenly from a cube that reaches `far` from the origin. */
function withBackground({ every, far, ...shape }, seed) {
  const { uniform } = seeded(seed + 1);
  const cell = (value, place) => (place % (every * shape.d) < shape.d ? far * (2 * uniform() - 1) : value);
  return drawn(shape, seed, ({ values, width }) => ({ values: values.map(cell), width }));
}

/** Two rings, one inside the other. */
function rings(n, seed) {
  const { uniform, normal } = seeded(seed);
  const point = (row) => {
    const [angle, radius] = [2 * Math.PI * uniform(), 4 + 4 * (row % 2) + 0.4 * normal()];
    return [radius * Math.cos(angle), radius * Math.sin(angle)];
  };
  return { data: flatten(times(n, point)), k: 8 };
}

/** Seven by seven clusters, which look like one blur to a fit with few components. */
function lattice(n, seed) {
  const { normal } = seeded(seed);
  const point = (row) => [row % 7, Math.floor(row / 7) % 7].map((place) => 8 * place + normal());
  return { data: flatten(times(n, point)), k: 49 };
}

/** Each draws a table afresh, with its true k, and a start at the truth where that is a Gaussian mixture. */
const simulations = {
  Clean: (seed) => drawn({ n: 3000, d: 4, k: 5, distance: 10 }, seed),
  Overlapping: (seed) => drawn({ n: 1500, d: 2, k: 5, distance: 3 }, seed),
  Skewed: (seed) => ({ ...drawn({ n: 1000, d: 3, k: 3, distance: 6 }, seed, skew), init: undefined }),
  'A rare cluster': (seed) => withRareCluster({ n: 6000, d: 5, k: 3, distance: 5 }, seed),
  Wide: (seed) => drawn({ n: 1500, d: 24, k: 3, distance: 5 }, seed),
  'Missing cells': (seed) =>
    drawn({ n: 800, d: 4, k: 3, distance: 5 }, seed, (data) => withHoles(data, 0.15)),
  'Few rows': (seed) => drawn({ n: 70, d: 3, k: 3, distance: 6 }, seed),
  'Far outliers': (seed) => withBackground({ n: 800, d: 3, k: 3, distance: 6, every: 100, far: 60 }, seed),
  'An even background': (seed) =>
    withBackground({ n: 900, d: 2, k: 3, distance: 8, every: 6, far: 20 }, seed),
  'Many clusters': (seed) => drawn({ n: 1500, d: 3, k: 15 + (seed % 16), distance: 30 }, seed),
  'A rare cluster in 100,000 rows': (seed) =>
    withRareCluster({ n: 100_000, d: 4, k: 3, distance: 6, every: 2000 }, seed),
  'A rare cluster in 20 columns': (seed) =>
    withRareCluster({ n: 12_000, d: 20, k: 3, distance: 6, every: 80, far: 1.2 }, seed),
  'A lattice': (seed) => lattice(2500, seed),
  Rings: (seed) => rings(600, seed),
};

/** Each kind's name and tables: one of a public set, and `draws` of a simulation. */
export const kindsOfData = (seed, draws) => [
  ...Object.entries(publicSets).map(([name, [columns, k]]) => [
    name,
    [{ data: flatten(fixture(name, columns)), k }],
  ]),
  ...Object.entries(simulations).map(([name, draw]) => [name, times(draws, (at) => draw(seed + at))]),
];

/** The lowest BIC from many restarts, and from a start at the truth. */
export async function thoroughBest({ data, k, init }, given) {
  const fits = [await fit(data, given ? { k, restarts: 100 } : { restarts: 10 })];
  if (init) fits.push(await fit(data, { init }));
  const sound = fits.filter(({ warnings }) => warnings.every(({ code }) => code !== 'collapsed-component'));
  return min(sound, ({ bic }) => bic);
}

async function attempts(library, data, options, seeds) {
  const runs = [];
  for (let seed = 0; seed < seeds; seed++) {
    const { milliseconds, result } = await timed(() => library(data, { ...options, seed, workers: 1 }));
    runs.push({ milliseconds, bic: result.bic, passes: result.toJSON().passes });
  }
  return runs;
}

/** Each library's runs on one table, with how far each falls short of the best that any search has found. */
async function shortfalls(libraries, table, given, seeds) {
  const options = given ? { k: table.k } : {};
  const runs = [];
  for (const library of libraries) runs.push(await attempts(library, table.data, options, seeds));
  const best = min([await thoroughBest(table, given), ...runs.flat().map(({ bic }) => bic)]);
  return runs.map((own) => own.map((run) => ({ ...run, shortfall: run.bic - best })));
}

const reached = (runs) => 100 * mean(runs, ({ shortfall }) => Number(shortfall < sameMaximum));
const meanShortfall = (runs) => Math.round(100 * mean(runs, ({ shortfall }) => shortfall)) / 100;
const time = (runs) => sum(runs, ({ milliseconds }) => milliseconds);

/** `baseline` is the path of another build's `index.js`, which is then run on the same tables. */
export async function quality({ seed, quick, baseline }) {
  const libraries = [fit, ...(baseline ? [(await import(pathToFileURL(baseline).href)).fit] : [])];
  const [draws, seeds] = quick ? [1, 2] : [5, 4];
  const rows = [];
  for (const [name, tables] of kindsOfData(seed, draws)) {
    const count = (draws * seeds) / tables.length;
    for (const given of [true, false]) {
      const results = [];
      for (const table of tables) results.push(await shortfalls(libraries, table, given, count));
      const [own, other] = libraries.map((_, index) => results.flatMap((runs) => runs[index]));
      rows.push({
        Data: name,
        k: given ? 'given' : 'chosen',
        'Best reached, %': reached(own),
        'Mean shortfall': meanShortfall(own),
        Worst: Math.round(100 * max(own, ({ shortfall }) => shortfall)) / 100,
        Passes: mean(own, ({ passes }) => passes),
        ...(other && {
          'Baseline: reached, %': reached(other),
          'Its mean shortfall': meanShortfall(other),
          'Its time, ×': time(other) / time(own),
        }),
      });
    }
  }
  return rows;
}
