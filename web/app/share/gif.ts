import { type Remote, transfer } from 'comlink';
import { breathe } from '../../element/breathe.js';
import { startBackground } from '../background.js';
import type { Encoder } from './encoder.worker.js';
import encoderSource from './encoder.worker.ts?script';
import { planFilm, type Shot } from './film.js';
import { contextFor } from './raster.js';
import type { Picture } from './subject.js';

/** Blog hosts that take only images refuse larger ones. */
const maxBytes = 3_000_000;
const maxPixels = 800_000;

/** Paints here, while a worker encodes the frame before. It gives up on passing `maxBytes`. */
async function encode(
  picture: Picture,
  shots: readonly Shot[],
  pixelRatio: number,
  RemoteEncoder: Remote<typeof Encoder>,
): Promise<Blob | undefined> {
  const context = contextFor(picture, pixelRatio);
  const { width, height } = context.canvas;
  const shoot = async (shot: Shot): Promise<ArrayBuffer> => {
    await breathe();
    await picture.paint(context, { ...shot, pixelRatio });
    await breathe();
    return context.getImageData(0, 0, width, height).data.buffer;
  };

  const samples: ArrayBuffer[] = [];
  for (const share of [0, 0.1, 0.4, 1])
    samples.push(await shoot(shots[Math.round(share * (shots.length - 1))]));
  const sample = await new Blob(samples).arrayBuffer();
  const encoder = await new RemoteEncoder(transfer(sample, [sample]), { width, height });

  let length = Promise.resolve(0);
  for (const shot of shots) {
    const frame = await shoot(shot);
    if ((await length) >= maxBytes) return undefined;
    length = encoder.add(transfer(frame, [frame]), shot.delay);
  }
  const [, bytes] = await Promise.all([length, encoder.finish()]);
  return bytes.length < maxBytes ? new Blob([bytes], { type: 'image/gif' }) : undefined;
}

/** The whole run. A film that is too large is shot again with less gliding, and then smaller. */
export async function makeGif(picture: Picture, halfSteps: boolean, signal: AbortSignal): Promise<Blob> {
  const history = await picture.complete();
  const { width, height } = picture.size;
  const room = Math.sqrt(maxPixels / (width * height));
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
