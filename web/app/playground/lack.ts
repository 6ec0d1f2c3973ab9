import type { MixwellDemo } from '../../element/index.js';

/** Why a figure has no run, as the key of a message: its sheet is empty, or has too few points. */
export type Lack = 'needsPoints' | 'needsMorePoints';

/** Ask once the figure is `ready`. */
export function lackOf({ snapshot, state }: MixwellDemo): Lack | undefined {
  if (snapshot) return undefined;
  return state.points || state.added || state.means ? 'needsMorePoints' : 'needsPoints';
}
