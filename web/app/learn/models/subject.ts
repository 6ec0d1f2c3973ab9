import type { Surface } from '../../../draw/surface.js';
import type { Source } from '../../../element/playback.js';
import type { StepRecord } from '../../../lib/types/mixture.js';
import type { ModelRun } from '../../../lib/types/models.js';
import type { Text } from './messages.js';

/** What a figure draws, as numbers that can glide: what the last E-step filled in, and what the last M-step fitted. */
export interface Picture {
  readonly hidden: readonly number[];
  readonly fitted: readonly number[];
}

export type Scene = StepRecord & Picture;

/** One model's part in a figure. */
export interface Subject<Parameters = unknown, Model = unknown> {
  start(): Promise<ModelRun<Parameters, Model>>;
  /** What stands for the hidden values before the first E-step. */
  readonly unknown: readonly number[];
  hidden(model: Model): Promise<number[]>;
  fitted(parameters: Parameters): number[];
  draw(surface: Surface, picture: Picture, text: Text): void;
  /** The parameters, in words. */
  describe(fitted: Picture['fitted'], text: Text): string;
}

/** A run whose every snapshot carries its picture. An E-step changes one half of that, and an M-step the other. */
export function scenesOf(subject: Subject, run: ModelRun<unknown, unknown>): Source<Scene> {
  let hidden = subject.unknown;
  const scene = (snapshot: StepRecord): Scene => ({ ...snapshot, hidden, fitted: subject.fitted(snapshot) });
  return {
    snapshot: scene(run.snapshot),
    async expect() {
      hidden = await subject.hidden(await run.current());
      return scene(await run.expect());
    },
    maximize: async () => scene(await run.maximize()),
  };
}
