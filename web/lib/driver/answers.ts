// How the core's answer to a question, which is one matrix, becomes a method's result.
import { allocate, RowMajor } from '../data/matrix.js';
import type { Matrix } from '../types/data.js';

/** Makes the arrays for an answer of that shape, and gives a way to fill them, a chunk of rows at a time. */
export type Collector<Result> = (shape: Shape) => {
  result: Result;
  put(chunk: Float64Array, first: number): void;
};

export interface Shape {
  readonly width: number;
  readonly length: number;
  readonly logLikelihood: number;
  readonly outliers: number[];
}

export const asMatrix: Collector<Matrix & { logLikelihood: number }> = ({ width, length, logLikelihood }) => {
  const values = allocate(Float64Array, length, width);
  return {
    result: Object.assign(new RowMajor(values, width), { logLikelihood }),
    put: (chunk, first) => values.set(chunk, first * width),
  };
};

/** Copies the listed places of each of a chunk's rows, which are `width` wide, into `to` from row `first`. */
export function copyPlaces(
  chunk: Float64Array,
  width: number,
  places: readonly number[],
  to: Float64Array | Int32Array,
  first: number,
): void {
  for (let from = 0, next = first * places.length; from < chunk.length; from += width) {
    for (const place of places) to[next++] = chunk[from + place];
  }
}

export const placesFrom = (first: number, count: number, stride = 1): number[] =>
  Array.from({ length: count }, (_, index) => first + index * stride);
