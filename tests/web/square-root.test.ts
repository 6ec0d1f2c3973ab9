import { describe, expect, test } from 'vitest';
import { fit, load } from '../../web/lib/index.js';
import { expectClose, expectRefusal, random, sum, times } from './support.js';

describe("transform: 'sqrt'", () => {
  const { normal } = random(0);
  const roots = times(400, () => Math.max(0, 1.5 + normal()));
  const amounts = roots.map((root) => root ** 2);
  const options = { k: 1, transform: { 0: 'sqrt' }, noise: false, regularization: 0 } as const;

  test('is a Gaussian of the roots, with a Jacobian that counts as 1 at 0', async () => {
    expect(amounts).toContain(0);
    const model = await load(JSON.stringify(await fit(amounts, options)));
    const mean = sum(roots) / 400;
    const variance = sum(roots.map((root) => (root - mean) ** 2)) / 400;
    const logDensities = roots.map(
      (root) =>
        -((root - mean) ** 2 / variance + Math.log(2 * Math.PI * variance)) / 2 - Math.log(2 * root || 1),
    );
    expectClose(model, { means: [[mean]], logLikelihood: sum(logDensities) }, 1e-5);
    expectClose(await model.logDensity(amounts), logDensities, 1e-5);
    expect(model.toJSON().formatVersion).toBe(3);
  });

  test('draws no negative value, and imputes the mean of its draws', async () => {
    const model = await fit(
      amounts.map((amount) => Math.max(0, amount - 2)),
      options,
    );
    const { values } = await model.sample(200_000);
    expect(values.reduce((least, value) => Math.min(least, value))).toBe(0);
    expectClose((await model.impute([NaN])).values[0], sum(values) / values.length, 0.015);
  });

  test('refuses a negative value', async () => {
    await expectRefusal(fit([...amounts, -1], options), 'invalid-data', '-1', '0 or more');
    await expectRefusal(
      (await fit(amounts, options)).predict([1, -1e-300]),
      'invalid-data',
      'Row 1',
      '0 or more',
    );
  });
});
