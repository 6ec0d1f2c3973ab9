import { expose } from 'comlink';
import { GIFEncoder } from 'gifenc';
import { FilmPalette } from './palette.js';

const unchanged = 255;
const keepPreviousFrame = 1;

/** Writes a GIF. Each frame holds only the pixels that have changed. */
export class Encoder {
  private readonly gif = GIFEncoder();
  private readonly palette: FilmPalette;
  private before?: Uint8Array;

  /** `sample` is the RGBA of a few frames, from which the colours are chosen. */
  constructor(sample: ArrayBuffer) {
    this.palette = new FilmPalette(new Uint8Array(sample), unchanged);
  }

  /** Returns the file's length so far. */
  add({ data, width, height }: ImageData, delay: number): number {
    const { gif, palette, before } = this;
    const indices = palette.index(data);
    const changes = before ? indices.map((index, at) => (index === before[at] ? unchanged : index)) : indices;
    gif.writeFrame(changes, width, height, {
      ...(before
        ? { transparent: true, transparentIndex: unchanged }
        : {
            palette: Array.from({ length: unchanged + 1 }, (_, index) => palette.colors[index] ?? [0, 0, 0]),
          }),
      delay,
      dispose: keepPreviousFrame,
    });
    this.before = indices;
    return gif.bytesView().length;
  }

  finish(): Uint8Array<ArrayBuffer> {
    this.gif.finish();
    return this.gif.bytes();
  }
}

expose(Encoder);
