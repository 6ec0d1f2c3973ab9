import type { Sheet } from '../../../lib/table/assemble.js';
import { type ReadOptions, type TableSource, openSheet } from '../../../lib/table/open.js';
import type { Table } from '../../../lib/types/data.js';
import { type ColumnAsNumbers, asNumbers } from './as-numbers.js';
import {
  type Assignment,
  type CrossTable,
  type Findings,
  type RowScores,
  assign,
  crossTable,
  findingsOf,
  mostTelling,
} from './assignment.js';
import { type ColumnProfile, type Nature, profileColumns } from './features.js';
import { type Moments, momentsOf } from './moments.js';
import { type Recipe, recipeOf } from './recipe.js';
import { type EscapedCells, resultsFile } from './results-file.js';
import { spread } from './spread.js';

/** All that the page knows of a table. Its text stays in the worker. */
export interface Overview {
  readonly profiles: readonly ColumnProfile[];
  /** The columns of numbers. */
  readonly numbers: Required<Table>;
  /** The rows that are plotted: all of them, or an even spread. */
  readonly plotted: Table;
  /** The first rows, as they were read. */
  readonly preview: readonly (readonly string[])[];
  readonly recipe: Recipe;
  readonly workbook?: { readonly sheets: readonly string[]; readonly sheet: string };
}

const PREVIEW_ROWS = 5;
const GROUPINGS: readonly Nature[] = ['text', 'category', 'flag', 'date'];

/** Holds one table, and does everything that has to visit all its rows. */
export class TableStore {
  private sheet!: Sheet;
  private profiles!: readonly ColumnProfile[];
  private assignment!: Assignment;
  private escaped?: EscapedCells;

  async open(source: TableSource, options: ReadOptions, isPasted = false): Promise<Overview> {
    this.sheet = await openSheet(source, options);
    const { table, grid, paddedLengths } = this.sheet;
    this.profiles = profileColumns(table.columns, paddedLengths);
    const copies = table.columns.flatMap((column) =>
      column.kind === 'number' ? [{ ...column, values: column.values.slice() }] : [],
    );
    const numbers = { ...table, columns: copies };
    return {
      profiles: this.profiles,
      numbers,
      plotted: spread(numbers),
      preview: Array.from({ length: Math.min(PREVIEW_ROWS, table.rowCount) }, (_, row) => this.cellsAt(row)),
      recipe: recipeOf(this.sheet, isPasted),
      workbook: grid.workbook,
    };
  }

  /** The column at `position` as numbers above `bound`, whatever the reader took it for. */
  asNumbers(position: number, bound: number): ColumnAsNumbers {
    const { table, readings, decimal } = this.sheet;
    const reading = readings[position];
    return asNumbers(table.columns[position], bound, reading === 'text' ? decimal : reading);
  }

  assign(scores: RowScores): Findings {
    this.assignment = assign(scores);
    return findingsOf(this.assignment, (row) => this.cellsAt(row));
  }

  /** Of row-major `values`, by the clusters that were last assigned. */
  moments(values: Float64Array): Moments {
    return momentsOf(values, this.assignment);
  }

  /** Against the column at `position`, or else the one that says most about the clusters, if any does. */
  crossTable(position?: number): CrossTable | undefined {
    const against = (at: number): CrossTable =>
      crossTable(this.profiles[at].name, (row) => this.cellAt(row, at), this.assignment);
    if (position !== undefined) return against(position);
    const positions = this.profiles.flatMap(({ isCategorical, nature }, at) =>
      isCategorical && GROUPINGS.includes(nature) ? [at] : [],
    );
    return mostTelling(positions.map(against));
  }

  resultsFile(names: readonly string[]): Blob {
    const { file, escaped } = resultsFile(this.sheet, this.assignment, names);
    this.escaped = escaped;
    return file;
  }

  /** Those of the latest results file, if it has any. */
  escapedCells(): EscapedCells | undefined {
    return this.escaped;
  }

  private cellAt(row: number, position: number): string {
    const value = this.sheet.table.columns[position].values[row];
    if (typeof value === 'string') return value;
    return Number.isNaN(value)
      ? ''
      : String(value).padStart(
          Number.isInteger(value) && value >= 0 ? this.sheet.paddedLengths[position] : 0,
          '0',
        );
  }

  private cellsAt(row: number): string[] {
    return this.profiles.map((_, position) => this.cellAt(row, position));
  }
}
