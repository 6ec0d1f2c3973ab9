import type { Frame } from './axes.js';
import type { Surface } from './surface.js';

/** Points in the data's units. Where each stands for one cell of a grid, `cells` has their places and counts. */
export interface Cloud {
  readonly x: Float64Array;
  readonly y: Float64Array;
  readonly cells?: { readonly places: Int32Array; readonly counts: Int32Array };
}

/** The cells of a density image, from the frame's top left. */
export const densityGrid = { columns: 256, rows: 160 };

interface Layer {
  readonly image: ImageData;
  readonly canvas: HTMLCanvasElement;
  colors?: Uint8Array;
}

/** An image is made once for each colouring, however many frames of a glide show it. */
const layers = new WeakMap<Cloud, Layer>();

function layerOf(cloud: Cloud, width: number, height: number): Layer {
  let layer = layers.get(cloud);
  if (layer?.image.width !== width || layer.image.height !== height) {
    const canvas = Object.assign(document.createElement('canvas'), { width, height });
    layer = { image: new ImageData(width, height), canvas };
    layers.set(cloud, layer);
  }
  return layer;
}

/** Opacity follows the logarithm of each cell's count. */
function shadeCells(
  { data }: ImageData,
  { places, counts }: NonNullable<Cloud['cells']>,
  colors: Uint8Array,
): void {
  const fullest = Math.log1p(counts.reduce((most, count) => Math.max(most, count), 1));
  places.forEach((place, point) => {
    for (let channel = 0; channel < 3; channel++) data[4 * place + channel] = colors[3 * point + channel];
    data[4 * place + 3] = 255 * (0.1 + 0.8 * (Math.log1p(counts[point]) / fullest) ** 1.5);
  });
}

/** Soft discs, written straight to the pixels: many times faster than a path for each. */
function stampDots(image: ImageData, frame: Frame, cloud: Cloud, colors: Uint8Array, scale: number): void {
  const { data, width, height } = image;
  const radius = 1.4 * scale;
  for (let point = 0; point < cloud.x.length; point++) {
    const x = (frame.x(cloud.x[point]) - frame.left) * scale;
    const y = (frame.y(cloud.y[point]) - frame.top) * scale;
    const [right, bottom] = [Math.min(width - 1, x + radius), Math.min(height - 1, y + radius)];
    for (let row = Math.max(0, Math.floor(y - radius)); row <= bottom; row++) {
      for (let column = Math.max(0, Math.floor(x - radius)); column <= right; column++) {
        const cover = radius + 0.5 - Math.sqrt((column + 0.5 - x) ** 2 + (row + 0.5 - y) ** 2);
        if (cover <= 0) continue;
        const at = 4 * (row * width + column);
        data[at] = colors[3 * point];
        data[at + 1] = colors[3 * point + 1];
        data[at + 2] = colors[3 * point + 2];
        data[at + 3] += (215 - data[at + 3]) * 0.55 * Math.min(1, cover);
      }
    }
  }
}

/** Too many points for paths: small dots, or a density image. */
export function drawRaster(
  { pen, pixelRatio }: Surface,
  frame: Frame,
  cloud: Cloud,
  colors: Uint8Array,
): void {
  const [width, height] = [frame.right - frame.left, frame.bottom - frame.top];
  if (width < 1 || height < 1) return;
  const layer = cloud.cells
    ? layerOf(cloud, densityGrid.columns, densityGrid.rows)
    : layerOf(cloud, Math.ceil(width * pixelRatio), Math.ceil(height * pixelRatio));
  if (layer.colors !== colors) {
    layer.colors = colors;
    layer.image.data.fill(0);
    if (cloud.cells) shadeCells(layer.image, cloud.cells, colors);
    else stampDots(layer.image, frame, cloud, colors, pixelRatio);
    layer.canvas.getContext('2d')?.putImageData(layer.image, 0, 0);
  }
  pen.drawImage(layer.canvas, frame.left, frame.top, width, height);
}
