import { type TemplateResult, html } from 'lit';
import { type Palette, componentColor } from '../../../draw/color.js';
import { oneColumnCodes, structureCodes } from '../../../lib/choices.js';
import type { CovarianceCode } from '../../../lib/types/options.js';
import type { Text } from '../messages/index.js';
import type { Outcome } from '../outcome.js';

/** The language and colours of a view. */
export interface Look {
  readonly text: Text;
  readonly palette: Palette;
  /** Whether the view must fit a printed page. */
  readonly isOnPaper?: boolean;
}

/** The most clusters that the page offers to fit. */
export const OFFERED_K = 30;

export const structuresFor = (columnCount: number): readonly CovarianceCode[] =>
  columnCount === 1 ? oneColumnCodes : structureCodes;

/** A structure's three letters, volume, shape and orientation, in words. */
export function describeStructure(code: CovarianceCode, text: Text): string {
  if (code === 'factor' || code === 'ppca') return code;
  const [volume, shape, orientation] = code;
  const words = [text(volume === 'E' ? 'sameSize' : 'ownSize')];
  if (shape === 'I') words.push(text('round'));
  else if (shape) {
    words.push(text(shape === 'E' ? 'sameShape' : 'ownShape'));
    words.push(text(orientation === 'I' ? 'upright' : orientation === 'E' ? 'sameTilt' : 'ownTilt'));
  }
  return `${code}: ${words.join(', ')}`;
}

/** English, Korean and Japanese all write numbers alike. */
const grouping = new Intl.NumberFormat('en');

export const count = (value: number): string => grouping.format(Math.round(value));

/** A percentage that says 0% or 100% only when that is exact. */
export function percent(share: number, decimals = 0): string {
  const step = 10 ** -decimals;
  if (share > 0 && 100 * share < step / 2) return `<${step.toFixed(decimals)}%`;
  if (share < 1 && 100 * share >= 100 - step / 2) return `>${(100 - step).toFixed(decimals)}%`;
  return `${(100 * share).toFixed(decimals)}%`;
}

export function colorOf(cluster: number, { model }: Outcome, { palette }: Look): string {
  return cluster === model.k ? palette.noise : componentColor(palette, cluster);
}

export function swatch(color: string): TemplateResult {
  return html`<svg class="swatch" viewBox="0 0 2 2" aria-hidden="true">
    <circle cx="1" cy="1" r="1" fill=${color} />
  </svg>`;
}

/** A named cluster keeps its number, by which the plots and the results know it. */
export function clusterLabel(cluster: number, outcome: Outcome, look: Look): TemplateResult {
  const { text } = look;
  const number = cluster + 1;
  const name = outcome.naming.claims.at(cluster)?.at(-1)?.name;
  const label = name
    ? html`<span class="number">${number}</span> ${name}`
    : text(cluster === outcome.model.k ? 'noise' : 'cluster', { number });
  return html`${swatch(colorOf(cluster, outcome, look))}${label}`;
}
