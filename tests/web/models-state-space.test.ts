import { describe, expect, test } from 'vitest';
import {
  fitStateSpace,
  type StateSpaceOptions,
  type StateSpaceParameters,
} from '../../web/lib/models/index.js';
import { cholesky, logNormal } from './naive.js';
import {
  expectClose,
  expectRefusal,
  expectClimb,
  expectRising,
  random,
  reference,
  rowsOf,
  sum,
  times,
  withHoles,
  type Rows,
} from './support.js';

const nile = reference('others').nile;
const flow = rowsOf(nile).flat();

const transpose = (a: Rows) => a[0].map((_, c) => a.map((row) => row[c]));
const apply = (a: Rows, x: number[]) => a.map((row) => sum(row.map((cell, c) => cell * x[c])));
const product = (a: Rows, b: Rows) => a.map((row) => apply(transpose(b), row));
const plus = (x: number[], y: number[], factor = 1) => x.map((cell, i) => cell + factor * y[i]);
const add = (a: Rows, b: Rows, factor = 1) => a.map((row, i) => plus(row, b[i], factor));
const diagonal = (...cells: number[]) => cells.map((cell, r) => cells.map((_, c) => (r === c ? cell : 0)));

/** Gauss–Jordan, for a positive definite matrix. */
function inverse(a: Rows): Rows {
  let rows = a.map((row, r) => [...row, ...row.map((_, c) => Number(r === c))]);
  for (const p of a.keys()) {
    const pivot = rows[p].map((cell) => cell / rows[p][p]);
    rows = rows.map((row, r) => (r === p ? pivot : plus(row, pivot, -row[p])));
  }
  return rows.map((row) => row.slice(a.length));
}

/**
 * Writes down the joint Gaussian of all states and cells, and conditions on the observed cells. A diffuse first
 * state is estimated by generalised least squares, and integrated out.
 */
function conditioned(model: StateSpaceParameters, rows: Rows) {
  const { transition: a, observation: c, processCovariance: q, observationCovariance: r } = model;
  const powers = [diagonal(...a.map(() => 1))];
  const own = [model.initialCovariance ?? diagonal(...a.map(() => 0))];
  for (const t of rows.keys()) {
    powers.push(product(a, powers[t]));
    own.push(add(product(product(a, own[t]), transpose(a)), q));
  }
  const between = (s: number, t: number): Rows =>
    s >= t ? product(powers[s - t], own[t]) : transpose(between(t, s));
  const cells = rows.flatMap((row, t) =>
    row.flatMap((y, i) => (Number.isNaN(y) ? [] : [{ t, i, y: y - model.offset[i] }])),
  );
  const covariance = cells.map((u) =>
    cells.map((v) => apply(c, apply(between(u.t, v.t), c[v.i]))[u.i] + (u.t === v.t ? r[u.i][v.i] : 0)),
  );
  const precision = inverse(covariance);
  const design = cells.map(({ t, i }) => product(c, powers[t])[i]);
  const y = cells.map((cell) => cell.y);
  const weighted = product(transpose(design), precision);
  const doubt = model.initialCovariance ? undefined : inverse(product(weighted, design));
  const first = doubt ? apply(doubt, apply(weighted, y)) : model.initialMean;
  const residuals = plus(y, apply(design, first), -1);
  const volume = doubt ? -logNormal(first, first, doubt) : 0;
  const states = rows.map((_, t) => {
    const cross = transpose(cells.map((cell) => apply(between(t, cell.t), c[cell.i])));
    const gain = product(cross, precision);
    const rest = add(powers[t], product(gain, design), -1);
    const known = add(own[t], product(gain, transpose(cross)), -1);
    return {
      mean: plus(apply(powers[t], first), apply(gain, residuals)),
      covariance: doubt ? add(known, product(product(rest, doubt), transpose(rest))) : known,
    };
  });
  return {
    states,
    logLikelihood:
      logNormal(
        residuals,
        residuals.map(() => 0),
        covariance,
      ) + volume,
  };
}

function simulate(model: StateSpaceParameters, length: number, seed = 0): Rows {
  const { normal } = random(seed);
  const [process, sensor] = [model.processCovariance, model.observationCovariance].map((covariance) => {
    const root = cholesky(covariance.map((row, r) => row.with(r, row[r] || 1e-300)));
    return () => apply(root, times(root.length, normal));
  });
  let state = model.initialMean;
  return times(length, () => {
    const row = plus(plus(model.offset, apply(model.observation, state)), sensor());
    state = plus(apply(model.transition, state), process());
    return row;
  });
}

const build = (
  transition: Rows,
  observation: Rows,
  processCovariance: Rows,
  observationCovariance: Rows,
): StateSpaceParameters => ({
  ...{ transition, observation, processCovariance, observationCovariance },
  offset: observation.map(() => 0),
  initialMean: transition.map(() => 0),
});

// prettier-ignore
const models = {
  level: build([[1]], [[1]], [[0.5]], [[2]]),
  trend: build([[1, 1], [0, 1]], [[1, 0]], diagonal(0.5, 0.01), [[2]]),
  seasonal: build([[1, 0, 0], [0, -1, -1], [0, 1, 0]], [[1, 1, 0]], diagonal(0.3, 0.1, 0), [[1]]),
  lagged: build(times(5, (r) => times(5, (c) => (c === (r + 1) % 5 ? 0.9 : 0))), [[1, 0, 0.5, 0, 0], [0, 1, 0, -1, 0.3]],
    diagonal(1, 0.5, 0.2, 0.4, 0.1), [[1, 0.2], [0.2, 1]]),
  sensors: build([[0.9, 0.2], [-0.3, 0.7]], [[1, 0], [2, 0], [0.5, -1]], [[1, 0.3], [0.3, 0.5]],
    [[1, 0.4, 0], [0.4, 2, -0.5], [0, -0.5, 1]]),
};

describe.each(Object.entries(models))('%s, against direct conditioning', (_, diffuse) => {
  const proper = {
    ...diffuse,
    offset: diffuse.offset.map((_, i) => 3 - i),
    initialMean: diffuse.initialMean.map((_, i) => 1 + i),
    initialCovariance: diffuse.transition.map((row, r) => row.map((_, c) => (r === c ? 2 : 0.5))),
  };
  test.each([
    ['diffuse', diffuse],
    ['proper', proper],
  ])('from a %s start, with missing cells', async (_, parameters) => {
    const gap = parameters.offset.map(() => NaN);
    const rows = withHoles(simulate(parameters, 10), 0.3).with(0, gap).with(2, gap).with(7, gap);
    const model = await fitStateSpace(rows, { model: parameters, maxIterations: 0 });
    const exact = conditioned(parameters, [...rows, gap, gap]);
    const flat = (states: typeof exact.states) => [
      states.map(({ mean }) => mean),
      states.map(({ covariance }) => covariance.flat()),
    ];
    expectClose(model.logLikelihood, exact.logLikelihood);

    const smoothed = await model.smooth(rows);
    expectClose([smoothed.means.toArray(), smoothed.covariances.toArray()], flat(exact.states.slice(0, 10)));
    const filtered = await model.filter(rows);
    const early = conditioned(parameters, rows.slice(0, 7)).states[6];
    expectClose([[filtered.means.row(6)], [filtered.covariances.row(6)]], flat([early]));
    expect(filtered.variances.row(0)[0]).toBe(parameters.initialCovariance?.[0][0] ?? Infinity);

    const { observation, observationCovariance, offset } = parameters;
    const { mean, covariance } = exact.states[11];
    const spread = add(
      product(product(observation, covariance), transpose(observation)),
      observationCovariance,
    );
    const ahead = await model.forecast(rows, 2);
    expectClose(
      [ahead.means.row(1), ahead.variances.row(1)],
      [plus(offset, apply(observation, mean)), spread.map((row, i) => row[i])],
    );
  });
});

describe('fitting', () => {
  test('matches the reference on the Nile', async () => {
    const model = await fitStateSpace(flow, { model: 'level' });
    expect(Math.abs(model.logLikelihood - nile.logLikelihood)).toBeLessThan(1e-4);
    expectClose(
      model,
      { processCovariance: [[nile.levelVariance]], observationCovariance: [[nile.observationVariance]] },
      0.002,
    );
    expect(model).toMatchObject({
      transition: [[1]],
      observation: [[1]],
      converged: true,
      parameterCount: 2,
    });
  });

  test.each([1e-9, 1e9])('follows a change of unit by %d, and of origin', async (unit) => {
    const model = await fitStateSpace(
      flow.map((value) => (value + 1e9) * unit),
      { model: 'level' },
    );
    expectClose(model.processCovariance[0][0] / unit ** 2, nile.levelVariance, 0.002);
  });

  const ar1 = { ...build([[0.8]], [[1]], [[1]], [[0.5]]), offset: [100] };
  const { transition, observation } = models.seasonal;
  test.each<[string, StateSpaceParameters, StateSpaceOptions]>([
    ['a level', models.level, { model: 'level' }],
    ['a trend', models.trend, { model: 'trend' }],
    ['an autoregression about a mean', ar1, { model: 'ar1' }],
    [
      'a season',
      models.seasonal,
      { model: { transition, observation, processCovariance: diagonal(1, 1, 0) }, covariance: 'diag' },
    ],
  ])('recovers %s, through gaps', async (_, truth, options) => {
    const rows = simulate(truth, 30_000).map((row, t) => (t % 10 === 3 ? [NaN] : row));
    const model = await fitStateSpace(rows, options);
    const variances = ({ processCovariance: q, observationCovariance: r }: StateSpaceParameters) =>
      [...q.flat(), ...r.flat()].map((variance) => Math.log(variance || 1));
    expectClose(
      plus(variances(model), variances(truth), -1),
      variances(truth).map(() => 0),
      0.15,
    );
    expectClose(model, { transition: truth.transition, offset: truth.offset }, 0.02);
    expectClimb(model);
  });

  test.each([
    [['transition', 'processCovariance', 'observationCovariance']],
    [['transition', 'observation', 'observationCovariance']],
  ] as const)('learns %j up to a true maximum, with missing cells', async (learn) => {
    const rows = withHoles(simulate(models.sensors, 400), 0.2);
    const start = {
      ...models.sensors,
      transition: diagonal(0.5, 0.5),
      observationCovariance: diagonal(3, 3, 3),
    };
    expectRising(
      (await fitStateSpace(rows, { model: start, learn, accelerate: false, maxIterations: 30 })).trace,
    );
    const model = await fitStateSpace(rows, { model: start, learn });
    expectClimb(model);
    for (const name of learn) {
      for (const step of [-0.01, 0.01]) {
        const nudged = model[name].map((row, r) => row.map((cell, c) => cell + (r + c === 1 ? step : 0)));
        const other = await fitStateSpace(rows, { model: { ...model, [name]: nudged }, maxIterations: 0 });
        expect(other.logLikelihood, name).toBeLessThan(model.logLikelihood);
      }
    }
  });

  test.each([-0.97, 0.97])('finds a faint signal of persistence %d', async (persistence) => {
    const { normal } = random(0);
    let signal = 0;
    const series = times(4000, () => (signal = persistence * signal + 0.04 * normal()) + normal());
    const model = await fitStateSpace(series, { model: 'ar1' });
    const fromTruth = await fitStateSpace(series, {
      model: {
        ...model,
        transition: [[persistence]],
        processCovariance: [[0.0016]],
        observationCovariance: [[1]],
      },
      learn: ['transition', 'processCovariance', 'observationCovariance'],
    });
    expect(model.logLikelihood).toBeGreaterThan(fromTruth.logLikelihood - 0.01);
  });

  test.each(times(10, (seed) => seed))(
    'takes the positive twin when every second row is missing, with seed %i',
    async (seed) => {
      const rows = simulate(build([[0.95]], [[1]], [[1]], [[0.5]]), 600, seed);
      const model = await fitStateSpace(
        rows.map((row, t) => (t % 2 ? [NaN] : row)),
        { model: 'ar1' },
      );
      expectClose(model.transition, [[0.95]], 0.07);
    },
  );

  test('keeps a negative persistence that some neighbouring rows show', async () => {
    const rows = simulate(build([[-0.95]], [[1]], [[1]], [[0.5]]), 600);
    const model = await fitStateSpace(
      rows.map((row, t) => (t % 2 && t > 40 ? [NaN] : row)),
      { model: 'ar1' },
    );
    expectClose(model.transition, [[-0.95]], 0.07);
  });

  test('keeps what it is not asked to learn', async () => {
    const model = await fitStateSpace(flow, {
      model: { ...models.level, observationCovariance: [[15_000]] },
      learn: ['processCovariance'],
    });
    expect(model.observationCovariance).toEqual([[15_000]]);
    expectClose(model.processCovariance, [[nile.levelVariance]], 0.03);
  });

  test('does not stop on the plateau where a variance is far too small', async () => {
    const model = await fitStateSpace(flow, { model: { ...models.level, observationCovariance: [[1e-6]] } });
    expect(Math.abs(model.logLikelihood - nile.logLikelihood)).toBeLessThan(1e-4);
  });

  test('reaches a maximum at which a variance is 0', async () => {
    const noise = flow.map((_, t) => (t % 2) + 0.1 * Math.sin(t));
    const [n, mean] = [noise.length, sum(noise) / noise.length];
    const variance = sum(noise.map((value) => (value - mean) ** 2)) / (n - 1);
    // That of a constant level, which is integrated out.
    const highest = -((n - 1) * (Math.log(2 * Math.PI * variance) + 1) + Math.log(n)) / 2;
    expect(highest - (await fitStateSpace(noise, { model: 'level' })).logLikelihood).toBeLessThan(0.001);
  });
});

test('covariances stay positive definite on a long series with next to no noise', async () => {
  const model = {
    ...models.trend,
    processCovariance: diagonal(1e-12, 1e-18),
    observationCovariance: [[1e-6]],
  };
  const series = Float64Array.from({ length: 300_000 }, (_, t) =>
    t % 50_000 > 40_000 ? NaN : t + 1e-3 * Math.sin(t),
  );
  const fitted = await fitStateSpace(series, { model, maxIterations: 0 });
  for (const { covariances } of [await fitted.filter(series), await fitted.smooth(series)]) {
    const faults = covariances
      .toArray()
      .filter(([a, b, c, d], t) => t > 0 && !(a > 0 && b === c && a * d > b * c));
    expect(faults).toEqual([]);
  }
});

test.each([
  [flow, {}, 'invalid-option', '`model`'],
  [flow, { model: 'arima' }, 'invalid-option', "'level', 'trend' or 'ar1'"],
  [flow, { model: { transition: [[1, 0]], observation: [[1]] } }, 'invalid-option', '`model.transition[0]`'],
  [
    flow,
    { model: { ...models.level, processCovariance: [[-1]] } },
    'invalid-option',
    '`model.processCovariance`',
  ],
  [flow, { model: { ...models.level, noise: 1 } }, 'unknown-option', '`model.noise`'],
  [flow, { model: 'level', learn: ['level'] }, 'invalid-option', '`learn[0]`'],
  [flow, { model: 'level', learn: [] }, 'incompatible-options', '`model.processCovariance`'],
  [
    flow,
    { model: { transition: diagonal(1, 1), observation: [[1, 0]] } },
    'invalid-data',
    'initialCovariance',
  ],
  [
    [1, 2, 3, ...times(1000, () => NaN)],
    { model: { ...models.level, transition: [[3]] } },
    'collapsed',
    'overflows',
  ],
  [[5, 5, 5], { model: 'level' }, 'invalid-data', 'only the value 5'],
  [[1, Infinity, 3], { model: 'level' }, 'invalid-data', 'Row 1'],
  [[NaN, NaN], { model: 'level' }, 'invalid-data', 'no values'],
  [[], { model: 'level' }, 'invalid-data', 'no rows'],
  [[times(40, () => 1)], { model: 'trend' }, 'limit-exceeded', '80 states'],
] as const)('refuses bad input, case %#', (series, options, code, words) =>
  expectRefusal(fitStateSpace(series, options as never), code, words),
);
