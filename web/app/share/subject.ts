import type { MixwellDemo } from '../../element/index.js';
import type { StepRecord } from '../../lib/types/mixture.js';
import type { Lesson } from '../playground/address.js';
import type { Lack } from '../playground/lack.js';

/** What an image is made from: the element, or a race. */
export interface Picture extends Pick<MixwellDemo, 'size' | 'paint'> {
  complete(): Promise<readonly StepRecord[]>;
}

const margin = 12;

/** On a page the charts run to their edges. An image needs a margin of its own. */
export function withMargin(picture: Picture, background: string): Picture {
  const size = { width: picture.size.width + 2 * margin, height: picture.size.height + 2 * margin };
  return {
    size,
    complete: () => picture.complete(),
    async paint(pen, options) {
      pen.fillStyle = background;
      pen.fillRect(0, 0, size.width, size.height);
      pen.save();
      pen.translate(margin, margin);
      await picture.paint(pen, options);
      pen.restore();
    },
  };
}

/** What is being shared. */
export interface Subject {
  readonly picture: Picture;
  readonly lesson: Lesson;
  /** Why there is no run, if there is none. */
  readonly lack?: Lack;
}

/** The same lesson, set to play from its start. */
export const fromStart = ({ figure: { iteration, ...figure }, race }: Lesson): Lesson => ({
  figure: { ...figure, autoplay: '' },
  race: race && { lanes: race.lanes },
});
