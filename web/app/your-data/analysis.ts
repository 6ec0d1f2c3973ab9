import { transfer } from 'comlink';
import { createMixture, fit } from '../../lib/index.js';
import type { Candidate, Mixture } from '../../lib/types/mixture.js';
import type { CovarianceCode, FitOptions, Transform } from '../../lib/types/options.js';
import { type Dataset, type Source, countBlankRows, openDataset, selectColumns } from './dataset.js';
import { type OpenedModel, isModelFile, readModelFile } from './model-file.js';
import { type Intervals, type Profiles, intervalsOf, profilesOf } from './profiles.js';
import { scoreRows } from './scores.js';
import type { CrossTable, Findings } from './worker/assignment.js';

export interface Settings {
  readonly columns: readonly string[];
  readonly transform: Readonly<Record<string, Transform>> | 'auto';
  readonly k: number | 'auto';
  readonly covariance: CovarianceCode | 'auto';
}

/** A finished model, and what it says of the table. */
export interface Outcome {
  readonly model: Mixture;
  readonly findings: Findings;
  readonly profiles: Profiles;
  /** How many rows have no value in any of the model's columns. */
  readonly blankRows: number;
  /** The names that the user has given, by cluster. */
  readonly names: readonly string[];
  readonly crossTable?: CrossTable;
  readonly intervals?: Intervals;
}

export interface Task {
  readonly kind: 'reading' | 'fitting' | 'labelling' | 'resampling' | 'writing';
  readonly fraction?: number;
}

/** The search behind the BIC table. Its models share their columns and transforms, so their scores compare. */
export interface Search {
  readonly candidates: readonly Candidate[];
  readonly transform: Mixture['transform'];
}

/** Milliseconds between updates of the progress bar, and of the plot. Both take time from the fit. */
const REPORT_PAUSE = 150;
const DRAWING_PAUSE = 700;
/** A better model with the same k and structure looks much the same, so it waits longer. */
const REDRAWING_PAUSE = 2000;

const COLUMNS_AT_ONCE = 60;

/** The page's state, and every change to it. One task runs at a time: a new one cancels the last. */
export class Analysis {
  /** The latest file, even if it could not be read. */
  source?: Source;
  dataset?: Dataset;
  settings: Settings = { columns: [], transform: 'auto', k: 'auto', covariance: 'auto' };
  /** A saved model, which labels tables in place of a fit. */
  opened?: OpenedModel;
  /** The best model so far, and then the final one. */
  model?: Mixture;
  search?: Search;
  outcome?: Outcome;
  /** The table's previous outcome, which holds its place on the page during a new fit. */
  outdated?: Outcome;
  task?: Task;
  failure?: Error;
  /** How many columns the settings list. Thousands at once would hold the page for seconds. */
  listedColumns = COLUMNS_AT_ONCE;

  /** The position of the column that the user has chosen for the cross-table. */
  private crossColumn?: number;
  private running?: AbortController;
  private readonly onChange: () => void;

  constructor(onChange: () => void) {
    this.onChange = onChange;
  }

  /** Reads a table and clusters it, or opens a saved model. What is on screen stays until the file has been read. */
  open(source: Source): Promise<void> {
    this.source = source;
    return this.perform('reading', async (signal) => {
      if (await isModelFile(source.file)) return this.takeModel(source.file, signal);
      // The engine loads while the file is read. If it cannot, the fit will say why.
      createMixture({ means: [[0]], covariances: [[[1]]] }).catch(() => undefined);
      const dataset = await openDataset(source, signal);
      this.dataset?.close();
      this.dataset = dataset;
      this.outcome = this.outdated = this.crossColumn = undefined;
      this.listedColumns = COLUMNS_AT_ONCE;
      this.resetSettings(dataset);
      await this.cluster(dataset, signal);
    });
  }

  change(changes: Partial<Settings>): Promise<void> {
    const { columns, transform } = { ...this.settings, ...changes };
    // One column has structures of its own.
    const structureLapses = (columns.length === 1) !== (this.settings.columns.length === 1);
    this.settings = {
      ...this.settings,
      ...changes,
      ...(structureLapses && { covariance: 'auto' }),
      transform:
        transform === 'auto'
          ? transform
          : Object.fromEntries(Object.entries(transform).filter(([name]) => columns.includes(name))),
    };
    return this.withDataset('fitting', (dataset, signal) => this.cluster(dataset, signal));
  }

  /** Fits one model of the BIC table to the end, and keeps the table. */
  choose(k: number, covariance: CovarianceCode): Promise<void> {
    const { search } = this;
    if (!search) return Promise.resolve();
    this.settings = { ...this.settings, k, covariance };
    return this.withDataset('fitting', async (dataset, signal) => {
      this.retireOutcome();
      const isSame = (other: Candidate): boolean => other.k === k && other.covariance === covariance;
      const model = await this.fit(dataset, { transform: search.transform }, signal);
      const { logLikelihood, parameterCount, bic, aic, icl, noise, converged } = model;
      const scored = { k, covariance, logLikelihood, parameterCount, bic, aic, icl, noise, converged };
      this.search = {
        ...search,
        candidates: [...search.candidates.filter((other) => !isSame(other)), scored],
      };
      await this.label(dataset, model, [], signal);
    });
  }

  /** Takes the best model of a cancelled search as final. */
  accept(): Promise<void> {
    return this.withDataset('labelling', async (dataset, signal) => {
      if (this.model) await this.label(dataset, this.model, [], signal);
    });
  }

  openModel(file: File): Promise<void> {
    return this.perform('labelling', (signal) => this.takeModel(file, signal));
  }

  closeModel(): Promise<void> {
    this.opened = undefined;
    this.onChange();
    return this.change({});
  }

  listMoreColumns(): void {
    this.listedColumns *= 2;
    this.onChange();
  }

  rename(cluster: number, name: string): void {
    const { outcome } = this;
    if (!outcome) return;
    const names = outcome.model.weights.map((_, at) => (at === cluster ? name : (outcome.names[at] ?? '')));
    this.amend({ names });
  }

  async crossWith(position: number): Promise<void> {
    this.crossColumn = position;
    const { model } = this.outcome ?? {};
    const crossTable = await this.dataset?.store.crossTable(position);
    if (this.outcome?.model === model) this.amend({ crossTable });
  }

  resample(): Promise<void> {
    return this.withDataset('resampling', async (dataset, signal) => {
      if (!this.outcome) return;
      const { model } = this.outcome;
      const bootstrap = await model.bootstrap(selectColumns(dataset.numbers, model.columns), {
        signal,
        onProgress: ({ fraction }) => this.report({ kind: 'resampling', fraction }, signal),
      });
      const intervals = await intervalsOf(model, bootstrap);
      signal.throwIfAborted();
      this.amend({ intervals });
    });
  }

  /** Runs a task that makes a file, so that its progress and failure show like any other's. */
  write(
    make: (dataset: Dataset, outcome: Outcome, signal: AbortSignal) => Promise<void> | void,
  ): Promise<void> {
    return this.withDataset('writing', async (dataset, signal) => {
      if (this.outcome) await make(dataset, this.outcome, signal);
    });
  }

  cancel(): void {
    this.running?.abort();
    this.task = undefined;
    this.onChange();
  }

  private resetSettings({ profiles }: Dataset): void {
    const columns = profiles.filter(({ nature }) => nature === 'measurement').map(({ name }) => name);
    this.settings = { columns, transform: 'auto', k: 'auto', covariance: 'auto' };
  }

  private retireOutcome(): void {
    this.outdated = this.outcome ?? this.outdated;
    this.outcome = undefined;
  }

  private async takeModel(file: File, signal: AbortSignal): Promise<void> {
    const opened = await readModelFile(file);
    signal.throwIfAborted();
    this.opened = opened;
    if (this.dataset) await this.cluster(this.dataset, signal);
  }

  private async cluster(dataset: Dataset, signal: AbortSignal): Promise<void> {
    this.retireOutcome();
    this.model = this.search = undefined;
    if (this.opened) return this.label(dataset, this.opened.model, this.opened.names, signal);
    if (this.settings.columns.length === 0) return;
    const model = await this.fit(dataset, { transform: this.settings.transform }, signal);
    this.search = { candidates: model.candidates, transform: model.transform };
    await this.label(dataset, model, [], signal);
  }

  private async fit({ numbers }: Dataset, options: FitOptions, signal: AbortSignal): Promise<Mixture> {
    const { columns, k, covariance } = this.settings;
    this.report({ kind: 'fitting' }, signal);
    let nextReport = 0;
    let drawn = -Infinity;
    const model = await fit(selectColumns(numbers, columns), {
      ...options,
      k,
      covariance,
      signal,
      onProgress: ({ fraction, best }) => {
        const now = performance.now();
        if (signal.aborted || now < nextReport) return;
        nextReport = now + REPORT_PAUSE;
        const isAlike = best.k === this.model?.k && best.covariance === this.model.covariance;
        // The same model may come again as a new object, and need not be drawn again.
        if (now >= drawn + (isAlike ? REDRAWING_PAUSE : DRAWING_PAUSE) && best.bic !== this.model?.bic) {
          this.model = best;
          drawn = now;
        }
        this.report({ kind: 'fitting', fraction }, signal);
      },
    });
    signal.throwIfAborted();
    return model;
  }

  private async label(
    dataset: Dataset,
    model: Mixture,
    names: readonly string[],
    signal: AbortSignal,
  ): Promise<void> {
    const data = selectColumns(dataset.numbers, model.columns);
    this.model = model;
    this.report({ kind: 'labelling' }, signal);
    const scores = await scoreRows(model, data, { signal });
    const profiles = await profilesOf(model);
    signal.throwIfAborted();
    const buffers = Object.values(scores)
      .filter((part) => part instanceof Float64Array)
      .map(({ buffer }) => buffer);
    const findings = await dataset.store.assign(transfer(scores, buffers));
    const crossTable = await dataset.store.crossTable(this.crossColumn);
    signal.throwIfAborted();
    this.outcome = { model, findings, profiles, blankRows: countBlankRows(data), names, crossTable };
  }

  private amend(changes: Partial<Outcome>): void {
    this.outcome &&= { ...this.outcome, ...changes };
    this.onChange();
  }

  private report(task: Task, signal: AbortSignal): void {
    if (signal.aborted) return;
    this.task = task;
    this.onChange();
  }

  private async withDataset(
    kind: Task['kind'],
    work: (dataset: Dataset, signal: AbortSignal) => Promise<void>,
  ): Promise<void> {
    const { dataset } = this;
    if (dataset) await this.perform(kind, (signal) => work(dataset, signal));
  }

  private async perform(kind: Task['kind'], work: (signal: AbortSignal) => Promise<void>): Promise<void> {
    this.running?.abort();
    this.running = new AbortController();
    const { signal } = this.running;
    this.failure = undefined;
    this.report({ kind }, signal);
    try {
      await work(signal);
    } catch (error) {
      if (!signal.aborted) this.failure = error instanceof Error ? error : new Error(String(error));
    }
    if (!signal.aborted) this.task = undefined;
    this.onChange();
  }
}
