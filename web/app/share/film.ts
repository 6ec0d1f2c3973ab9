import { range } from 'd3-array';
import { timeOf } from '../../draw/convergence.js';
import type { StepRecord } from '../../lib/types/mixture.js';

/** One frame of an animation, and how many milliseconds it stays. */
export interface Shot {
  readonly from: number;
  readonly iteration: number;
  readonly progress: number;
  readonly delay: number;
}

const maxStops = 32;
const stepDelay = 300;
const [firstDelay, lastDelay] = [700, 2000];

/** The steps to stop at. Of a long run, the early ones are all kept, and ever fewer of the later. */
function stopsOf(history: readonly StepRecord[], halfSteps: boolean): number[] {
  const times = history.filter(({ phase }) => halfSteps || phase !== 'expect').map(timeOf);
  if (times.length <= maxStops) return times;
  const skipped = times.length - maxStops;
  return range(maxStops).map((stop) => times[stop + Math.round(skipped * (stop / (maxStops - 1)) ** 3)]);
}

/** A whole run, gliding through `glide` frames from each stop to the next. */
export function planFilm(history: readonly StepRecord[], halfSteps: boolean, glide: number): Shot[] {
  const stops = stopsOf(history, halfSteps);
  const delay = ((halfSteps ? 2 : 1) * stepDelay) / glide;
  const shots = stops
    .slice(1)
    .flatMap((iteration, index) =>
      range(1, glide + 1).map((frame) => ({ from: stops[index], iteration, progress: frame / glide, delay })),
    );
  const last = shots.pop();
  const first = { from: 0, iteration: 0, progress: 1, delay: firstDelay };
  return last ? [first, ...shots, { ...last, delay: lastDelay }] : [first];
}
