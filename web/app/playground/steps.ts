import { csvFormat } from 'd3-dsv';
import type { Snapshot } from '../../lib/types/mixture.js';

/** A row for each component at the start and after each iteration. Components and columns count from 1. */
export function stepsCsv(history: readonly Snapshot[]): string {
  const steps = history.filter(({ phase }) => phase !== 'expect');
  return csvFormat(
    steps.flatMap((step) =>
      step.means.map((mean, index) => ({
        iteration: step.iteration,
        passes: step.passes,
        logLikelihood: step.logLikelihood,
        [step.objective]: step.objectiveValue,
        ...(step.noise > 0 && { noise: step.noise }),
        component: index + 1,
        weight: step.weights[index],
        ...Object.fromEntries(mean.map((value, column) => [`mean_${column + 1}`, value])),
        ...Object.fromEntries(
          step.covariances[index].flatMap((row, i) =>
            row.map((value, j) => [`covariance_${i + 1}_${j + 1}`, value]).slice(i),
          ),
        ),
        ...(step.degreesOfFreedom && { degreesOfFreedom: step.degreesOfFreedom[index] }),
      })),
    ),
  );
}
