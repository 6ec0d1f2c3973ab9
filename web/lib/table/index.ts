import type { Table } from '../types/data.js';
import { type ReadOptions, type TableSource, openSheet } from './open.js';

export { MixwellError } from '../../engine/errors.js';
export type { Remark, RemarkCode, Table, TableColumn } from '../types/data.js';
export type { ReadOptions, TableSource };

/**
 * Reads CSV and its relatives, Excel, JSON, JSON Lines or Parquet into columns that `fit` accepts.
 * Whatever is skipped or assumed is listed in the table's `notes` and `remarks`.
 */
export async function readTable(source: TableSource, options?: ReadOptions): Promise<Required<Table>> {
  return (await openSheet(source, options)).table;
}
