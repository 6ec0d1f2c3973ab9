import { rollup, sort } from 'd3-array';
import { nearestColorIndex, quantize } from 'gifenc';

/** So many of the commonest colours are kept exactly. Quantising alone turns the ellipses' pale fills grey. */
const exactColors = 64;
/** Fills are large, so a few pixels find them. */
const stride = 23;

const wordsOf = ({ buffer }: Uint8Array | Uint8ClampedArray): Uint32Array => new Uint32Array(buffer);
const toRgb = (word: number): number[] => [...new Uint8Array(Uint32Array.of(word).buffer, 0, 3)];

/** The colours of a whole film. A pixel's colour always gets the same index, so that nothing flickers. */
export class FilmPalette {
  readonly colors: number[][];
  private readonly indices = new Map<number, number>();

  /** `sample` is the RGBA of a few frames. */
  constructor(sample: Uint8Array, size: number) {
    const words = wordsOf(sample);
    const few = Array.from({ length: words.length / stride }, (_, index) => words[index * stride]);
    const counts = rollup(few, (same) => same.length, Number);
    const commonest = sort(counts.keys(), (word) => -counts.get(word)!).slice(0, exactColors);
    this.colors = [...commonest.map(toRgb), ...quantize(sample, size - commonest.length)];
  }

  index(pixels: Uint8ClampedArray): Uint8Array {
    const words = wordsOf(pixels);
    const indexed = new Uint8Array(words.length);
    for (let at = 0; at < words.length; at++) {
      indexed[at] = at && words[at] === words[at - 1] ? indexed[at - 1] : this.nearest(words[at]);
    }
    return indexed;
  }

  private nearest(word: number): number {
    if (!this.indices.has(word)) this.indices.set(word, nearestColorIndex(this.colors, toRgb(word)));
    return this.indices.get(word)!;
  }
}
