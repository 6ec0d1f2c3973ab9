import { sum } from 'd3-array';
import { createMixture } from '../../lib/index.js';
import type { Table } from '../../lib/types/data.js';
import type { Mixture } from '../../lib/types/mixture.js';
import type { ComputeOptions } from '../../lib/types/options.js';
import type { RowScores } from './worker/assignment.js';

/** Noise gives every far row the same density, so it is left out. */
async function densityOfClusters(
  model: Mixture,
  data: Table,
  options: ComputeOptions,
): Promise<Float64Array> {
  const { columns, means, covariances, degreesOfFreedom } = model;
  const total = sum(model.weights);
  const weights = model.weights.map((weight) => weight / total);
  const clusters = await createMixture({ columns, weights, means, covariances, degreesOfFreedom }, options);
  return clusters.logDensity(await model.rescale(data, options), options);
}

export async function scoreRows(model: Mixture, data: Table, options: ComputeOptions): Promise<RowScores> {
  const { values: probabilities, width } = await model.predictProba(data, options);
  return {
    k: model.k,
    probabilities,
    width,
    logDensity: await model.logDensity(data, options),
    outlierScore: await model.outlierScore(data, options),
    ...(model.noise > 0 && { clusterLogDensity: await densityOfClusters(model, data, options) }),
  };
}
