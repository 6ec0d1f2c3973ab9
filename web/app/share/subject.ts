import type { Attributes, MixwellDemo } from '../../element/index.js';
import type { StepRecord } from '../../lib/types/mixture.js';
import type { Lesson } from '../playground/address.js';

/** What an image is made from: the element, or a race. */
export interface Picture extends Pick<MixwellDemo, 'size' | 'paint'> {
  complete(): Promise<readonly StepRecord[]>;
}

/** What is being shared. */
export interface Subject {
  readonly picture: Picture;
  readonly lesson: Lesson;
  /** The attributes of each element on show. */
  readonly figures: readonly Attributes[];
}

const rewind = ({ iteration, ...attributes }: Attributes): Attributes => ({ ...attributes, autoplay: '' });

/** The same subject, set to play from its start. */
export const fromStart = ({ picture, lesson: { figure, race }, figures }: Subject): Subject => ({
  picture,
  lesson: { figure: rewind(figure), race: race && { lanes: race.lanes } },
  figures: figures.map(rewind),
});
