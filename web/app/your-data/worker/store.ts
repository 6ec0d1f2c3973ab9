import type { Sheet } from '../../../lib/table/assemble.js';
import { type ReadOptions, type TableSource, openSheet } from '../../../lib/table/open.js';
import type { Table } from '../../../lib/types/data.js';
import {
  type Assignment,
  type CrossTable,
  type Findings,
  type RowScores,
  assign,
  cellText,
  crossTable,
  findingsOf,
} from './assignment.js';
import { type ColumnProfile, profileColumns } from './features.js';
import { type Recipe, recipeOf } from './recipe.js';
import { resultsFile } from './results-file.js';

/** All that the page knows of a table. Its text stays in the worker. */
export interface Overview {
  readonly profiles: readonly ColumnProfile[];
  /** The columns of numbers. */
  readonly numbers: Table;
  /** The first rows, as they were read. */
  readonly preview: readonly (readonly string[])[];
  readonly recipe: Recipe;
  readonly workbook?: { readonly sheets: readonly string[]; readonly sheet: string };
}

const PREVIEW_ROWS = 5;

/** Holds one table, and does everything that has to visit all its rows. */
export class TableStore {
  private sheet!: Sheet;
  private assignment!: Assignment;

  async open(source: TableSource, options: ReadOptions, isPasted = false): Promise<Overview> {
    this.sheet = await openSheet(source, options);
    const { table, grid, zeroPadded } = this.sheet;
    const copies = table.columns.flatMap((column) =>
      column.kind === 'number' ? [{ ...column, values: column.values.slice() }] : [],
    );
    return {
      profiles: profileColumns(table.columns, zeroPadded),
      numbers: { ...table, columns: copies },
      preview: Array.from({ length: Math.min(PREVIEW_ROWS, table.rowCount) }, (_, row) =>
        table.columns.map((column) => cellText(column, row)),
      ),
      recipe: recipeOf(this.sheet, isPasted),
      workbook: grid.workbook,
    };
  }

  assign(scores: RowScores): Findings {
    this.assignment = assign(scores);
    return findingsOf(this.sheet.table, this.assignment);
  }

  crossTable(position: number): CrossTable {
    return crossTable(this.sheet.table.columns[position], this.assignment);
  }

  resultsFile(names: readonly string[]): Blob {
    return resultsFile(this.sheet, this.assignment, names);
  }
}
