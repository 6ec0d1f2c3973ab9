// Tables drawn from two planted classes of each family, with samplers and densities that owe nothing to the core.
import { randomBinomial, randomGamma, randomPoisson } from 'd3-random';
import { random, sum, times } from './support.js';

export const logFactorial = (n: number) => sum(times(n, (i) => Math.log(i + 1)));
const logNormal = (x: number, mean: number, sd: number) =>
  -(((x - mean) / sd) ** 2) / 2 - Math.log(sd * Math.sqrt(2 * Math.PI));
const logPoisson = (x: number, rate: number) => x * Math.log(rate) - rate - logFactorial(x);
const logBinomial = (x: number, n: number, p: number) =>
  logFactorial(n) - logFactorial(x) - logFactorial(n - x) + x * Math.log(p) + (n - x) * Math.log(1 - p);
const logistic = (x: number) => 1 / (1 + Math.exp(-x));
const line = ([a, b]: number[], x: number) => a + b * x;

function samplers(seed: number) {
  const { uniform, normal } = random(seed);
  const poisson = (rate: number) => randomPoisson.source(uniform)(rate)();
  return {
    uniform,
    normal,
    poisson,
    binomial: (n: number, p: number) => randomBinomial.source(uniform)(n, p)(),
    negativeBinomial: (rate: number, size: number) =>
      poisson(randomGamma.source(uniform)(size, rate / size)()),
    /** By rejection from an even angle. */
    hour(direction: number, concentration: number) {
      for (;;) {
        const hour = 24 * uniform();
        if (Math.log(uniform()) < concentration * (Math.cos(((hour - direction) * Math.PI) / 12) - 1))
          return hour;
      }
    },
  };
}

/**
 * `draw` gives a row of class j, which is 0 for about 65% of the rows. `planted` is what the fit should find, heaviest
 * class first, and `logDensity` is that of a complete row under component j of a fitted model.
 */
export const families = {
  categorical: {
    options: { kinds: 'categorical' },
    draw: ({ uniform }, j) =>
      Object.fromEntries(
        ['a', 'b', 'c', 'd'].map((name) => [name, uniform() < [0.15, 0.8][j] ? 'yes' : 'no']),
      ),
    planted: {
      distributions: {
        a: {
          probabilities: [
            [0.85, 0.15],
            [0.2, 0.8],
          ],
        },
      },
    },
    logDensity: ({ distributions }, j, row) =>
      sum(
        Object.entries(distributions).map(([name, { levels, probabilities }]) =>
          Math.log(probabilities[j][levels.indexOf(row[name])]),
        ),
      ),
  },
  poisson: {
    options: { kinds: 'poisson' },
    draw: ({ poisson }, j) => ({ a: poisson([1, 6][j]), b: poisson([1500, 1420][j]) }),
    planted: { distributions: { a: { rates: [1, 6] }, b: { rates: [1500, 1420] } } },
    logDensity: ({ distributions: { a, b } }, j, row) =>
      logPoisson(row.a, a.rates[j]) + logPoisson(row.b, b.rates[j]),
  },
  'negative binomial': {
    options: { kinds: 'negative-binomial' },
    draw: ({ negativeBinomial }, j) => ({
      a: negativeBinomial([3, 60][j], [2, 5][j]),
      b: negativeBinomial([20, 2][j], 3),
    }),
    planted: { distributions: { a: { rates: [3, 60], sizes: [2, 5] } } },
    logDensity: ({ distributions }, j, row) =>
      sum(
        Object.entries(distributions).map(([name, { rates, sizes }]) => {
          const [x, m, s] = [row[name], rates[j], sizes[j]];
          return (
            sum(times(x, (i) => Math.log((s + i) / (i + 1)))) +
            s * Math.log(s / (s + m)) +
            x * Math.log(m / (s + m))
          );
        }),
      ),
  },
  binomial: {
    options: { kinds: { kind: 'binomial', trials: 12 } },
    draw: ({ binomial }, j) => ({ a: binomial(12, [0.2, 0.7][j]), b: binomial(12, [0.9, 0.6][j]) }),
    planted: { distributions: { a: { probabilities: [0.2, 0.7] }, b: { probabilities: [0.9, 0.6] } } },
    logDensity: ({ distributions: { a, b } }, j, row) =>
      logBinomial(row.a, 12, a.probabilities[j]) + logBinomial(row.b, 12, b.probabilities[j]),
  },
  circular: {
    options: { kinds: { kind: 'circular', period: 24 } },
    draw: ({ hour }, j) => ({ a: hour([23, 10][j], [4, 8][j]), b: hour([6, 12][j], 2) }),
    planted: { distributions: { a: { directions: [23, 10], concentrations: [4, 8] } } },
    logDensity: ({ distributions }, j, row) =>
      sum(
        Object.entries(distributions).map(([name, { directions, concentrations }]) => {
          const height = (hour: number) =>
            Math.exp(concentrations[j] * Math.cos(((hour - directions[j]) * Math.PI) / 12));
          return Math.log(height(row[name]) / (sum(times(240, (step) => height(step / 10))) / 10));
        }),
      ),
  },
  piles: {
    options: { kinds: { a: { kind: 'numeric', piles: [0, -999] } }, covariance: 'diag' },
    draw: ({ uniform, normal }, j) => ({
      a: uniform() < 0.05 ? -999 : uniform() < [0.6, 0.1][j] ? 0 : [5, 9][j] + normal(),
      b: 4 * j + normal(),
    }),
    planted: {
      means: [
        [5, 0],
        [9, 4],
      ],
      distributions: {
        a: {
          probabilities: [
            [0.57, 0.05],
            [0.095, 0.05],
          ],
        },
      },
    },
    logDensity({ means, covariances, distributions: { a } }, j, row) {
      const normal = (c: number, x: number) => logNormal(x, means[j][c], Math.sqrt(covariances[j][c][c]));
      const pile = a.probabilities[j][a.piles.indexOf(row.a)];
      return (
        normal(1, row.b) + (pile ? Math.log(pile) : Math.log(1 - sum(a.probabilities[j])) + normal(0, row.a))
      );
    },
  },
  regression: {
    options: { response: 'a', predictors: ['x', 'group'] },
    draw({ normal, uniform }, j) {
      const [x, group] = [50 + 10 * normal(), uniform() < 0.5 ? 'new' : 'old'];
      return {
        x,
        group,
        a: [2 + 0.5 * x, 52 - 0.5 * x][j] + (group === 'old' ? 3 : 0) + [1, 2][j] * normal(),
      };
    },
    planted: {
      coefficients: [
        [2, 0.5, 3],
        [52, -0.5, 3],
      ],
      sigmas: [1, 2],
    },
    logDensity: ({ coefficients, sigmas }, j, row) =>
      logNormal(
        row.a,
        line(coefficients[j], row.x) + (row.group === 'old' ? coefficients[j][2] : 0),
        sigmas[j],
      ),
  },
  'Poisson regression': {
    options: { response: 'a', predictors: ['x'], kinds: { a: 'poisson' } },
    draw({ normal, poisson }, j) {
      const x = normal();
      return {
        x,
        a: poisson(
          Math.exp(
            line(
              [
                [1, 0.5],
                [3, -0.4],
              ][j],
              x,
            ),
          ),
        ),
      };
    },
    planted: {
      coefficients: [
        [1, 0.5],
        [3, -0.4],
      ],
    },
    logDensity: ({ coefficients }, j, row) => logPoisson(row.a, Math.exp(line(coefficients[j], row.x))),
  },
  'logistic regression': {
    options: { response: 'a', predictors: ['x'], kinds: { b: 'numeric' } },
    draw({ normal, uniform }, j) {
      const x = normal();
      return {
        x,
        b: 5 * j + normal(),
        a:
          uniform() <
          logistic(
            line(
              [
                [-1, 1.5],
                [0.5, -1],
              ][j],
              x,
            ),
          ),
      };
    },
    planted: {
      coefficients: [
        [-1, 1.5],
        [0.5, -1],
      ],
    },
    logDensity: ({ coefficients, means, covariances }, j, row) =>
      logBinomial(Number(row.a), 1, logistic(line(coefficients[j], row.x))) +
      logNormal(row.b, means[j][0], Math.sqrt(covariances[j][0][0])),
  },
  covariates: {
    options: { covariates: ['x'], kinds: { a: 'poisson' } },
    // Classes that are Gaussian in x with one variance have log odds that are linear in it.
    draw: ({ normal, poisson }, j) => ({ x: 1.5 * j + normal(), a: poisson([2, 7][j]), b: 2 * j + normal() }),
    planted: {
      membershipCoefficients: [
        [0, 0],
        [Math.log(0.35 / 0.65) - 1.125, 1.5],
      ],
      means: [[0], [2]],
    },
    logDensity({ membershipCoefficients, weights, distributions, means, covariances }, j, row) {
      const odds = membershipCoefficients.map((own) => Math.exp(line(own, row.x)));
      const own =
        logPoisson(row.a, distributions.a.rates[j]) +
        logNormal(row.b, means[j][0], Math.sqrt(covariances[j][0][0]));
      return own + Math.log(odds[j] / sum(odds) / weights[j]);
    },
  },
};

/** With `stay`, a row's class is that of the row before with that probability, and is otherwise drawn afresh. */
export function tableOf(name: string, length: number, seed = 0, stay = 0) {
  const draws = samplers(seed);
  let j = 0;
  const truth = times(length, () => (j = draws.uniform() < stay ? j : Number(draws.uniform() < 0.35)));
  return { truth, rows: truth.map((own) => families[name].draw(draws, own)) };
}
