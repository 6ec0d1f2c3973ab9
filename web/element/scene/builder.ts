import { createMixture } from '../../lib/mixture/basic.js';
import type { Mixture, Snapshot } from '../../lib/types/mixture.js';
import { datasets } from '../data/datasets.js';
import { loadSheet, type Given } from '../data/load.js';
import { applyPainting, readPainting } from '../data/painting.js';
import { bare, countRows, type Sheet } from '../data/sheet.js';
import type { Playback } from '../playback.js';
import { sourceNames, startNames, truthNames, type AttributeName } from '../settings/attributes.js';
import { readParameters, withUnitSpread } from '../settings/parameters.js';
import type { Settings } from '../settings/settings.js';
import { checkAgainstData, checkCovariances } from './checks.js';
import { createPlane } from './plane.js';
import { optionsFor, ResumableRun, seededOptions } from './run.js';
import { createScene, Scenes, type Scene, type Setting } from './scene.js';
import { studyRestarts, studyScores, type Score, type Study } from './studies.js';

/** All that one set of attributes puts on screen: a run, a still mixture, or points alone. */
export interface Show extends Setting {
  readonly base: Sheet;
  readonly k: number;
  readonly model?: Mixture;
  readonly playback?: Playback<Snapshot>;
  readonly scenes?: Scenes;
  readonly still?: Scene;
  readonly restarts?: Study<number[]>;
  readonly scores?: Study<Score>;
}

/** Turns settings into a show, and redoes only the stages whose inputs have changed. One build at a time. */
export class Builder {
  readonly #stages = new Map<string, { inputs: readonly unknown[]; value: unknown }>();
  #latest?: { run: ResumableRun; sheet: Sheet; kind: string };

  constructor(private readonly play: (run: ResumableRun) => Playback<Snapshot>) {}

  async build(settings: Settings, given: Given): Promise<Show> {
    const { reader, views, dataset } = settings;
    const { data, model } = given;
    const values = (...names: AttributeName[]): unknown[] => names.map((name) => reader.attributes[name]);
    const ownData = data ?? dataset ?? reader.attributes.src ?? (reader.attributes.points || undefined);
    const drawn = dataset ? 'truth' in datasets[dataset] : settings.sample;
    const truth = ownData ? [] : reader.attributes['sample-means'] ? truthNames : startNames;
    const base = await this.#stage(
      'base',
      [data, model, drawn && settings.sampleSeed, ...values(...sourceNames, ...truth)],
      () => loadSheet(settings, given),
    );
    const sheet = await this.#stage('sheet', [base, ...values('added', 'erased')], () =>
      applyPainting(base, readPainting(reader, base)),
    );

    const count = countRows(sheet);
    const init = model ? undefined : readParameters(reader, '', sheet.width);
    const k = model?.k ?? init?.means.length ?? settings.k ?? (dataset && !data ? datasets[dataset].k : 2);
    checkAgainstData(settings, sheet, k, init);
    // The library is asked about the matrices only once it has refused something, so a drag pays nothing for it.
    const explain = async (error: unknown): Promise<never> => {
      await checkCovariances(reader, init);
      throw error;
    };
    const rows = bare(sheet);
    const options = await optionsFor(settings, rows);
    const kind = JSON.stringify([options, k, settings.seed, settings.init]);
    // Too few points for a start of their own are drawn alone, as when painting begins.
    const runs = !model && count >= (init ? 1 : k + 1);

    const { run, playback } = await this.#stage(
      'run',
      [runs, sheet, kind, JSON.stringify(init)],
      async () => {
        if (!runs) return {};
        const latest = this.#latest;
        const starting =
          init && latest?.sheet === sheet && latest.kind === kind
            ? latest.run.moveTo(init)
            : ResumableRun.start(
                rows,
                init
                  ? { ...options, seed: settings.seed, init }
                  : await seededOptions(rows, options, settings.init, k, settings.seed),
              );
        const run = await starting.catch(explain);
        return { run, playback: this.play(run) };
      },
    );
    if (run !== this.#latest?.run) this.#latest?.run.rest(true);
    this.#latest = run && { run, sheet, kind };

    const mixture =
      model ?? (init && !run ? await createMixture(withUnitSpread(init)).catch(explain) : undefined);
    const inSight = mixture ?? (init && run?.snapshot);
    const planeInputs = [
      sheet,
      JSON.stringify(init),
      views.includes('origins'),
      ...values('axes', 'x-range', 'y-range'),
    ];
    const plane = await this.#stage('plane', planeInputs, () =>
      createPlane(settings, { base, sheet, model, given: inSight }),
    );

    const setting = { settings, sheet, plane, run };
    const studied = (view: 'restarts' | 'bic'): boolean => runs && views.includes(view);
    return {
      ...setting,
      base,
      k,
      model,
      playback,
      scenes: playback && new Scenes(setting, playback.history),
      still: mixture && (await createScene(setting, mixture)),
      restarts: studied('restarts')
        ? await this.#stage('restarts', [sheet, k, settings.restartInit, JSON.stringify(options)], () =>
            studyRestarts(rows, (seed) => seededOptions(rows, options, settings.restartInit, k, seed)),
          )
        : undefined,
      scores: studied('bic')
        ? await this.#stage('bic', [sheet, JSON.stringify(options)], () => studyScores(rows, options))
        : undefined,
    };
  }

  /** Lets the latest run free its memory, or keep it. */
  rest(resting: boolean): void {
    this.#latest?.run.rest(resting);
  }

  /** After a failure, the next build starts a run of its own. */
  forgetRun(): void {
    this.rest(true);
    this.#stages.delete('run');
  }

  async #stage<Value>(
    name: string,
    inputs: readonly unknown[],
    compute: () => Value | Promise<Value>,
  ): Promise<Value> {
    const known = this.#stages.get(name);
    if (
      known?.inputs.length === inputs.length &&
      known.inputs.every((input, index) => input === inputs[index])
    ) {
      return known.value as Value;
    }
    const value = await compute();
    this.#stages.set(name, { inputs, value });
    return value;
  }
}
