import { type Remote, transfer } from 'comlink';
import { MixwellError } from '../../lib/index.js';
import type { ReadOptions } from '../../lib/table/index.js';
import { LIMITS, checkLimit } from '../../lib/table/messages.js';
import { startBackground } from '../background.js';
import type { OddCells } from './worker/as-numbers.js';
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
  /** The cells that a saved model has taken as missing. */
  readonly oddCells: readonly OddCells[];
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
    return { ...opened.overview, source, store, oddCells: [], close };
  } catch (error) {
    close();
    throw error;
  }
}
