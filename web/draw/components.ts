import { mix, type Point } from './surface.js';

/** A component as it is seen on the plot, in the data's units. In one column, every y member is 0. */
export interface Component {
  readonly weight: number;
  readonly mean: Point;
  /** The covariance matrix: xx, xy, yy. */
  readonly spread: readonly [number, number, number];
  /** Of a Student-t component. */
  readonly degreesOfFreedom?: number;
}

/**
 * Components part of the way between two steps. Covariances are mixed as matrices, not as axes and an angle, so
 * an ellipse stays an ellipse and never flips or spins.
 */
export function glide(from: readonly Component[], to: readonly Component[], share: number): Component[] {
  return to.map((end, index) => {
    const { weight, mean, spread } = from[index] ?? end;
    const spreadAt = (entry: number): number => mix(spread[entry], end.spread[entry], share);
    return {
      ...end,
      weight: mix(weight, end.weight, share),
      mean: [mix(mean[0], end.mean[0], share), mix(mean[1], end.mean[1], share)],
      spread: [spreadAt(0), spreadAt(1), spreadAt(2)],
    };
  });
}
