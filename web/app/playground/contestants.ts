import type { Changes } from '../../element/settings/attributes.js';
import { algorithms } from '../../element/settings/settings.js';

const accelerations = ['squarem', 'conjugate-gradient'] as const;

export const contestants = [algorithms[0], ...accelerations, ...algorithms.slice(1)] as const;

/** An algorithm, or a way to accelerate plain EM. */
export type Contestant = (typeof contestants)[number];

export interface Contest {
  /** Two of them. */
  readonly lanes: readonly Contestant[];
  /** Where the clock is stopped. Without it, the race plays from the start. */
  readonly passes?: number;
}

export const isContestant = (name: string): name is Contestant => contestants.some((known) => known === name);

/** The attributes that make the element run this contestant. */
export const entryOf = (name: Contestant): Changes =>
  accelerations.some((method) => method === name)
    ? { algorithm: null, accelerate: name }
    : { algorithm: name, accelerate: null };
