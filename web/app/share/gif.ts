import { GIFEncoder } from 'gifenc';
import { planFilm, type Shot } from './film.js';
import { FilmPalette } from './palette.js';
import { rasterize } from './raster.js';
import type { Picture } from './subject.js';

/** Blog hosts that take only images refuse larger ones. */
const mostBytes = 3_000_000;
const mostPixels = 800_000;
const unchanged = 255;
const keepPreviousFrame = 1;

const breathe = (): Promise<void> => new Promise((resolve) => setTimeout(resolve));

async function pixelsOf(picture: Picture, shot: Shot, pixelRatio: number): Promise<ImageData> {
  const context = await rasterize(picture, { ...shot, pixelRatio });
  await breathe();
  return context.getImageData(0, 0, context.canvas.width, context.canvas.height);
}

async function paletteOf(picture: Picture, shots: readonly Shot[], pixelRatio: number): Promise<FilmPalette> {
  const samples: Uint8ClampedArray<ArrayBuffer>[] = [];
  for (const share of [0, 0.1, 0.4, 1]) {
    samples.push((await pixelsOf(picture, shots[Math.round(share * (shots.length - 1))], pixelRatio)).data);
  }
  return new FilmPalette(new Uint8Array(await new Blob(samples).arrayBuffer()), unchanged);
}

/** Each frame holds only the pixels that have changed. It gives up on passing `mostBytes`. */
async function encode(
  picture: Picture,
  shots: readonly Shot[],
  pixelRatio: number,
  signal: AbortSignal,
): Promise<Blob | undefined> {
  const palette = await paletteOf(picture, shots, pixelRatio);
  const table = Array.from({ length: unchanged + 1 }, (_, index) => palette.colors[index] ?? [0, 0, 0]);
  const gif = GIFEncoder();
  let before: Uint8Array | undefined;
  for (const shot of shots) {
    signal.throwIfAborted();
    const { data, width, height } = await pixelsOf(picture, shot, pixelRatio);
    const indices = palette.index(data);
    const changes = indices.slice();
    for (let at = 0; before && at < indices.length; at++)
      if (indices[at] === before[at]) changes[at] = unchanged;
    gif.writeFrame(changes, width, height, {
      ...(before ? { transparent: true, transparentIndex: unchanged } : { palette: table }),
      delay: shot.delay,
      dispose: keepPreviousFrame,
    });
    before = indices;
    await breathe();
    if (gif.bytesView().length >= mostBytes - 1) return undefined;
  }
  gif.finish();
  return new Blob([gif.bytes()], { type: 'image/gif' });
}

/** The whole run. A film that is too large is shot again with less gliding, and then smaller. */
export async function makeGif(picture: Picture, halfSteps: boolean, signal: AbortSignal): Promise<Blob> {
  const history = await picture.complete();
  const { width, height } = picture.size;
  const room = Math.sqrt(mostPixels / (width * height));
  // Whole ratios keep thin lines sharp.
  let pixelRatio = room >= 2 ? 2 : Math.min(1, room);
  for (let glide = 5; ; glide = Math.ceil(glide / 3)) {
    const gif = await encode(picture, planFilm(history, halfSteps, glide), pixelRatio, signal);
    if (gif) return gif;
    if (glide === 1) pixelRatio *= 0.7;
  }
}
