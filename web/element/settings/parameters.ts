import { sum } from 'd3-array';
import type { Estimates } from '../../lib/types/mixture.js';
import type { FitOptions, MixtureParameters } from '../../lib/types/options.js';
import { roundTo, splitList, writeRows, type Changes, type Reader } from './attributes.js';

export const diagonal = (variances: readonly number[]): number[][] =>
  variances.map((variance, row) => variances.map((_, column) => (row === column ? variance : 0)));

/** Splits a flat list into rows. */
const chunk = <Item>(items: readonly Item[], length: number): Item[][] =>
  Array.from({ length: items.length / length }, (_, row) => items.slice(row * length, (row + 1) * length));

/** The start, or with a prefix the mixture that a sample is drawn from. `width` is the data's, where known. */
export function readParameters(
  reader: Reader,
  prefix: '' | 'sample-',
  width?: number,
): MixtureParameters | undefined {
  const [weightsName, meansName, sdsName, covariancesName] = (
    ['weights', 'means', 'sds', 'covariances'] as const
  ).map((name) => `${prefix}${name}` as const);
  let means = reader.table(meansName);
  if (!means) {
    const stray = [weightsName, sdsName, covariancesName].find((name) => name in reader.attributes);
    return stray && reader.refuse(stray, `give ${meansName} too`);
  }
  if (!means.length) reader.refuse(meansName, 'give a row for each component');
  // One mean in several columns looks like several means in one.
  if (means[0].length === 1 && means.length === width) means = [means.flat()];
  const k = means.length;
  const columns = means[0].length;
  if (columns !== (width ?? columns))
    reader.refuse(meansName, `give ${width} numbers for each mean, one for each column`);

  const weights = reader.rows(weightsName)?.flat();
  if (weights && (weights.length !== k || weights.some((weight) => weight <= 0))) {
    reader.refuse(weightsName, `give ${k} positive numbers, one for each mean`);
  }
  const sds = reader.rows(sdsName)?.flat();
  const entries = reader.rows(covariancesName)?.flat();
  if (sds && entries) reader.refuse(sdsName, `give either this or ${covariancesName}`);
  if (sds && (![k, k * columns].includes(sds.length) || sds.some((sd) => sd <= 0))) {
    reader.refuse(sdsName, `give a positive number for each of the ${k} means, or for each of their columns`);
  }
  if (entries && entries.length !== k * columns ** 2) {
    reader.refuse(covariancesName, `give ${k} matrices of ${columns ** 2} numbers`);
  }
  const covariances = sds
    ? chunk(sds, sds.length / k).map((own) =>
        diagonal(means[0].map((_, column) => (own[column] ?? own[0]) ** 2)),
      )
    : entries && chunk(chunk(entries, columns), columns);
  return {
    means,
    ...(weights && { weights: weights.map((weight) => weight / sum(weights)) }),
    ...(covariances && { covariances }),
  };
}

/** With no data to take a spread from, standard deviations are 1. */
export const withUnitSpread = (parameters: MixtureParameters): MixtureParameters => ({
  covariances: parameters.means.map((mean) => diagonal(mean.map(() => 1))),
  ...parameters,
});

/** Parameters as a start, to more digits than a screen can show. */
export function writeParameters({ weights, means, covariances }: Estimates): Changes {
  const short = (digits: number) => (value: number) => Number(value.toPrecision(digits));
  return {
    weights: weights.map((weight) => short(5)(Math.max(weight, 1e-9))).join(' '),
    means: writeRows(
      means.map((mean, index) =>
        mean.map((value, column) => roundTo(value, Math.sqrt(covariances[index][column][column]) / 1e4)),
      ),
    ),
    // A thin ellipse needs the extra digits to stay positive definite.
    covariances: writeRows(covariances.map((matrix) => matrix.flat().map(short(matrix.length > 1 ? 9 : 5)))),
    sds: null,
    k: `${means.length}`,
  };
}

export function readFixed(reader: Reader): FitOptions['fixed'] {
  const fixed: Record<string, true | number[]> = {};
  for (const word of splitList(reader.attributes.fixed ?? '')) {
    const [, name, component] =
      /^(weights|means|covariances|sds)(?::([1-9]\d*))?$/.exec(word) ??
      reader.refuse('fixed', 'list weights, means or covariances, or one component\'s as in "means:2"');
    const key = name === 'sds' ? 'covariances' : name;
    const listed = fixed[key] ?? [];
    fixed[key] = !component || listed === true || [...listed, Number(component) - 1];
  }
  return Object.keys(fixed).length ? fixed : undefined;
}
