import type { Frame } from './axes.js';
import { drawSegment, type PathStyle } from './line.js';
import type { Surface } from './surface.js';
import { drawText } from './text.js';

export interface LegendEntry extends PathStyle {
  readonly label: string;
}

/** Names lines in the frame's lower right corner, which a rising curve leaves empty. */
export function drawLegend(
  surface: Surface,
  { right, bottom }: Frame,
  entries: readonly LegendEntry[],
): void {
  entries.forEach((entry, index) => {
    const level = bottom + 4 - 16 * (entries.length - index);
    drawSegment(surface, [right - 18, level], [right, level], { width: 2, ...entry });
    drawText(surface, entry.label, [right - 24, level], { align: 'right' });
  });
}
