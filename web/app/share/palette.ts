import { rollup, sort } from 'd3-array';
import { nearestColorIndex, quantize } from 'gifenc';

/** So many of the commonest colours are kept exactly. Quantising alone turns the ellipses' pale fills grey. */
const exactColors = 64;
/** Fills are large, so a few pixels find them. */
const stride = 23;

const toRgb = (word: number): number[] => [...new Uint8Array(Int32Array.of(word).buffer, 0, 3)];

/** The colours of a whole film. A pixel's colour always gets the same index, so that nothing flickers. */
export class FilmPalette {
  readonly colors: number[][];
  private readonly indices = new Map<number, number>();

  /** `sample` is the RGBA of a few frames. */
  constructor(sample: Uint8Array, size: number) {
    const words = new Int32Array(sample.buffer);
    const few = Array.from({ length: words.length / stride }, (_, index) => words[index * stride]);
    const counts = rollup(few, (same) => same.length, Number);
    const commonest = sort(counts.keys(), (word) => -counts.get(word)!).slice(0, exactColors);
    this.colors = [...commonest.map(toRgb), ...quantize(sample, size - commonest.length)];
  }

  /** The index of a pixel's RGBA. */
  indexOf(word: number): number {
    let index = this.indices.get(word);
    if (index === undefined) this.indices.set(word, (index = nearestColorIndex(this.colors, toRgb(word))));
    return index;
  }
}
