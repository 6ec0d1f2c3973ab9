import { expose } from 'comlink';
import { GIFEncoder } from 'gifenc';
import type { Size } from '../../draw/surface.js';
import { FilmPalette } from './palette.js';

const unchanged = 255;
const keepPreviousFrame = 1;

/** Writes a GIF. Each frame holds only the pixels that have changed. */
export class Encoder {
  private readonly gif = GIFEncoder();
  private readonly palette: FilmPalette;
  /** The last frame's pixels, and the colours that are on show after it. */
  private before?: Int32Array;
  private readonly shown: Uint8Array;

  /** `sample` is the RGBA of a few frames, from which the colours are chosen. */
  constructor(
    sample: ArrayBuffer,
    private readonly size: Size,
  ) {
    this.shown = new Uint8Array(size.width * size.height).fill(unchanged);
    this.palette = new FilmPalette(new Uint8Array(sample), unchanged);
  }

  /** Takes a frame's RGBA, and returns the file's length so far. */
  add(rgba: ArrayBuffer, delay: number): number {
    const { gif, palette, before, shown, size } = this;
    const pixels = new Int32Array(rgba);
    const changes = new Uint8Array(pixels.length).fill(unchanged);
    for (let at = 0; at < pixels.length; at++) {
      if (before && pixels[at] === before[at]) continue;
      const index = palette.indexOf(pixels[at]);
      if (index !== shown[at]) changes[at] = shown[at] = index;
    }
    gif.writeFrame(changes, size.width, size.height, {
      ...(before
        ? { transparent: true, transparentIndex: unchanged }
        : {
            palette: Array.from({ length: unchanged + 1 }, (_, index) => palette.colors[index] ?? [0, 0, 0]),
          }),
      delay,
      dispose: keepPreviousFrame,
    });
    this.before = pixels;
    return gif.bytesView().length;
  }

  finish(): Uint8Array<ArrayBuffer> {
    this.gif.finish();
    return this.gif.bytes();
  }
}

expose(Encoder);
