import { clamp } from './surface.js';

/** sRGB from 0 to 255, or OKLab. */
export type Triple = readonly [number, number, number];

/** CSS colours, and the components' again in OKLab for blending. */
export interface Palette {
  readonly dark: boolean;
  readonly components: readonly string[];
  readonly componentLabs: readonly Triple[];
  readonly noise: string;
  readonly noiseLab: Triple;
  readonly text: string;
  readonly muted: string;
  readonly grid: string;
  readonly background: string;
  readonly accent: string;
  /** A font family. */
  readonly font: string;
}

export const componentColor = ({ components }: Palette, component: number): string =>
  components[component % components.length];

function toLinear(channel: number): number {
  const value = channel / 255;
  return value <= 0.04045 ? value / 12.92 : ((value + 0.055) / 1.055) ** 2.4;
}

/** Each step colours thousands of points, so the power is looked up. The table is finer than any byte. */
const levels = 4095;
const channels = new Uint8ClampedArray(levels + 1).map((_, level) => {
  const linear = level / levels;
  return 255 * (linear <= 0.0031308 ? 12.92 * linear : 1.055 * linear ** (1 / 2.4) - 0.055);
});

const toChannel = (linear: number): number => channels[Math.round(levels * clamp(linear, 0, 1))];

/** The matrices here and in `toRgb` are Ottosson's (2020). */
export function toOklab(rgb: Triple): Triple {
  const [red, green, blue] = rgb.map(toLinear);
  const long = Math.cbrt(0.412221 * red + 0.536333 * green + 0.051446 * blue);
  const medium = Math.cbrt(0.211903 * red + 0.6807 * green + 0.107397 * blue);
  const short = Math.cbrt(0.088302 * red + 0.281719 * green + 0.629979 * blue);
  return [
    0.210454 * long + 0.793618 * medium - 0.004072 * short,
    1.977998 * long - 2.428592 * medium + 0.450594 * short,
    0.025904 * long + 0.782772 * medium - 0.808676 * short,
  ];
}

export function toRgb([lightness, a, b]: Triple): Triple {
  const long = (lightness + 0.396338 * a + 0.215804 * b) ** 3;
  const medium = (lightness - 0.105561 * a - 0.063854 * b) ** 3;
  const short = (lightness - 0.089484 * a - 1.291486 * b) ** 3;
  return [
    toChannel(4.076742 * long - 3.307712 * medium + 0.23097 * short),
    toChannel(-1.268438 * long + 2.609757 * medium - 0.341319 * short),
    toChannel(-0.004196 * long - 0.703419 * medium + 1.707615 * short),
  ];
}

/**
 * Each row's colour, as three sRGB bytes: the components' colours averaged in OKLab by the row's
 * responsibilities. A column past `k` is noise.
 */
export function blend(
  palette: Palette,
  { values, width }: { readonly values: ArrayLike<number>; readonly width: number },
  k: number,
): Uint8Array {
  const { componentLabs, noiseLab } = palette;
  const count = values.length / width;
  const colors = new Uint8Array(3 * count);
  for (let row = 0; row < count; row++) {
    let lightness = 0;
    let a = 0;
    let b = 0;
    for (let column = 0; column < width; column++) {
      const share = values[row * width + column];
      const lab = column < k ? componentLabs[column % componentLabs.length] : noiseLab;
      lightness += share * lab[0];
      a += share * lab[1];
      b += share * lab[2];
    }
    const rgb = toRgb([lightness, a, b]);
    colors[3 * row] = rgb[0];
    colors[3 * row + 1] = rgb[1];
    colors[3 * row + 2] = rgb[2];
  }
  return colors;
}

/** One row of `blend`'s result as a CSS colour. */
export const colorAt = (colors: Uint8Array, row: number): string =>
  `rgb(${colors[3 * row]},${colors[3 * row + 1]},${colors[3 * row + 2]})`;
