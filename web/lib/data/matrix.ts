import type { Matrix } from '../types/data.js';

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
