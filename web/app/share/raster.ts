import { breathe } from '../../element/breathe.js';
import type { Picture } from './subject.js';

/** A canvas to paint the picture on, at `pixelRatio` pixels to a CSS pixel. */
export function contextFor(
  { size }: Pick<Picture, 'size'>,
  pixelRatio: number,
): OffscreenCanvasRenderingContext2D {
  const canvas = new OffscreenCanvas(
    Math.round(size.width * pixelRatio),
    Math.round(size.height * pixelRatio),
  );
  const context = canvas.getContext('2d', { willReadFrequently: true })!;
  context.scale(canvas.width / size.width, canvas.height / size.height);
  return context;
}

export async function makePng(picture: Pick<Picture, 'size' | 'paint'>): Promise<Blob> {
  const context = contextFor(picture, 2);
  await picture.paint(context, { pixelRatio: 2 });
  await breathe();
  return context.canvas.convertToBlob();
}

export function dataAddressOf(blob: Blob): Promise<string> {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(reader.result as string);
    reader.onerror = () => reject(reader.error as Error);
    reader.readAsDataURL(blob);
  });
}
