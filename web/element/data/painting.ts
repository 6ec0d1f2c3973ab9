import { splitList, writeRows, type Changes, type Reader } from '../settings/attributes.js';
import { countRows, pickRows, type Sheet } from './sheet.js';

/** A reader's painting, over the author's data. */
export interface Painting {
  readonly added: readonly (readonly number[])[];
  /** 1 for each of the author's rows that is left out. */
  readonly erased: Uint8Array;
}

export function readPainting(reader: Reader, base: Sheet): Painting {
  const added = reader.table('added') ?? [];
  if (added.length && added[0].length !== base.width) {
    reader.refuse('added', `give ${base.width} numbers in each row, and end each with ";"`);
  }
  const erased = new Uint8Array(countRows(base));
  for (const word of splitList(reader.attributes.erased ?? '')) {
    const [first, last = first] = /^\d+(-\d+)?$/.test(word) ? word.split('-').map(Number) : [0];
    if (first < 1 || last < first || last > erased.length) {
      reader.refuse('erased', `give row numbers from 1 to ${erased.length}, or spans such as 3-7`);
    }
    erased.fill(1, first - 1, last);
  }
  return { added, erased };
}

export function writePainting({ added, erased }: Painting): Changes {
  const spans: string[] = [];
  for (let first = erased.indexOf(1); first >= 0;) {
    const kept = erased.indexOf(0, first);
    const end = kept < 0 ? erased.length : kept;
    spans.push(end > first + 1 ? `${first + 1}-${end}` : `${end}`);
    first = erased.indexOf(1, end);
  }
  return { added: writeRows(added) || null, erased: spans.join(' ') || null };
}

export function applyPainting(base: Sheet, { added, erased }: Painting): Sheet {
  if (!added.length && !erased.includes(1)) return base;
  const rows = new Int32Array(erased.length);
  let count = 0;
  for (let row = 0; row < erased.length; row++) if (!erased[row]) rows[count++] = row;
  const kept = pickRows(base, rows.subarray(0, count)).values;
  const values = new Float64Array(kept.length + added.length * base.width);
  values.set(kept);
  values.set(added.flat(), kept.length);
  return { ...base, values, origins: undefined };
}
