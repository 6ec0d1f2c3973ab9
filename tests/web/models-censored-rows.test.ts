// Censored and truncated regression with a limit for each row.
import { describe, expect, test } from 'vitest';
import { fitCensoredRegression, load, startCensoredRegression } from '../../web/lib/models/index.js';
import { expectClose, expectRefusal, random, sum, times } from './support.js';

const density = (z: number) => Math.exp((-z * z) / 2) / Math.sqrt(2 * Math.PI);

/** The normal distribution function, by its Taylor series. */
function below(z: number): number {
  if (Math.abs(z) > 8) return Number(z > 0);
  let total = 0;
  for (let term = z, n = 1; total + term !== total; term *= (z * z) / (n += 2)) total += term;
  return 0.5 + density(z) * total;
}

function simulate(count: number, truncated: boolean) {
  const { uniform, normal } = random(3);
  const rows = times(count, () => ({
    x: normal(),
    noise: 1.5 * normal(),
    lower: uniform() < 0.2 ? -Infinity : 2 * uniform() - 2,
    upper: uniform() < 0.2 ? Infinity : 1 + 3 * uniform(),
  }))
    .map((row) => ({ ...row, y: 1 + 2 * row.x + row.noise }))
    .filter(({ y, lower, upper }) => !truncated || (y > lower && y < upper))
    .map((row) => ({ ...row, y: Math.min(Math.max(row.y, row.lower), row.upper) }));
  const [x, y, lower, upper] = (['x', 'y', 'lower', 'upper'] as const).map((name) =>
    rows.map((row) => row[name]),
  );
  const logLikelihood = ([intercept, slope, sigma]: number[]) =>
    sum(
      rows.map((row) => {
        const [z, low, high] = [row.y, row.lower, row.upper].map(
          (at) => (at - intercept - slope * row.x) / sigma,
        );
        if (truncated) return Math.log(density(z) / sigma / (below(high) - below(low)));
        return Math.log(z <= low ? below(low) : z >= high ? below(-high) : density(z) / sigma);
      }),
    );
  return { x, y, lower, upper, logLikelihood };
}

/** Compass search: a step along any axis that gains, or else shorter steps. */
function maximum(objective: (point: number[]) => number, point: number[]): number[] {
  for (let step = 0.25, best = objective(point); step > 1e-7;) {
    const moves = point.flatMap((value, axis) => [step, -step].map((by) => point.with(axis, value + by)));
    const better = moves.find((move) => objective(move) > best);
    if (better) best = objective((point = better));
    else step /= 2;
  }
  return point;
}

describe.each([false, true])('with truncated %s', (truncated) => {
  const { x, y, lower, upper, logLikelihood } = simulate(300, truncated);
  const options = { lower: lower.map((limit) => (limit > -Infinity ? limit : null)), upper, truncated };

  test('it reaches the maximum that a direct search finds', async () => {
    const best = maximum(logLikelihood, [1, 2, 1.5]);
    const run = await startCensoredRegression(x, y, options);
    for (const model of [await fitCensoredRegression(x, y, options), await run.finish()]) {
      expect(model).toMatchObject({ converged: true, warnings: [] });
      expectClose([...model.coefficients, model.sigma], best, 2e-4);
      expectClose(model.logLikelihood, logLikelihood(best), 1e-8);
    }
    run.dispose();
  });

  test('a list of equal limits is that one limit, over many chunks of rows', async () => {
    const { normal } = random(0);
    const inputs = times(40_000, normal);
    const responses = inputs
      .map((input) => input + normal())
      .map((value) => (truncated ? Math.abs(value) : value));
    const fitWith = (limit: number | Float64Array) =>
      fitCensoredRegression(inputs, responses, { lower: limit, upper: 9, truncated });
    const { coefficients, standardErrors, sigma } = await fitWith(-0.1);
    expect(await fitWith(new Float64Array(40_000).fill(-0.1))).toMatchObject({
      coefficients,
      standardErrors,
      sigma,
    });
  });

  test('the lists are not saved', async () => {
    const saved = (await fitCensoredRegression(x, y, options)).toJSON();
    expect(saved.options).toEqual({ lower: true, upper: true, truncated });
    expect((await load(JSON.stringify(saved))).toJSON()).toEqual(saved);
  });
});

describe('censored rows', () => {
  const { x, y, lower, upper } = simulate(200, false);

  test('are imputed beyond their own limits', async () => {
    const model = await fitCensoredRegression(x, y, { lower, upper });
    const { coefficients, sigma } = model;
    const expected = y.map((value, row) => {
      const mean = coefficients[0] + coefficients[1] * x[row];
      const z = (value - mean) / sigma;
      if (value <= lower[row]) return mean - (sigma * density(z)) / below(z);
      return value >= upper[row] ? mean + (sigma * density(z)) / below(-z) : value;
    });
    expectClose([...(await model.impute(x, y, { lower, upper }))], expected);
    expect(
      (await model.impute([0, 0], [1, 2], { lower: 1, upper: Infinity })).map((value) =>
        Math.sign(value - 1),
      ),
    ).toEqual(new Float64Array([-1, 1]));
    await expectRefusal(model.impute(x, y, { lower }), 'invalid-option', '`upper`', 'each row');
  });

  test('are found in 32-bit responses', async () => {
    const exact = await fitCensoredRegression(x, y, { lower, upper });
    const rounded = await fitCensoredRegression(x, new Float32Array(y), { lower, upper });
    expectClose(rounded.coefficients, exact.coefficients, 1e-5);
  });

  test('that a column marks off leave it no estimate', async () => {
    const inputs = x.map((input, row) => [input, Number(y[row] <= lower[row] && row % 2 === 0)]);
    const { warnings } = await fitCensoredRegression(inputs, y, { lower, upper });
    expect(warnings).toMatchObject([{ code: 'no-maximum', column: '1' }]);
  });
});

test('bad limits are refused by their row', async () => {
  const { x, y, lower, upper } = simulate(50, true);
  const fitWith = (options: object) => fitCensoredRegression(x, y, options);
  await expectRefusal(fitWith({ lower: [0, 1] }), 'invalid-option', '`lower`', `${x.length} rows`);
  await expectRefusal(fitWith({ lower: true }), 'invalid-option', '`lower`', 'a list');
  await expectRefusal(fitWith({ upper: upper.map(String) }), 'invalid-option', '`upper[0]`');
  await expectRefusal(fitWith({ lower: lower.with(7, 9), upper: 8 }), 'invalid-option', 'Row 7', 'above');
  await expectRefusal(fitWith({ lower: lower.with(4, 50), truncated: true }), 'invalid-data', '`y[4]`', '50');
});
