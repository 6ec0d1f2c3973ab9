import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';
import { describe, expect, test } from 'vitest';
import { createMixture, fit, fitStream, load, type StreamOptions } from '../../web/lib/index.js';
import { blobs, expectClose, expectRefusal, mapCells, sum, times, withHoles, type Rows } from './support.js';

/** More than a stream's sample holds. */
const { rows, truth } = blobs({ n: 300_000, gap: 5 });

const chunked = (all: Rows, size: number) =>
  times(Math.ceil(all.length / size), (index) => all.slice(index * size, (index + 1) * size));

/** WebAssembly's memory counts as external. The second collection waits for the first to free its buffers. */
function liveBytes(): number {
  setFlagsFromString('--expose-gc');
  runInNewContext('gc(); gc();');
  const { external, heapUsed } = process.memoryUsage();
  return external + heapUsed;
}

test('one pass over 10 million rows is within 0.001 a row of the batch fit, in constant memory', async () => {
  const source = await createMixture({
    weights: [5, 3, 2],
    means: [[0], [3], [7]],
    covariances: [[[1]], [[2]], [[0.5]]],
  });
  const { values } = await source.sample(1e7, { workers: 0 });
  const held: number[] = [];
  function* chunks() {
    for (let first = 0; first < values.length; first += 1e5) {
      if (first === 1e6 || first === 99e5) held.push(liveBytes());
      yield values.subarray(first, first + 1e5);
    }
  }
  const model = await fitStream(chunks(), { k: 3, workers: 0 });
  // The rows in between come to 71 MB.
  expect(held[1] - held[0]).toBeLessThan(5e6);

  const batch = await fit(values, { init: source, tolerance: 100 });
  const streamed = await fit(values, { init: model, maxIterations: 0 });
  expect(model.rowCount).toBeCloseTo(1e7, -1);
  expect(batch.converged).toBe(true);
  expect((batch.logLikelihood - streamed.logLikelihood) / 1e7).toBeLessThan(0.001);
  // A sample alone would be out by about 0.001.
  expect(Math.abs(streamed.logLikelihood - model.logLikelihood) / 1e7).toBeLessThan(5e-5);
});

test('the size of the chunks changes nothing, nor whether they are awaited', async () => {
  async function* slowly() {
    yield [];
    yield* chunked(rows, 7001);
  }
  const model = await fitStream(chunked(rows, 500), { k: 3 });
  expect((await fitStream(slowly(), { k: 3 })).toJSON()).toEqual(model.toJSON());
  expect((await load(JSON.stringify(model))).toJSON()).toEqual(model.toJSON());
});

test('a short stream is an ordinary fit', async () => {
  const few = rows.slice(0, 900);
  expect((await fitStream(chunked(few, 100))).toJSON()).toEqual((await fit(few)).toJSON());
});

test.each<[string, Rows, StreamOptions]>([
  ['a structure', rows, { covariance: 'VEV' }],
  ['missing cells', withHoles(rows, 0.1), {}],
  ['Student-t components', rows, { family: 't' }],
  ['a transform', mapCells(rows, Math.exp), { transform: { 0: 'log', 1: 'log' } }],
  ['a prior and noise', rows, { prior: true, noise: true }],
])('takes %s', async (_, data, options) => {
  const model = await fitStream(chunked(data, 10_000), { k: 3, ...options });
  const batch = await fit(data, { k: 3, restarts: 2, ...options });
  for (const logLikelihood of [sum(await model.logDensity(data)), model.logLikelihood])
    expect(Math.abs(batch.logLikelihood - logLikelihood) / data.length).toBeLessThan(0.001);
});

test('takes weights with each chunk', async () => {
  const rowWeights = times(3000, (row) => (row % 3 === 0 ? 4 : 1));
  const model = await fitStream(
    chunked(rows, 3000).map((data) => ({ data, rowWeights })),
    { k: 3 },
  );
  expectClose(model.weights, [4 / 6, 1 / 6, 1 / 6], 0.01);
  expectClose(model.rowCount, 2 * rows.length, 1e-6);
});

describe('whatever the order', async () => {
  const batch = await fit(rows, { k: 3 });
  const byCluster = [0, 1, 2].flatMap((cluster) => rows.filter((_, row) => truth[row] === cluster));

  test.each<[string, () => Rows, StreamOptions]>([
    ['by cluster, with k to choose', () => byCluster, { covariance: 'full' }],
    ['by a column', () => rows.toSorted((a, b) => b[1] - a[1]), { k: 3 }],
  ])('finds the batch fit from rows sorted %s', async (_, sorted, options) => {
    const model = await fitStream([sorted()], options);
    expectClose(model, { weights: batch.weights, means: batch.means, rowCount: rows.length }, 0.02);
    expect((batch.logLikelihood - sum(await model.logDensity(rows))) / rows.length).toBeLessThan(2e-4);
    expect(Math.abs(batch.logLikelihood - model.logLikelihood) / rows.length).toBeLessThan(0.01);
  });

  test('gives every part of a drift its share', async () => {
    const model = await fitStream([new Float64Array(1e6).map((_, row) => row / 1e6)], { k: 1 });
    expectClose(model, { means: [[1 / 2]], covariances: [[[1 / 12]]] }, 1e-4);
  });

  test('keeps a few heavy rows that came first', async () => {
    const heavy = { data: times(100, (row) => -50 + row / 99), rowWeights: times(100, () => 9000) };
    const model = await fitStream([heavy, rows.map(([cell]) => cell)], { k: 2 });
    expectClose([model.weights, model.means[0]], [[0.75, 0.25], [-49.5]], 1e-4);
  });

  test('takes a column that begins late', async () => {
    const late = rows.map((row, index) => (index < 100_000 ? [row[0], NaN] : row));
    const model = await fitStream([late], { k: 3 });
    expectClose(model.means, batch.means, 0.02);
  });

  test('allows for one late row that is unlike all the rest', async () => {
    const skewed = Float64Array.from(rows, ([cell]) => Math.exp(cell));
    const model = await fitStream([skewed, [-1e6], skewed], { k: 3, transform: 'auto' });
    expect(model.transform).toEqual({ 0: 'asinh' });
    expect((await model.logDensity([-1e6]))[0]).toBeGreaterThan(-50);
  });
});

test('reports the model so far', async () => {
  const heard: number[][] = [];
  await fitStream([rows], { k: 3, onProgress: ({ fraction, best }) => heard.push([fraction, best.k]) });
  expect([heard[0], heard.at(-1)]).toEqual([
    [0, 3],
    [1, 3],
  ]);
});

test('an abort does not wait for a source that has stalled, and closes it when it wakes', async () => {
  const controller = new AbortController();
  let wake = () => {};
  let closed = false;
  async function* stalling() {
    try {
      yield rows;
      controller.abort(new Error('enough'));
      await new Promise<void>((resolve) => (wake = resolve));
      yield rows;
    } finally {
      closed = true;
    }
  }
  await expect(fitStream(stalling(), { k: 3, signal: controller.signal })).rejects.toThrow('enough');
  wake();
  await expect.poll(() => closed).toBe(true);
});

test('refuses bad streams by name', async () => {
  await expectRefusal(fitStream([], { k: 2 }), 'invalid-data', 'no rows');
  await expectRefusal(fitStream(3 as never), 'invalid-option', '`chunks`');
  await expectRefusal(fitStream([rows, [[1, 2, 3]]], { k: 3 }), 'invalid-data', '2 columns');
  await expectRefusal(fitStream([rows, [[1, Infinity]]], { k: 3 }), 'invalid-data', 'Row 300000', 'infinite');
  await expectRefusal(
    fitStream([rows], { algorithm: 'hard' as never }),
    'incompatible-options',
    '`algorithm`',
  );
  await expectRefusal(fitStream([[1], [0]], { transform: { 0: 'log' } }), 'invalid-data', 'Row 1', 'above 0');
  await expectRefusal(fitStream([{ data: [1], rowWeights: [0] }]), 'invalid-option', '`rowWeights`');
  await expectRefusal(fitStream([rows], { labels: [0] } as never), 'incompatible-options', '`labels`');
});

describe('a stream of records has the columns that `fit` finds', () => {
  const few = blobs({ n: 5000, d: 3 }).rows;
  const inChunks = (records: object[], size: number) =>
    times(Math.ceil(records.length / size), (index) => records.slice(index * size, (index + 1) * size));

  test.each([
    ['null at first', few.map(([x, y, z], row) => ({ x: row < 100 ? null : x, y, z, name: 'a' }))],
    ['absent from empty records at first', few.map(([x, y, z], row) => (row < 100 ? {} : { x, y, z }))],
    ['absent later', few.map(([x, y, z], row) => (row < 4000 ? { x, y, z } : { z, x }))],
    ['absent from the whole first batch', few.map(([x, y, z], row) => (row < 4500 ? { x, y } : { z, x, y }))],
    ['null in the whole first batch', few.map(([x, y, z], row) => ({ x, y: row < 4500 ? null : y, z }))],
  ])('with a column that is %s', async (_, records) => {
    const { columns, means, logLikelihood } = await fit(records, { k: 3 });
    for (const size of [7, 100, 5000]) {
      const model = await fitStream(inChunks(records, size), { k: 3 });
      expect(model.columns).toEqual(columns);
      expectClose(model, { means, logLikelihood }, 1e-4);
    }
  });

  test('also when a column first comes after the sample is full', async () => {
    const records = rows.map(([x, y], row) => (row < 280_000 ? { y } : { x, y }));
    const model = await fitStream(inChunks(records, 1000), { k: 1, noise: false });
    const whole = await fit(records, { k: 1, noise: false });
    expect(model).toMatchObject({ columns: ['y', 'x'], rowCount: 300_000, candidates: [] });
    expectClose(model.means, whole.means, 0.02);
  });

  test('also when `transform` names a column that is null in the whole first batch', async () => {
    const records = few.map(([x, y], row) => ({ x, y: row < 4500 ? null : y }));
    const options = { k: 1, transform: { y: 'asinh' } } as const;
    expectClose(
      (await fitStream(inChunks(records, 100), options)).means,
      (await fit(records, options)).means,
      1e-4,
    );
  });

  test('and refuses what `fit` does', async () => {
    await expectRefusal(fitStream([[{ x: 'a', y: 1 }], [{ x: 2, y: 3 }]]), 'invalid-data', "column 'x'");
    await expectRefusal(
      fitStream([[{ x: 1 }], [{ x: 2 }]], { columns: ['x', 'y'] }),
      'invalid-option',
      '`columns[1]`',
    );
    await expectRefusal(fitStream([[{ name: 'a' }]]), 'invalid-data', 'no column of numbers');
  });
});

test('a stream of bare rows is refused, with the two ways to say what is meant', async () => {
  const pairs = rows.slice(0, 100);
  await expectRefusal(fitStream(pairs), 'invalid-data', '[[x, y]]', '{ values, width: 1 }');
  expect((await fitStream(pairs.map((row) => [row]))).columns).toHaveLength(2);
  expect((await fitStream(pairs.map((values) => ({ values, width: 1 })))).rowCount).toBe(200);
});
