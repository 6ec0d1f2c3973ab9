import { clamp } from './surface.js';

/** A number written down to the digit of `resolution`, with a true minus sign. */
export function formatNumber(value: number, resolution: number): string {
  const place = Math.floor(Math.log10(resolution) + 1e-9);
  const digits = Math.floor(Math.log10(Math.abs(value))) - place;
  const text =
    Math.abs(place) <= 5
      ? value.toFixed(Math.max(0, -place))
      : digits >= 0
        ? value.toExponential(clamp(digits, 0, 15))
        : '0';
  return Number(text) === 0 ? text.replace('-', '') : text.replaceAll('-', '−');
}

/** A number to so many significant digits, though never short of its units. */
export const formatDigits = (value: number, digits = 3): string =>
  formatNumber(value, Math.abs(value || 1) / 10 ** (digits - 1));
