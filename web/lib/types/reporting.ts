import type * as choices from '../choices.js';
import type { Level } from './data.js';
import type { Mixture, Scores } from './mixture.js';
import type { ComputeOptions, FitOptions, Numbers } from './options.js';

export interface CompareOptions extends Omit<FitOptions, 'k' | 'init' | 'fixed' | 'onProgress'> {
  /** The numbers of components, 1 to 6 by default. */
  readonly k?: number | Numbers;
  /** How many tables the bootstrap likelihood ratio test draws for each k. Without it there is no test. */
  readonly resamples?: number;
  readonly onProgress?: (progress: { readonly fraction: number }) => void;
}

/** One row of the table that `compare` gives. */
export interface Comparison extends Scores {
  readonly k: number;
  readonly sabic: number;
  readonly relativeEntropy: number;
  /** The least of the components' weights. */
  readonly smallestShare: number;
  /** Of the test against k − 1 components. It needs `resamples`, and k = 1 has none. */
  readonly pValue?: number;
  readonly model: Mixture;
}

export interface OutcomeOptions
  extends ComputeOptions, Pick<FitOptions, 'rowWeights' | 'sampleWeights' | 'labels'> {
  /** By default, text and booleans are categorical, and numbers are numeric. */
  readonly kind?: (typeof choices.outcomeKinds)[number];
}

/** A test of the hypothesis that some components have the same mean, or the same shares. */
export interface WaldTest {
  readonly statistic: number;
  readonly degreesOfFreedom: number;
  readonly pValue: number;
}

/** An outcome in each component, corrected for the rows that are assigned to the wrong one. */
export type OutcomeMeans = {
  readonly column: string;
  /** The observations that have the outcome. */
  readonly rowCount: number;
  /** Of all the components. */
  readonly wald: WaldTest;
  /** Of each two, with no correction for making many tests. */
  readonly pairs: (WaldTest & { readonly components: [number, number] })[];
} & (
  | { readonly kind: 'numeric'; readonly means: number[]; readonly standardErrors: number[] }
  | {
      readonly kind: 'categorical';
      readonly levels: Level[];
      /** k × levels. */
      readonly shares: number[][];
      readonly standardErrors: number[][];
    }
);
