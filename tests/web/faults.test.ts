// Each fault ends in a clear error or a right result, and the next call works.
import { getEventListeners } from 'node:events';
import { setImmediate, setTimeout } from 'node:timers/promises';
import { Worker } from 'node:worker_threads';
import { afterEach, describe, expect, test, vi } from 'vitest';
import { createMixture, fit, start, type FitOptions } from '../../web/lib/index.js';
import { blobs, expectClose, expectRefusal, random, readRows, times } from './support.js';

const faithful = readRows('data/faithful.csv');
const { rows } = blobs({ n: 20_000, d: 4, gap: 2 });
/** It would take hours. */
const endless = { k: 3, restarts: 1, accelerate: false, tolerance: 0, maxIterations: 1e9 };

const expectToWork = async (options: FitOptions = {}, library = { fit }) =>
  expectClose((await library.fit(faithful, { ...options, k: 2 })).logLikelihood + 1130.264, 0, 0.01);

/** The library as a new page would have it, with nothing compiled and no workers. */
function freshLibrary() {
  vi.resetModules();
  return import('../../web/lib/index.js');
}

afterEach(() => {
  vi.restoreAllMocks();
  vi.unstubAllGlobals();
});

describe('workers', () => {
  test.each([1, 2])('one of %i dies in the middle of a fit', async (workers) => {
    const sent = vi.spyOn(Worker.prototype, 'postMessage');
    // Rows enough for each worker to hold a share.
    const data = times(20, () => rows).flat();
    const run = await start(data, { ...endless, workers });
    const fitting = run.finish();
    await setTimeout(20);
    expect(new Set(sent.mock.contexts).size).toBe(workers);
    const refusal = expectRefusal(fitting, 'worker-failed', 'Try it again');
    await (sent.mock.contexts.at(-1) as Worker).terminate();
    await refusal;
    run.dispose();
    await expectToWork({ workers });
  });

  test('where none may start, the calling thread computes', async () => {
    vi.spyOn(process, 'getBuiltinModule').mockReturnValue(undefined);
    await expectToWork({ workers: 2 }, await freshLibrary());
  });

  test('a hundred fits at once give what each gives alone', async () => {
    const options = (index: number) => ({ k: 1 + (index % 4), seed: index % 5, restarts: 2 });
    const alone = [];
    for (let index = 0; index < 20; index++) alone.push(await fit(faithful, options(index)));
    const together = await Promise.all(times(100, (index) => fit(faithful, options(index))));
    expect(together).toEqual(times(5, () => alone).flat());
  });

  test.each([0, 1])('a long fit does not hold up a short one, with %i', async (workers) => {
    const controller = new AbortController();
    const long = Promise.allSettled(
      times(8, () => fit(faithful, { ...endless, workers, signal: controller.signal })),
    );
    await expectToWork({ workers });
    controller.abort();
    expect((await long).map(({ status }) => status)).not.toContain('fulfilled');
  });
});

describe('an abort', () => {
  test.each([0, 2])('at any moment rejects with its reason, with %i workers', async (workers) => {
    const { uniform } = random(workers);
    for (let trial = 0; trial < 25; trial++) {
      const controller = new AbortController();
      if (trial === 0) controller.abort();
      const options = {
        ...endless,
        k: trial % 2 ? 3 : [2, 3],
        restarts: 3,
        workers,
        signal: controller.signal,
      };
      const outcome = fit(rows, options).catch((reason) => reason);
      await (trial < 5 ? Promise.all(times(trial, () => setImmediate())) : setTimeout(80 * uniform() ** 2));
      controller.abort();
      // It has rejected before any other task has run.
      expect(await Promise.race([outcome, setImmediate('late')])).toBe(controller.signal.reason);
    }
    await expectToWork({ workers });
  });

  test("stops a model's methods", async () => {
    const model = await fit(faithful, { k: 2 });
    const signal = AbortSignal.timeout(20);
    const reason = await model.bootstrap(faithful, { resamples: 100_000, signal }).catch((error) => error);
    expect(reason).toBe(signal.reason);
    await expect(model.predict(faithful, { signal })).rejects.toBe(signal.reason);
    await expect(model.sample(5, { signal })).rejects.toBe(signal.reason);
  });

  test('or an error in onProgress ends the fit', async () => {
    const error = new Error('mine');
    const onProgress = () => {
      throw error;
    };
    await expect(fit(rows, { onProgress })).rejects.toBe(error);
    await expectToWork();
  });
});

describe('memory', () => {
  /** A fresh library that computes on this thread, and the memory of its module. */
  async function watched() {
    const instantiate = vi.spyOn(WebAssembly, 'instantiate');
    const library = await freshLibrary();
    await expectToWork({ workers: 0 }, library);
    const { exports }: WebAssembly.Instance = await instantiate.mock.results[0].value;
    return { library, memory: Object.values(exports).find((item) => item instanceof WebAssembly.Memory)! };
  }

  test('runs out in a fit', async () => {
    const { library, memory } = await watched();
    vi.spyOn(memory, 'grow').mockImplementation(() => {
      throw new RangeError('out of memory');
    });
    const tall = new Float64Array(memory.buffer.byteLength / 2).map((_, row) => row % 1001);
    const wide = blobs({ n: 600, d: 200, round: true }).rows;
    for (const [data, k] of [
      [tall, 2],
      [wide, 100],
      [tall, 2],
    ] as const) {
      await expect(library.fit(data, { k, workers: 0 })).rejects.toMatchObject({ code: 'out-of-memory' });
      await expectToWork({ workers: 0 }, library);
    }
  });

  test('runs out for a result', async () => {
    const model = await createMixture({
      means: times(256, (c) => [c]),
      covariances: times(256, () => [[1]]),
    });
    // A list with holes takes no memory, but its responsibilities would take 8 TB.
    await expectRefusal(model.predictProba(new Array(2 ** 32 - 1)), 'out-of-memory');
  });

  test('a thousand fits, of which some fail, leak none', async () => {
    const { library, memory } = await watched();
    const { signal } = new AbortController();
    const [here, data] = [{ workers: 0, signal }, faithful.slice(0, 40)];
    async function highWaterAfter(fits: number) {
      for (let index = 0; index < fits; index += 4) {
        await (await library.fit(data, { ...here, k: 2, restarts: 2 })).predict(data, here);
        await expect(library.fit([...data, [1, Infinity]], here)).rejects.toThrow();
        await expect(library.fit([1, 1], { ...here, k: 1, regularization: 0 })).rejects.toThrow();
        const run = await library.start(data, { ...here, k: 2 });
        await run.step();
        run.dispose();
      }
      return new Int32Array(memory.buffer).findLastIndex(Boolean) * 4;
    }
    const before = await highWaterAfter(100);
    expect((await highWaterAfter(1000)) - before).toBeLessThan(4096);
    expect(getEventListeners(signal, 'abort')).toEqual([]);
  });
});

describe('limits', () => {
  const once = { covariance: 'diag', restarts: 1, maxIterations: 1 } as const;

  test('256 columns', async () => {
    const table = (d: number) => blobs({ n: 300, k: 1, d }).rows;
    expect((await fit(table(256), { k: 1, maxIterations: 1 })).means[0]).toHaveLength(256);
    await expectRefusal(fit(table(257)), 'limit-exceeded', '257 columns', '256');
    expect((await fit(table(257), { ...once, k: 1, columns: [0, 256] })).columns).toEqual(['0', '256']);
  });

  test('256 components', async () => {
    expect((await fit(rows.slice(0, 2000), { ...once, k: 256 })).k).toBe(256);
    for (const options of [{ k: 257 }, { k: [2, 257] }, { init: { means: rows.slice(0, 257) } }])
      await expectRefusal(fit(rows, options), 'limit-exceeded', '257 components', '256');
  });

  test('100 million values', async () => {
    // A list with holes takes no memory. At the limit its rows are read, which its bad first cell shows.
    const values = (length: number) => Object.assign([Infinity], { length });
    await expectRefusal(fit({ values: values(1e8), width: 100 }), 'invalid-data', 'Row 0');
    await expectRefusal(fit(values(1e8 + 1)), 'limit-exceeded', '100000001 values');
    await expectRefusal(start(values(1e8 + 1), { k: 1 }), 'limit-exceeded');
    await expectRefusal((await fit(faithful, { k: 1 })).sample(5e7 + 1), 'limit-exceeded');
  });

  test("a column's span", async () => {
    for (const span of [2e-120, 5e119])
      expectClose((await fit([0, span / 3, span], { k: 1 })).means[0][0] / span, 4 / 9, 1e-6);
    for (const span of [5e-121, 2e120]) await expectRefusal(fit([0, span]), 'limit-exceeded', "column '0'");
  });
});

describe('a platform that cannot run the core gets a plain message', () => {
  const refusal = {
    code: 'unsupported-platform',
    message: expect.stringContaining('needs WebAssembly SIMD'),
  };

  test.each([0, 1])('without SIMD, with %i workers', async (workers) => {
    const compile = vi
      .spyOn(WebAssembly, 'compile')
      .mockRejectedValue(new WebAssembly.CompileError('bad opcode'));
    const library = await freshLibrary();
    await expect(library.fit(faithful, { workers })).rejects.toMatchObject(refusal);
    compile.mockRestore();
    await expectToWork({ workers }, library);
  });

  test('without WebAssembly', async () => {
    vi.stubGlobal('WebAssembly', undefined);
    await expect((await freshLibrary()).fit(faithful)).rejects.toMatchObject(refusal);
  });
});
