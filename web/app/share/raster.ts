import type { PaintOptions } from '../../element/index.js';
import type { Picture } from './subject.js';

/** Paints one frame on a canvas of its own, at `pixelRatio` pixels to a CSS pixel. */
export async function rasterize(
  picture: Picture,
  frame: PaintOptions & { readonly pixelRatio: number },
): Promise<OffscreenCanvasRenderingContext2D> {
  const { width, height } = picture.size;
  const canvas = new OffscreenCanvas(
    Math.round(width * frame.pixelRatio),
    Math.round(height * frame.pixelRatio),
  );
  const context = canvas.getContext('2d', { willReadFrequently: true })!;
  context.scale(canvas.width / width, canvas.height / height);
  await picture.paint(context, frame);
  return context;
}

export async function makePng(picture: Picture): Promise<Blob> {
  return (await rasterize(picture, { pixelRatio: 2 })).canvas.convertToBlob();
}
