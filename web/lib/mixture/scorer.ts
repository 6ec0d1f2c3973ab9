// A mixture's answers about one row, with no promise.
import { NativeScorer } from '../../engine/scorer.js';
import { rowReader } from '../data/row.js';
import { withoutHistory, type Saved } from '../driver/saved.js';
import type { Scorer } from '../types/mixture.js';
import { plain } from '../values.js';

export async function scorerOf(saved: Saved): Promise<Scorer> {
  const read = rowReader(saved);
  const native = await NativeScorer.open({
    model: plain(withoutHistory(saved)),
    width: saved.columns.length,
  });
  const predict = (row: unknown): number => {
    read(row, native.cells);
    return native.predict();
  };
  return Object.freeze({
    predict,
    predictProba(row: unknown): number[] {
      predict(row);
      const { responsibilities } = native;
      // This loop is several times as fast as `Array.from`.
      const copy = new Array<number>(responsibilities.length);
      for (let place = 0; place < copy.length; place++) copy[place] = responsibilities[place];
      return copy;
    },
    logDensity(row: unknown): number {
      read(row, native.cells);
      return native.logDensity();
    },
  });
}
