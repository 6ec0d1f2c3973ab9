// What the user has done on the page, and the history of it.
import { sum } from 'd3-array';
import type { Candidate, Mixture } from '../../lib/types/mixture.js';
import type { CovarianceCode, Transform } from '../../lib/types/options.js';
import type { GivenName } from './cluster-names.js';
import type { Dataset } from './dataset.js';
import type { OpenedModel } from './model-file.js';
import type { Intervals } from './profiles.js';

export interface Settings {
  readonly columns: readonly string[];
  readonly transform: Readonly<Record<string, Transform>> | 'auto';
  readonly k: number | 'auto';
  readonly covariance: CovarianceCode | 'auto';
}

/** The search behind the BIC table. Its models share their columns and transforms, so their scores compare. */
export interface Search {
  readonly candidates: readonly Candidate[];
  readonly transform: Mixture['transform'];
}

/** All that is chosen by the user or slow to find again. The rest of the page follows from it by labelling the rows. */
export interface Work {
  readonly dataset?: Dataset;
  readonly settings: Settings;
  /** A saved model, which labels tables in place of a fit. */
  readonly opened?: OpenedModel;
  readonly search?: Search;
  /** The finished fit under these settings. */
  readonly fitted?: { readonly model: Mixture; readonly intervals?: Intervals };
  /** The position of the column that the user has chosen for the cross-table. */
  readonly crossColumn?: number;
  /** Of two names for one cluster, the later is shown. */
  readonly names: readonly GivenName[];
}

export const automaticSettings = (columns: readonly string[]): Settings => ({
  columns,
  transform: 'auto',
  k: 'auto',
  covariance: 'auto',
});

/** Each table in the history keeps its worker and its memory, so the oldest steps go once there are more than this. */
const MOST_STEPS = 30;
const MOST_CELLS = 20e6;

/** The steps of the work, with Undo and Redo. It closes a dataset when no step has it any longer. */
export class WorkHistory {
  private steps: Work[] = [{ settings: automaticSettings([]), names: [] }];
  private position = 0;

  get present(): Work {
    return this.steps[this.position];
  }

  get canUndo(): boolean {
    return this.position > 0;
  }

  get canRedo(): boolean {
    return this.position < this.steps.length - 1;
  }

  /** Adds to the present step. */
  amend(changes: Partial<Work>): void {
    this.steps[this.position] = { ...this.present, ...changes };
  }

  /** Takes a new step. The one before it is kept whatever its size, unless it is the empty page. */
  push(changes: Partial<Work>): void {
    const held = this.datasets();
    const earlier = this.steps.slice(0, this.position + 1).filter(({ dataset, opened }) => dataset ?? opened);
    this.steps = [...earlier, { ...this.present, ...changes }].slice(-1 - MOST_STEPS);
    const cellCount = (): number =>
      sum(this.datasets(), ({ numbers, profiles }) => numbers.rowCount * profiles.length);
    while (this.steps.length > 2 && this.datasets().size > 1 && cellCount() > MOST_CELLS) this.steps.shift();
    this.position = this.steps.length - 1;
    const kept = this.datasets();
    for (const dataset of held) if (!kept.has(dataset)) dataset.close();
  }

  undo(): void {
    if (this.canUndo) this.moveTo(this.position - 1);
  }

  redo(): void {
    if (this.canRedo) this.moveTo(this.position + 1);
  }

  /** Names come along, for the clusters that had none at that step. */
  private moveTo(position: number): void {
    const { names } = this.present;
    this.position = position;
    const own = this.present.names;
    this.amend({ names: [...names.filter((name) => !own.includes(name)), ...own] });
  }

  private datasets(): Set<Dataset> {
    return new Set(this.steps.flatMap(({ dataset }) => dataset ?? []));
  }
}
