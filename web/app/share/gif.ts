import { type Remote, transfer } from 'comlink';
import { startBackground } from '../background.js';
import type { Encoder } from './encoder.worker.js';
import encoderSource from './encoder.worker.ts?script';
import { planFilm, type Shot } from './film.js';
import { rasterize } from './raster.js';
import type { Picture } from './subject.js';

/** Blog hosts that take only images refuse larger ones. */
const mostBytes = 3_000_000;
const mostPixels = 800_000;

const breathe = (): Promise<void> => new Promise((resolve) => setTimeout(resolve));

async function pixelsOf(picture: Picture, shot: Shot, pixelRatio: number): Promise<ImageData> {
  const context = await rasterize(picture, { ...shot, pixelRatio });
  await breathe();
  return context.getImageData(0, 0, context.canvas.width, context.canvas.height);
}

/** The RGBA of a few frames. */
async function sampleOf(picture: Picture, shots: readonly Shot[], pixelRatio: number): Promise<ArrayBuffer> {
  const samples: Uint8ClampedArray<ArrayBuffer>[] = [];
  for (const share of [0, 0.1, 0.4, 1]) {
    samples.push((await pixelsOf(picture, shots[Math.round(share * (shots.length - 1))], pixelRatio)).data);
  }
  return new Blob(samples).arrayBuffer();
}

/** Paints here, and encodes in a worker. It gives up on passing `mostBytes`. */
async function encode(
  picture: Picture,
  shots: readonly Shot[],
  pixelRatio: number,
  RemoteEncoder: Remote<typeof Encoder>,
): Promise<Blob | undefined> {
  const sample = await sampleOf(picture, shots, pixelRatio);
  const encoder = await new RemoteEncoder(transfer(sample, [sample]));
  for (const shot of shots) {
    const frame = await pixelsOf(picture, shot, pixelRatio);
    const length = await encoder.add(transfer(frame, [frame.data.buffer]), shot.delay);
    if (length >= mostBytes - 1) return undefined;
  }
  return new Blob([await encoder.finish()], { type: 'image/gif' });
}

/** The whole run. A film that is too large is shot again with less gliding, and then smaller. */
export async function makeGif(picture: Picture, halfSteps: boolean, signal: AbortSignal): Promise<Blob> {
  const history = await picture.complete();
  const { width, height } = picture.size;
  const room = Math.sqrt(mostPixels / (width * height));
  // Whole ratios keep thin lines sharp.
  let pixelRatio = room >= 2 ? 2 : Math.min(1, room);
  signal.throwIfAborted();
  const { remote, stopped, close } = startBackground<typeof Encoder>(
    encoderSource,
    'The browser stopped the encoder. Allow workers.',
    signal,
  );
  try {
    for (let glide = 5; ; glide = Math.ceil(glide / 3)) {
      const shots = planFilm(history, halfSteps, glide);
      const gif = await Promise.race([encode(picture, shots, pixelRatio, remote), stopped]);
      if (gif) return gif;
      if (glide === 1) pixelRatio *= 0.7;
    }
  } finally {
    close();
  }
}
