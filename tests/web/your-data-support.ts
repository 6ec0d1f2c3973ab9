import { vi } from 'vitest';
import type { Dataset } from '../../web/app/your-data/dataset.js';
import { TableStore } from '../../web/app/your-data/worker/store.js';

/** A dataset whose store is on this thread. */
export async function datasetOf(source, options = {}, isPasted = false): Promise<Dataset> {
  const store = new TableStore();
  const overview = await store.open(source, options, isPasted);
  return { ...overview, store, oddCells: [], close: vi.fn() } as never;
}
