/** Row-major numbers, with `NaN` for a missing cell. The library takes it as data. */
export interface Rows {
  readonly values: Float64Array;
  readonly width: number;
}

export interface Sheet extends Rows {
  readonly columns: readonly string[];
  readonly unit?: string;
  /** Made-up numbers, on one scale in every column. */
  readonly unitless?: boolean;
  /** The component that drew each row. */
  readonly origins?: Int32Array;
}

export const countRows = ({ values, width }: Rows): number => values.length / width;

/** Only what the library should see. */
export const bare = ({ values, width }: Rows): Rows => ({ values, width });

export const rowAt = ({ values, width }: Rows, row: number): number[] => [
  ...values.subarray(row * width, (row + 1) * width),
];

export const defaultColumns = (width: number): string[] =>
  Array.from({ length: width }, (_, column) => (width > 2 ? `x${column + 1}` : 'xy'[column]));

export function toSheet(rows: readonly (readonly number[])[], columns: readonly string[]): Sheet {
  return { values: Float64Array.from(rows.flat()), width: columns.length, columns };
}

export function pickRows({ values, width }: Rows, rows: ArrayLike<number>): Rows {
  const picked = new Float64Array(rows.length * width);
  for (let row = 0, cell = 0; row < rows.length; row++) {
    for (let column = 0; column < width; column++) picked[cell++] = values[rows[row] * width + column];
  }
  return { values: picked, width };
}

export function pickColumns(sheet: Sheet, columns: readonly number[]): Sheet {
  const count = countRows(sheet);
  const width = columns.length;
  const values = new Float64Array(count * width);
  columns.forEach((from, to) => {
    for (let row = 0; row < count; row++) values[row * width + to] = sheet.values[row * sheet.width + from];
  });
  return { ...sheet, values, width, columns: columns.map((column) => sheet.columns[column]) };
}
