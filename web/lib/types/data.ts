/** A number, or a missing cell: `NaN`, `null` or `undefined`. */
export type Cell = number | null | undefined;

/** A column's name, or its index from 0. */
export type ColumnKey = string | number;

/** Row-major numbers. A `Matrix` is valid data. */
export interface Matrix {
  readonly values: Float64Array;
  readonly width: number;
  /** The number of rows. */
  readonly length: number;
  /** The columns' names, where they are known. */
  readonly columns?: readonly string[];
  row(index: number): Float64Array;
  toArray(): number[][];
}

export type TableColumn =
  | { readonly name: string; readonly kind: 'number'; readonly values: Float64Array }
  | { readonly name: string; readonly kind: 'text'; readonly values: readonly string[] };

/** What `readTable` returns. */
export interface Table {
  readonly rowCount: number;
  readonly columns: readonly TableColumn[];
  /** What was skipped or assumed while reading. */
  readonly notes: readonly string[];
}

/** One column, rows of cells, records, row-major values, or a table. */
export type Data =
  | ArrayLike<Cell>
  | readonly ArrayLike<Cell>[]
  | readonly object[]
  | { readonly values: ArrayLike<Cell>; readonly width: number }
  | Table;

/** A linear view of data: coordinate `a` of a row `x` is `axes[a] · (x − origin)`. */
export interface Projection {
  readonly origin: readonly number[];
  readonly axes: readonly (readonly number[])[];
}

export interface PrincipalAxes extends Projection {
  /** Each axis's share of the standardised columns' variance. */
  readonly explained: readonly number[];
}
