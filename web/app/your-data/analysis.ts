import { createMixture, fit, MixwellError } from '../../lib/index.js';
import type { Candidate, Mixture } from '../../lib/types/mixture.js';
import type { CovarianceCode } from '../../lib/types/options.js';
import { type Dataset, type Source, openDataset } from './dataset.js';
import { isModelFile, readModelFile } from './model-file.js';
import { asReadBy, selectColumns } from './model-input.js';
import { type Outcome, outcomeOf } from './outcome.js';
import { intervalsOf } from './profiles.js';
import { Refusal } from './refusal.js';
import { type Search, type Settings, type Work, WorkHistory, automaticSettings } from './work.js';

export interface Task {
  readonly kind: 'reading' | 'fitting' | 'labelling' | 'resampling' | 'writing';
  readonly fraction?: number;
}

/** The page draws from whole covariances, which a wider model does not have. */
const MAX_COLUMNS = 256;
/** Milliseconds between updates of the progress bar, and of the plot. Both take time from the fit. */
const REPORT_PAUSE = 150;
const DRAWING_PAUSE = 700;
/** A better model with the same k and structure looks much the same, so it waits longer. */
const REDRAWING_PAUSE = 2000;

const COLUMNS_AT_ONCE = 60;

/** The page's state, and every change to it. One task runs at a time: a new one cancels the last. */
export class Analysis {
  readonly history = new WorkHistory();
  /** The latest files, even if they could not be read. */
  sources: readonly Source[] = [];
  /** The work's dataset, as the model reads it. */
  dataset?: Dataset;
  /** The best model so far, and then the final one. */
  model?: Mixture;
  outcome?: Outcome;
  /** The table's previous outcome, which holds its place on the page during a new fit. */
  outdated?: Outcome;
  task?: Task;
  failure?: Error;
  /** How many columns the settings list. Thousands at once would hold the page for seconds. */
  listedColumns = COLUMNS_AT_ONCE;

  private running?: AbortController;
  private readonly onChange: () => void;

  constructor(onChange: () => void) {
    this.onChange = onChange;
  }

  get work(): Work {
    return this.history.present;
  }

  /** Opens a table, a saved model, or one of each. What is on screen stays until all have been read. */
  open(...sources: Source[]): Promise<void> {
    this.sources = sources;
    return this.perform('reading', async (signal) => {
      const isModel = await Promise.all(sources.map(({ file }) => isModelFile(file)));
      const [models, tables] = [true, false].map((kind) => sources.filter((_, at) => isModel[at] === kind));
      if (models.length > 1 || tables.length > 1)
        throw new Refusal('tooManyFiles', { count: sources.length });
      await this.take(models.at(0)?.file, tables.at(0), signal);
    });
  }

  openModel(file: File): Promise<void> {
    return this.perform('reading', (signal) => this.take(file, undefined, signal));
  }

  closeModel(): Promise<void> {
    return this.step({ opened: undefined });
  }

  change(changes: Partial<Settings>): Promise<void> {
    const { settings } = this.work;
    const { columns, transform } = { ...settings, ...changes };
    // One column has structures of its own.
    const structureLapses = (columns.length === 1) !== (settings.columns.length === 1);
    return this.step({
      search: undefined,
      fitted: undefined,
      settings: {
        ...settings,
        ...changes,
        ...(structureLapses && { covariance: 'auto' }),
        transform:
          transform === 'auto'
            ? transform
            : Object.fromEntries(Object.entries(transform).filter(([name]) => columns.includes(name))),
      },
    });
  }

  /** Fits one model of the BIC table to the end, and keeps the table. */
  choose(k: number, covariance: CovarianceCode): Promise<void> {
    return this.step({ settings: { ...this.work.settings, k, covariance }, fitted: undefined });
  }

  /** Takes the best model of a cancelled search as final. */
  accept(): Promise<void> {
    if (this.model) this.history.amend({ fitted: { model: this.model } });
    return this.resume();
  }

  /** Does whatever the work still lacks. */
  resume(): Promise<void> {
    return this.perform('labelling', (signal) => this.complete(signal));
  }

  undo(): Promise<void> {
    this.history.undo();
    return this.resume();
  }

  redo(): Promise<void> {
    this.history.redo();
    return this.resume();
  }

  listMoreColumns(): void {
    this.listedColumns *= 2;
    this.onChange();
  }

  rename(cluster: number, name: string): void {
    if (!this.outcome) return;
    const { model, naming } = this.outcome;
    const own = name ? [{ name, model, cluster }] : [];
    const others = this.work.names.filter((given) => !naming.claims[cluster].includes(given));
    this.history.amend({ names: [...others, ...own] });
    this.amend({
      naming: { ...naming, claims: naming.claims.map((old, at) => (at === cluster ? own : old)) },
    });
  }

  async crossWith(position: number): Promise<void> {
    this.history.amend({ crossColumn: position });
    const { findings } = this.outcome ?? {};
    const crossTable = await this.dataset?.store.crossTable(position);
    if (this.outcome?.findings === findings) this.amend({ crossTable });
  }

  resample(): Promise<void> {
    return this.withOutcome('resampling', async (dataset, { model }, signal) => {
      const bootstrap = await model.bootstrap(selectColumns(dataset.numbers, model.columns), {
        signal,
        onProgress: ({ fraction }) => this.report({ kind: 'resampling', fraction }, signal),
      });
      const intervals = await intervalsOf(model, bootstrap);
      signal.throwIfAborted();
      this.history.amend({ fitted: { model, intervals } });
      this.amend({ intervals });
    });
  }

  /** Runs a task that makes a file, so that its progress and failure show like any other's. */
  write(
    make: (dataset: Dataset, outcome: Outcome, signal: AbortSignal) => Promise<void> | void,
  ): Promise<void> {
    return this.withOutcome('writing', make);
  }

  cancel(): void {
    this.running?.abort();
    this.task = undefined;
    this.onChange();
  }

  private step(changes: Partial<Work>): Promise<void> {
    this.history.push(changes);
    return this.resume();
  }

  /** Reads a model's file, a table or both, and makes them one step of the work. */
  private async take(file: File | undefined, source: Source | undefined, signal: AbortSignal): Promise<void> {
    // The engine loads while the table is read. If it cannot, the fit will say why.
    createMixture({ means: [[0]], covariances: [[[1]]] }).catch(() => undefined);
    const opened = file && (await readModelFile(file, signal));
    const dataset = source && (await openDataset(source, signal));
    signal.throwIfAborted();
    const measurements = dataset?.profiles.filter(({ nature }) => nature === 'measurement') ?? [];
    this.history.push({
      ...(opened && { opened, names: [...this.work.names, ...opened.names] }),
      ...(dataset && {
        dataset,
        settings: automaticSettings(measurements.map(({ name }) => name)),
        search: undefined,
        fitted: undefined,
        crossColumn: undefined,
      }),
    });
    await this.complete(signal);
  }

  /** Brings the page up to date with the work: it fits a model if there is none, and labels the rows. */
  private async complete(signal: AbortSignal): Promise<void> {
    const { dataset, opened, fitted, search, settings } = this.work;
    const isSameTable = dataset?.store === this.dataset?.store;
    if (!isSameTable) this.listedColumns = COLUMNS_AT_ONCE;
    this.outdated = isSameTable ? (this.outcome ?? this.outdated) : undefined;
    this.outcome = undefined;
    // While another cell of the BIC table is fitted, the model that was shown keeps that table on the page.
    const isChoosing = search && !opened && dataset === this.dataset;
    if (!isChoosing) this.model = undefined;
    this.dataset = dataset;
    if (!dataset || (!opened && settings.columns.length === 0)) return;

    const count = (opened?.model ?? settings).columns.length;
    if (count > MAX_COLUMNS)
      throw new MixwellError(
        'limit-exceeded',
        `There are ${count} columns, and the limit is ${MAX_COLUMNS}.`,
        { count, limit: MAX_COLUMNS },
      );
    const model = opened?.model ?? fitted?.model ?? (await this.fit(dataset, signal));
    const read = await asReadBy(dataset, model);
    signal.throwIfAborted();
    // A table that lacks the model's columns is refused here, before the two are plotted together.
    selectColumns(read.numbers, model.columns);
    this.dataset = read;
    this.model = model;
    this.report({ kind: 'labelling' }, signal);
    const outcome = await outcomeOf(model, read, this.work, signal);
    signal.throwIfAborted();
    this.outcome = outcome;
  }

  private async fit({ numbers }: Dataset, signal: AbortSignal): Promise<Mixture> {
    const { search, settings } = this.work;
    this.report({ kind: 'fitting' }, signal);
    let nextReport = 0;
    let drawn = -Infinity;
    const model = await fit(selectColumns(numbers, settings.columns), {
      transform: search?.transform ?? settings.transform,
      k: settings.k,
      covariance: settings.covariance,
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
    this.history.amend({ fitted: { model }, search: withModel(search, model) });
    return model;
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

  private async withOutcome(kind: Task['kind'], act: Parameters<Analysis['write']>[0]): Promise<void> {
    const { dataset, outcome } = this;
    if (dataset && outcome) await this.perform(kind, async (signal) => act(dataset, outcome, signal));
  }

  private async perform(kind: Task['kind'], act: (signal: AbortSignal) => Promise<void>): Promise<void> {
    this.running?.abort();
    this.running = new AbortController();
    const { signal } = this.running;
    this.failure = undefined;
    this.report({ kind }, signal);
    try {
      await act(signal);
    } catch (error) {
      if (!signal.aborted) this.failure = error instanceof Error ? error : new Error(String(error));
    }
    if (!signal.aborted) this.task = undefined;
    this.onChange();
  }
}

/** The search that gave a model, or else an earlier search with the model's scores in its cell. */
function withModel(search: Search | undefined, model: Mixture): Search {
  if (!search) return { candidates: model.candidates, transform: model.transform };
  const { k, covariance, logLikelihood, parameterCount, bic, aic, icl, noise, converged } = model;
  const scored: Candidate = { k, covariance, logLikelihood, parameterCount, bic, aic, icl, noise, converged };
  const others = search.candidates.filter((other) => other.k !== k || other.covariance !== covariance);
  return { ...search, candidates: [...others, scored] };
}
