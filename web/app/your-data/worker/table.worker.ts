import { expose, transfer } from 'comlink';
import { MixwellError, type ReadOptions, type TableSource } from '../../../lib/table/index.js';
import { type Overview, TableStore } from './store.js';

/** A thrown error would lose its `code` on the way to the page. */
export type Opened =
  { readonly overview: Overview } | { readonly refusal: Pick<MixwellError, 'code' | 'message'> };

export class WorkerStore extends TableStore {
  async tryOpen(source: TableSource, options: ReadOptions, isPasted?: boolean): Promise<Opened> {
    try {
      const overview = await this.open(source, options, isPasted);
      const buffers = overview.numbers.columns.map(({ values }) => (values as Float64Array).buffer);
      return transfer({ overview }, buffers);
    } catch (error) {
      if (!(error instanceof MixwellError)) throw error;
      return { refusal: { code: error.code, message: error.message } };
    }
  }
}

expose(new WorkerStore());
