// A run that the caller drives.
import { describe, expect, test } from 'vitest';
import { start } from '../../web/lib/index.js';
import { expectation, maximization } from './naive.js';
import { expectClose, expectRefusal, readRows, sum } from './support.js';

const faithful = readRows('data/faithful.csv');

describe('start', () => {
  const init = maximization(
    faithful,
    faithful.map((_, row) => (row % 3 ? [0.4, 0.6] : [0.9, 0.1])),
  );

  test('its half steps are those of the textbook', async () => {
    const run = await start(faithful, { init });
    const { responsibilities, logLikelihood } = expectation(faithful, init);
    const entropy = -sum(responsibilities.flat().map((share) => share * Math.log(share)));
    const [expected, maximized] = await Promise.all([run.expect(), run.maximize()]);
    expectClose(expected, { ...init, iteration: 0, logLikelihood, lowerBound: logLikelihood, entropy });
    expectClose(maximized, { ...maximization(faithful, responsibilities), iteration: 1, entropy });
    expect([expected.phase, maximized.phase]).toEqual(['expect', 'maximize']);
    expect(maximized.lowerBound).toBeLessThan(maximized.logLikelihood);
    expect(structuredClone(maximized)).toEqual(run.snapshot);
    const bounds = await run.evaluate(init, [maximized]);
    expectClose(bounds, { logLikelihood: [maximized.logLikelihood], lowerBound: [maximized.lowerBound] });
    expectClose(await run.moveTo(init), { iteration: 0, logLikelihood });
    run.dispose();
  });

  test('iterating ends where `fit` does', async () => {
    const run = await start(faithful, { k: 2 });
    const snapshots = [];
    for await (const snapshot of run) snapshots.push(snapshot);
    const model = await run.finish();
    run.dispose();
    expect(snapshots.map(({ converged }) => converged)).toEqual(
      snapshots.map((_, i) => i === snapshots.length - 1),
    );
    expectClose(
      model.trace.slice(1),
      snapshots.map(({ logLikelihood }) => logLikelihood),
    );
    expectClose(model.logLikelihood + 1130.264, 0, 0.01);
    expect(await model.predict(faithful)).toHaveLength(272);
  });

  test('it needs one model, and ends with `dispose` or its signal', async () => {
    await expectRefusal(start(faithful), 'invalid-option', '`k`');
    await expectRefusal(
      start(faithful, { k: 2, covariance: 'auto' }),
      'incompatible-options',
      '`covariance`',
    );
    const controller = new AbortController();
    const [disposed, aborted] = [
      await start(faithful, { k: 2 }),
      await start(faithful, { k: 2, signal: controller.signal }),
    ];
    const pending = disposed.step();
    disposed.dispose();
    disposed.dispose();
    controller.abort();
    await expectRefusal(pending, 'disposed');
    await expect(aborted.step()).rejects.toBe(controller.signal.reason);
  });
});
