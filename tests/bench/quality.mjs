// How near the search comes to the best maximum that is known, over many seeds, and what it spends.
import { pathToFileURL } from 'node:url';
import { max, mean, min, sum } from 'd3-array';
import { fit } from 'mixwell';
import { clusters, fixture, flatten, seeded, times, withHoles } from './support/data.mjs';
import { timed } from './support/timing.mjs';

/** Two fits this close in BIC have found the same maximum. */
const sameMaximum = 0.5;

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

/** One row in 200 is moved to a far cluster of its own. */
function withRareCluster(shape, seed) {
  const { data, k, init } = drawn(shape, seed);
  const { normal } = seeded(seed + 1);
  const centre = times(shape.d, (column) => (column % 2 ? 9 : -9));
  const cell = (value, place) =>
    place % (200 * shape.d) < shape.d ? centre[place % shape.d] + normal() : value;
  return {
    data: { ...data, values: data.values.map(cell) },
    k: k + 1,
    init: { means: [...init.means, centre] },
  };
}

const skew = ({ values, width }) => ({ values: values.map((value) => Math.exp(value / 4)), width });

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
};

async function attempts(library, data, options, seeds) {
  const runs = [];
  for (let seed = 0; seed < seeds; seed++) {
    const { milliseconds, result } = await timed(() => library(data, { ...options, seed, workers: 1 }));
    runs.push({ milliseconds, bic: result.bic, passes: result.toJSON().passes });
  }
  return runs;
}

/** Each library's runs on one table, with how far each falls short of the best that any search has found. */
async function shortfalls(libraries, { data, k, init }, given, seeds) {
  const options = given ? { k } : {};
  const runs = [];
  for (const library of libraries) runs.push(await attempts(library, data, options, seeds));
  const thorough = [await fit(data, { ...options, restarts: given ? 100 : 10 })];
  if (init) thorough.push(await fit(data, { init }));
  const sound = thorough.filter(({ warnings }) =>
    warnings.every(({ code }) => code !== 'collapsed-component'),
  );
  const best = min([...sound, ...runs.flat()], ({ bic }) => bic);
  return runs.map((own) => own.map((run) => ({ ...run, shortfall: run.bic - best })));
}

const reached = (runs) => 100 * mean(runs, ({ shortfall }) => Number(shortfall < sameMaximum));
const meanShortfall = (runs) => Math.round(100 * mean(runs, ({ shortfall }) => shortfall)) / 100;
const time = (runs) => sum(runs, ({ milliseconds }) => milliseconds);

/** `baseline` is the path of another build's `index.js`, which is then run on the same tables. */
export async function quality({ seed, quick, baseline }) {
  const libraries = [fit, ...(baseline ? [(await import(pathToFileURL(baseline).href)).fit] : [])];
  const [draws, seeds] = quick ? [1, 2] : [5, 4];
  const kinds = [
    ...Object.entries(publicSets).map(([name, [columns, k]]) => [
      name,
      [{ data: flatten(fixture(name, columns)), k }],
      draws * seeds,
    ]),
    ...Object.entries(simulations).map(([name, draw]) => [
      name,
      times(draws, (at) => draw(seed + at)),
      seeds,
    ]),
  ];
  const rows = [];
  for (const [name, tables, count] of kinds) {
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
