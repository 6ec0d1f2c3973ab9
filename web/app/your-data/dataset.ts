import { type Remote, transfer } from 'comlink';
import { MixwellError } from '../../lib/index.js';
import { LIMITS, checkLimit } from '../../lib/table/grid.js';
import type { ReadOptions } from '../../lib/table/index.js';
import type { Table } from '../../lib/types/data.js';
import { startBackground } from '../background.js';
import { matchName } from './names.js';
import type { Overview } from './worker/store.js';
import type { WorkerStore } from './worker/table.worker.js';
import workerSource from './worker/table.worker.ts?script';

/** A file or a paste, and how to read it. */
export interface Source {
  readonly file: File;
  readonly options: ReadOptions;
  /** Whether the user has no such file. */
  readonly isPasted?: boolean;
}

/** A table that is open in a worker of its own. */
export interface Dataset extends Overview {
  readonly source: Source;
  /** The rows that are plotted: all of them, or an even spread. */
  readonly plotted: Table;
  readonly store: Remote<WorkerStore>;
  close(): void;
}

const PLOTTED_ROWS = 10_000;

/** Reads a table off the main thread. An abort ends the worker, since a parser cannot be interrupted. */
export async function openDataset(source: Source, signal: AbortSignal): Promise<Dataset> {
  const { file, options, isPasted } = source;
  checkLimit(file.size, LIMITS.bytes, 'bytes');
  // In WebKit, a worker cannot read a File when the page was opened from disk.
  const bytes = await file.arrayBuffer();
  signal.throwIfAborted();
  const {
    remote: store,
    stopped,
    close,
  } = startBackground<WorkerStore>(
    workerSource,
    'The browser stopped the reader. Allow workers, or try a smaller file.',
    signal,
  );
  try {
    const opened = await Promise.race([
      store.tryOpen(transfer(bytes, [bytes]), { name: file.name, ...options }, isPasted),
      stopped,
    ]);
    if ('refusal' in opened) throw new MixwellError(opened.refusal.code, opened.refusal.message);
    const { overview } = opened;
    return { ...overview, source, store, plotted: spread(overview.numbers), close };
  } catch (error) {
    close();
    throw error;
  }
}

/** One row from each stretch of the table. The golden ratio varies which, so that no period in the rows is matched. */
function spread(table: Table): Table {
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

/** The table's columns under a model's names, in its order. */
export function selectColumns(table: Table, names: readonly string[]): Table {
  const found = names.map((name) => matchName(table.columns, name, names));
  const absent = names.filter((_, index) => !found[index]).map((name) => `"${name}"`);
  if (absent.length > 0) {
    throw new MixwellError(
      'invalid-data',
      `The model needs ${absent.join(', ')}, but the table has no such column of numbers. Rename its columns, or close the model.`,
    );
  }
  return {
    ...table,
    columns: found.flatMap((column, index) => (column ? [{ ...column, name: names[index] }] : [])),
  };
}

export function countBlankRows({ rowCount, columns }: Table): number {
  let count = 0;
  for (let row = 0; row < rowCount; row++) {
    if (columns.every(({ values }) => Number.isNaN(values[row]))) count++;
  }
  return count;
}
