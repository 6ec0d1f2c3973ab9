// Tells a header of numbers, such as years, wavelengths or doses, from a first row of data.
import { type RawCell, type Row, textOf } from './grid.js';
import { spell } from './numbers.js';

/** A cell's number under whichever decimal mark gives one, or `NaN`. */
function valueOf(cell?: RawCell): number {
  const { point = NaN, comma = NaN } = spell(textOf(cell)) ?? {};
  return Number.isNaN(point) ? comma : point;
}

const stepsOf = (values: readonly number[]): number[] =>
  values.slice(1).map((value, at) => value - values[at]);

function isOrdered(values: readonly number[]): boolean {
  const steps = stepsOf(values);
  return steps.every((step) => step > 0) || steps.every((step) => step < 0);
}

function isEven(values: readonly number[]): boolean {
  return stepsOf(values).every((step, _, [first]) => Math.abs(step - first) < 1e-6 * Math.abs(first));
}

function areYears(values: readonly number[]): boolean {
  return values.every((value) => Number.isInteger(value) && value >= 1900 && value <= 2100);
}

/**
 * Names that are numbers stand in order, and are unlike every row below: they alone are years, or count the columns
 * from 0 as pandas does, or go in even steps; or else each lies far from all the values of its column.
 */
export function isNumberedHeader(row: Row, regular: readonly Row[]): boolean {
  const columns = [...row.cells.keys()].filter((at) => !Number.isNaN(valueOf(row.cells[at])));
  const valuesOf = ({ cells }: Row): number[] => columns.map((at) => valueOf(cells[at]));
  const names = valuesOf(row);
  const below = regular.filter(({ line }) => line > row.line).map(valuesOf);
  if (names.length < 2 || below.length === 0 || !isOrdered(names)) return false;
  const patterns: ((values: readonly number[]) => boolean)[] = [
    areYears,
    (values) => areYears(values) && stepsOf(values).every((step) => step === 1),
    (values) => row.cells.length >= 3 && values.every((value, at) => value === at),
    // A few small numbers often go in even steps by chance.
    (values) => values.length >= (values[0] >= 100 ? 3 : 5) && isEven(values),
  ];
  if (patterns.some((holds) => holds(names) && !below.some(holds))) return true;
  const isFar = (name: number, at: number): boolean => {
    const values = below.map((other) => other[at]).filter(Number.isFinite);
    const [least, greatest] = [Math.min(...values), Math.max(...values)];
    return values.length >= 5 && Math.max(least - name, name - greatest) > 3 * (greatest - least);
  };
  return names.every(isFar) && (names.length > 2 || names.length < row.cells.length);
}
