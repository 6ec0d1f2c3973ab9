import type { Bootstrap, Mixture } from '../../lib/types/mixture.js';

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

export async function profilesOf(model: Mixture): Promise<Profiles> {
  const [lower, centres, upper] = await Promise.all(
    [-1, 0, 1].map((steps) =>
      inOriginalUnits(
        model,
        model.means.map((means, cluster) =>
          means.map((mean, column) => mean + steps * Math.sqrt(model.covariances[cluster][column][column])),
        ),
      ),
    ),
  );
  return { lower, centres, upper };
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
