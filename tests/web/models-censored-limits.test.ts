// Rows that lie at a limit.
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { fitCensoredRegression, type Limits } from '../../web/lib/models/index.js';
import { expectClose, random, times } from './support.js';

const { normal } = random(0);
const dose = times(300, normal);
const response = dose.map((x) => 2 * x + normal());
const confined = (y: number[], { lower = -Infinity, upper = Infinity }: Limits) =>
  y.map((value) => Math.min(Math.max(value, lower), upper));

describe('responses in 32 bits', () => {
  // The nearest such number is above 0.1, and below 0.7.
  test.each<Limits>([{ lower: 0.1 }, { upper: 0.7 }, { lower: 0.1, upper: 0.7 }])(
    'are censored at %j as those in 64 are',
    async (limits) => {
      const y = confined(response, limits);
      const exact = await fitCensoredRegression(dose, y, limits);
      for (const rounded of [Float32Array.from(y), y.map(Math.fround)]) {
        const model = await fitCensoredRegression(dose, rounded, limits);
        expectClose(model, { coefficients: exact.coefficients, sigma: exact.sigma, ...limits }, 1e-4);
        expectClose([...(await model.impute(dose, rounded))], [...(await exact.impute(dose, y))], 1e-4);
      }
    },
  );

  test('may lie on the limit of a truncation', async () => {
    const y = Float32Array.from([0.7, 1.5, 1.9, 3.2, 3.8, 5.1]);
    const model = await fitCensoredRegression([0, 1, 2, 3, 4, 5], y, { lower: 0.7, truncated: true });
    expect(model.converged).toBe(true);
  });
});

describe('a likelihood that keeps rising', () => {
  const limits = { lower: -1, upper: 3 };
  const plain = confined(response, limits);
  const named = async (x: Record<string, number>[], y: number[], options: Limits = limits) => {
    const { warnings, converged } = await fitCensoredRegression(x, y, options);
    const columns = warnings.filter(({ code }) => code === 'no-maximum').map(({ column }) => column);
    expect(converged).toBe(columns.length === 0);
    return columns;
  };
  const groups = dose.map((dose, i) => ({ dose, b: Number(i % 3 === 1), c: Number(i % 3 === 2) }));
  const withGroup = (group: number, value: (row: number) => number) =>
    plain.map((y, i) => (i % 3 === group ? value(i) : y));

  test('names the column of a group that is all at one limit', async () => {
    expect(
      await named(
        groups,
        withGroup(1, () => -1),
      ),
    ).toEqual(['b']);
    expect(
      await named(
        groups,
        withGroup(2, () => 3),
      ),
    ).toEqual(['c']);
    expect(
      await named(
        groups,
        withGroup(0, () => -1),
      ),
    ).toEqual(['b', 'c']);
    const within = response.map((y, i) => (i % 3 === 1 ? -9 : y));
    expect(await named(groups, within, { lower: -9, truncated: true })).toEqual(['b']);
  });

  test('is not seen where one row of the group is within the limits, or at the other', async () => {
    expect(
      await named(
        groups,
        withGroup(1, (i) => (i === 1 ? 0 : -1)),
      ),
    ).toEqual([]);
    expect(
      await named(
        groups,
        withGroup(1, (i) => (i === 1 ? 3 : -1)),
      ),
    ).toEqual([]);
  });

  test('is found in any direction, just where one exists', async () => {
    const point = fc.tuple(fc.integer({ min: -3, max: 3 }), fc.integer({ min: -3, max: 3 }));
    const check = async (points: [number, number][]) => {
      fc.pre(points.some(([a, b]) => points.some(([c, d]) => a * d !== b * c)));
      // Only these censored rows have a `u` or a `v`. If a half-plane holds them all, so does one whose edge
      // passes through one of them.
      const rises = points.some(
        ([a, b]) =>
          (a !== 0 || b !== 0) &&
          [1, -1].some((side) => points.every(([c, d]) => side * (a * d - b * c) >= 0)),
      );
      const x = [
        ...dose.map((dose) => ({ dose, u: 7, v: dose })),
        ...points.map(([u, v]) => ({ dose: 1, u: 7 + u, v: 1 + v })),
      ];
      const columns = await named(x, [...plain, ...points.map(() => -1)]);
      expect(columns.length > 0).toBe(rises);
    };
    await fc.assert(fc.asyncProperty(fc.array(point, { minLength: 2, maxLength: 6 }), check), {
      seed: 1,
      numRuns: 80,
    });
  });
});
