// No test here measures time. Each gives a fit work that never ends, so that only the limit can end it.
import { describe, expect, test } from 'vitest';
import { fit, fitStream, load, start, type FitOptions, type Mixture } from '../../web/lib/index.js';
import {
  fitCensoredRegression,
  fitHmm,
  fitStateSpace,
  load as loadOther,
  startHmm,
} from '../../web/lib/models/index.js';
import { adjustedRand, blobs, expectClose, expectRefusal, random, sum, times, type Rows } from './support.js';

const endless = { tolerance: 0, maxIterations: Infinity } as const;
const ample = 1e7;
const small = blobs({ n: 400, gap: 8 });
const large = blobs({ n: 50_000, gap: 8 });

const { normal } = random(0);
const series = times(3000, (t) => 4 * (Math.floor(t / 50) % 2) + normal());
const x = times(300, normal);
const y = x.map((input) => Math.max(0, input + normal()));

function expectCutShort(model: Pick<Mixture, 'stopReason' | 'converged' | 'warnings'>): void {
  expect(model).toMatchObject({ stopReason: 'time-limit', converged: false });
  expect(model.warnings.map(({ code }) => code)).toContain('time-limit');
}

async function expectScoredOn(rows: Rows, model: Mixture): Promise<void> {
  expect(model.rowCount).toBe(rows.length);
  expectClose(model.logLikelihood, sum(await model.logDensity(rows)), 1e-6);
  // A subsample's score would be far higher than the winner's.
  for (const { bic } of model.candidates) expect(bic).toBeGreaterThanOrEqual(model.bic - 0.1);
}

const variants: FitOptions[] = [
  {},
  { k: 3 },
  { k: 3, workers: 0 },
  { k: [2, 3, 4], workers: 2 },
  { k: 3, restarts: 10_000 },
  { k: 3, noise: true },
  { k: 3, family: 't' },
  { transform: 'auto' },
  { init: { means: large.means } },
  { k: 3, algorithm: 'annealed' },
  { k: 3, algorithm: 'online' },
  { algorithm: 'variational' },
];

describe('a mixture', () => {
  test.each(variants)('is scored on all the rows, wherever the limit falls: %j', async (options) => {
    for (const timeLimit of [0, 60]) {
      const model = await fit(large.rows, { ...endless, ...options, timeLimit });
      expectCutShort(model);
      await expectScoredOn(large.rows, model);
    }
  });

  test('is the best so far', async () => {
    const model = await fit(small.rows, { k: 3, ...endless, timeLimit: 500 });
    expectCutShort(model);
    expectClose(model.logLikelihood, (await fit(small.rows, { k: 3 })).logLikelihood, 1e-4);
  });

  test('obeys known labels', async () => {
    const labels = small.truth.map((label, row) => (row < 30 ? 2 - label : -1));
    const model = await fit(small.rows, { k: 3, labels, timeLimit: 0 });
    expect([...(await model.predict(small.means))]).toEqual([2, 1, 0]);
  });

  test('is saved without its limit, and can be bootstrapped later', async () => {
    const model = await load(JSON.stringify(await fit(small.rows, { k: 3, timeLimit: 0 })));
    expectCutShort(model);
    expect(model.toJSON().options).toEqual({ k: 3 });
    const { standardErrors } = await model.bootstrap(small.rows, { resamples: 10 });
    expect(Math.min(...standardErrors.means.flat())).toBeGreaterThan(0.01);
  });
});

describe('a stream', () => {
  test.each([100, 25_000])('that never ends is closed, with chunks of %i rows', async (size) => {
    let closed = false;
    function* chunks() {
      try {
        for (let first = 0; ; first = (first + size) % large.rows.length)
          yield large.rows.slice(first, first + size);
      } finally {
        closed = true;
      }
    }
    const model = await fitStream(chunks(), { k: 3, timeLimit: 500 });
    expectCutShort(model);
    expect(closed).toBe(true);
    expect(adjustedRand(large.truth, await model.predict(large.rows))).toBeGreaterThan(0.99);
  });

  test('that stalls gives the model of the rows that came', async () => {
    async function* chunks() {
      yield small.rows;
      await new Promise(() => undefined);
    }
    const model = await fitStream(chunks(), { k: 3, timeLimit: 30 });
    expectCutShort(model);
    await expectScoredOn(small.rows, model);
  });

  test('is waited for until it has some rows', async () => {
    async function* chunks() {
      yield [];
      await new Promise((resolve) => setTimeout(resolve, 20));
      yield small.rows;
    }
    expect((await fitStream(chunks(), { k: 3, timeLimit: 0 })).rowCount).toBe(400);
  });
});

describe.each([0, 40])('another model, with a limit of %i ms', (timeLimit) => {
  test('a hidden Markov model', async () => {
    const model = await fitHmm(series, { k: [2, 3], ...endless, timeLimit });
    expectCutShort(await loadOther(JSON.stringify(model)));
    const scored = await fitHmm(series, { init: model, maxIterations: 0 });
    expectClose(model.logLikelihood, scored.logLikelihood);
  });

  test('a state-space model', async () => {
    const model = await fitStateSpace(series, { model: 'level', restarts: 10_000, ...endless, timeLimit });
    expectCutShort(model);
    expectClose(model.logLikelihood, (await model.filter(series)).logLikelihood);
  });

  test('a censored regression', async () => {
    const options = { lower: 0, tolerance: 0 };
    const model = await fitCensoredRegression(x, y, { ...options, ...endless, timeLimit });
    expectCutShort(model);
    const first = await fitCensoredRegression(x, y, { ...options, maxIterations: 0 });
    expect(model.logLikelihood).toBeGreaterThanOrEqual(first.logLikelihood);
  });
});

test('a stepped run gives the limit to each finish, and can go on', async () => {
  const options = { k: 2, ...endless, timeLimit: 50 };
  for (const run of [await start(small.rows, options), await startHmm(series, options)]) {
    const first = await run.finish();
    expectCutShort(first);
    expect((await run.step()).stopReason).toBeUndefined();
    expect((await run.finish()).iterations).toBeGreaterThan(first.iterations + 1);
    run.dispose();
  }
});

test.each<[string, (options: object) => Promise<object>]>([
  ['fit', (options) => fit(large.rows, { workers: 2, ...options })],
  ['fitStream', (options) => fitStream([small.rows, small.rows], options)],
  ['finish', async (options) => (await start(small.rows, { k: 3, ...options })).finish()],
  ['fitHmm', (options) => fitHmm(series, { k: 2, ...options })],
  ['fitStateSpace', (options) => fitStateSpace(series, { model: 'level', ...options })],
  ['fitCensoredRegression', (options) => fitCensoredRegression(x, y, { lower: 0, ...options })],
])('%s is not changed by a limit that it does not reach, and refuses a bad one', async (_, call) => {
  expect(JSON.stringify(await call({ timeLimit: ample }))).toBe(JSON.stringify(await call({})));
  for (const timeLimit of [-1, NaN, '5', null])
    await expectRefusal(call({ timeLimit }), 'invalid-option', '`timeLimit`', 'milliseconds');
});
