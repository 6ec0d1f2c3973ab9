import { type Remote, transfer } from 'comlink';
import { MixwellError } from '../../lib/index.js';
import type { ReadOptions } from '../../lib/table/index.js';
import { LIMITS, checkLimit } from '../../lib/table/messages.js';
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
  readonly store: Remote<WorkerStore>;
  close(): void;
}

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
    return { ...opened.overview, source, store, close };
  } catch (error) {
    close();
    throw error;
  }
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
    let column = 0;
    while (column < columns.length && Number.isNaN(columns[column].values[row])) column++;
    if (column === columns.length) count++;
  }
  return count;
}
