import { transfer } from 'comlink';
import type { Table } from '../../lib/types/data.js';
import type { Bootstrap, Mixture } from '../../lib/types/mixture.js';
import type { ComputeOptions } from '../../lib/types/options.js';
import type { Dataset } from './dataset.js';
import type { Moments } from './worker/moments.js';

/** Clusters × columns, in the original units. */
type Values = readonly (readonly number[])[];

export interface Bounds<Value> {
  readonly lower: Value;
  readonly upper: Value;
}

/** Each cluster's centre, and one standard deviation to either side of it on the model's scale. */
export interface Profiles extends Bounds<Values> {
  readonly centres: Values;
}

/** Bootstrap intervals. */
export interface Intervals {
  readonly weights: Bounds<readonly number[]>;
  readonly centres: Bounds<Values>;
}

/** Every transform is increasing, so a bound stays a bound, and a component's mean becomes its median. */
async function inOriginalUnits(model: Mixture, values: Values): Promise<Values> {
  return (await model.rescale(values, { inverse: true })).toArray();
}

async function profilesFrom(model: Mixture, { means, deviations }: Moments): Promise<Profiles> {
  const [lower, centres, upper] = await Promise.all(
    [-1, 0, 1].map((steps) =>
      inOriginalUnits(
        model,
        means.map((row, cluster) => row.map((mean, column) => mean + steps * deviations[cluster][column])),
      ),
    ),
  );
  return { lower, centres, upper };
}

export function profilesOf(model: Mixture): Promise<Profiles> {
  const deviations = model.covariances.map((matrix) => matrix.map((row, column) => Math.sqrt(row[column])));
  return profilesFrom(model, { means: model.means, deviations });
}

/** The profiles of the rows of `data`, which the store has labelled by this model. A cluster with no rows has `NaN`. */
export async function observedProfiles(
  model: Mixture,
  data: Table,
  store: Dataset['store'],
  options: ComputeOptions,
): Promise<Profiles> {
  const { values } = await model.rescale(data, options);
  return profilesFrom(model, await store.moments(transfer(values, [values.buffer])));
}

export async function intervalsOf(model: Mixture, { lower, upper }: Bootstrap): Promise<Intervals> {
  return {
    weights: { lower: lower.weights, upper: upper.weights },
    centres: {
      lower: await inOriginalUnits(model, lower.means),
      upper: await inOriginalUnits(model, upper.means),
    },
  };
}
