import type { Table } from '../../../lib/types/data.js';

const PLOTTED_ROWS = 10_000;

/** One row from each stretch of the table. The golden ratio varies which, so that no period in the rows is matched. */
export function spread(table: Table): Table {
  if (table.rowCount <= PLOTTED_ROWS) return table;
  const startOf = (stretch: number): number => Math.floor((stretch * table.rowCount) / PLOTTED_ROWS);
  const rows = Array.from({ length: PLOTTED_ROWS }, (_, stretch) => {
    const length = startOf(stretch + 1) - startOf(stretch);
    return startOf(stretch) + Math.floor(length * ((stretch * 0.6180339887) % 1));
  });
  const columns = table.columns.map(({ name, values }) => ({
    name,
    kind: 'number' as const,
    values: new Float64Array(rows.map((row) => values[row] as number)),
  }));
  return { rowCount: PLOTTED_ROWS, columns, notes: [] };
}
