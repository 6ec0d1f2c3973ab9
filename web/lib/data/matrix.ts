import { MixwellError } from '../../engine/errors.js';
import type { Matrix } from '../types/data.js';

/** An array for a result of `rows` × `width` values. */
export function allocate<Values>(Kind: new (length: number) => Values, rows: number, width = 1): Values {
  try {
    return new Kind(rows * width);
  } catch (cause) {
    throw new MixwellError(
      'out-of-memory',
      `There is not enough memory for a result of ${rows} rows of ${width}. Take the rows a part at a time.`,
      { cause },
    );
  }
}

export class RowMajor implements Matrix {
  readonly values: Float64Array;
  readonly width: number;
  readonly length: number;
  declare readonly columns?: readonly string[];

  constructor(values: Float64Array, width: number, columns?: readonly string[]) {
    this.values = values;
    this.width = width;
    this.length = values.length / width;
    if (columns) this.columns = columns;
  }

  row(index: number): Float64Array {
    return this.values.subarray(index * this.width, (index + 1) * this.width);
  }

  toArray(): number[][] {
    return Array.from({ length: this.length }, (_, index) => Array.from(this.row(index)));
  }
}
