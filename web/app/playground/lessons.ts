import type { Attributes } from '../../element/settings/attributes.js';
import { usualControls, type Lesson } from './address.js';

/** The tolerance settles all three decimals that the figure shows. */
const playing: Attributes = { controls: usualControls, tolerance: '0.0001', autoplay: '' };

/** The start lies across the two groups, so EM has to turn the components round. */
export const opening: Lesson = {
  figure: { ...playing, dataset: 'faithful', k: '2', means: '2.6 77; 4.1 62', sds: '0.7 9; 0.7 9' },
};

/** Each is named by its message. */
export const suggestions = {
  tryPaint: {
    figure: { ...playing, points: '', k: '3', tool: 'paint', 'x-range': '0 16', 'y-range': '0 10' },
  },
  tryHalves: {
    figure: {
      controls: usualControls,
      dataset: 'blobs',
      means: '-3 3; -1 -3; 2 1',
      sds: '1.2 1.2 1.2',
      'half-steps': '',
    },
  },
  tryCollapse: {
    figure: {
      controls: `${usualControls} guard`,
      points: '-2.1 -1.5 -1.2 -0.8 -0.6 -0.3 -0.1 0.1 0.2 0.5 0.7 1 1.3 1.8 2.4 6',
      means: '-0.5 3.4',
      sds: '1.5 1.5',
      regularization: '0',
      autoplay: '',
    },
  },
  tryRace: {
    figure: {
      controls: usualControls,
      dataset: 'overlapping',
      means: '-1 -1; 0 -1.5; 1 0',
      sds: '1.5 1.5 1.5',
    },
    race: { lanes: ['em', 'conjugate-gradient'] },
  },
} satisfies Record<string, Lesson>;
