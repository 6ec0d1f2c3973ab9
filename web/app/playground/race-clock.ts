import { paddedRange } from '../../draw/axes.js';
import type { Range } from '../../draw/surface.js';
import type { MixwellDemo } from '../../element/index.js';
import type { Source } from '../../element/playback.js';
import type { Snapshot, StepRecord } from '../../lib/types/mixture.js';

export const maxPasses = 2000;

/** The clock ticks once a pass at first, and then gathers pace, so that a slow run ends in good time. */
const nextTick = (passes: number): number => Math.min(maxPasses, passes + Math.ceil((passes + 1) / 10));

export function ticksUntil(passes: number): number {
  let ticks = 0;
  for (let clock = 0; clock < Math.min(passes, maxPasses); clock = nextTick(clock)) ticks++;
  return ticks;
}

/** The index of the last whole step that a run had taken after so many passes. */
export const indexAt = (history: readonly StepRecord[], passes: number): number =>
  Math.max(
    0,
    history.findLastIndex((record) => record.phase !== 'expect' && record.passes <= passes),
  );

/** Time in a race, as a source that `Playback` can play. Each tick computes the lanes as far as it needs. */
export class RaceClock implements Source<StepRecord> {
  /** Each lane's run so far. A lane that has failed has none. */
  readonly histories: (readonly Snapshot[])[];
  private readonly ended: boolean[];

  /** Only its counts and `converged` mean anything. */
  snapshot: StepRecord = {
    iteration: 0,
    passes: 0,
    phase: 'start',
    converged: false,
    objective: 'logLikelihood',
    objectiveValue: NaN,
    logLikelihood: NaN,
    lowerBound: NaN,
    entropy: NaN,
  };

  constructor(private readonly lanes: readonly Pick<MixwellDemo, 'complete'>[]) {
    this.histories = lanes.map(() => []);
    this.ended = lanes.map(() => false);
  }

  /** Whether a lane has taken its last step by then. */
  isOver(lane: number, passes: number): boolean {
    return this.ended[lane] && (this.histories[lane].at(-1)?.passes ?? 0) <= passes;
  }

  /** The log-likelihoods from a quarter of the way to `passes` on. Beside the first climb, a lead would not show. */
  rangeAt(passes: number): Range {
    const ahead = this.histories.flatMap((history) => history.slice(indexAt(history, passes / 4)));
    return paddedRange(ahead.map((record) => record.logLikelihood));
  }

  expect(): Promise<StepRecord> {
    return Promise.resolve({ ...this.snapshot, phase: 'expect' });
  }

  async maximize(): Promise<StepRecord> {
    const due = nextTick(this.snapshot.passes);
    await Promise.all(this.lanes.map((_, lane) => this.compute(lane, due)));
    const over = this.lanes.every((_, lane) => this.isOver(lane, due));
    const passes = over ? Math.max(...this.histories.map((history) => history.at(-1)?.passes ?? 0)) : due;
    const iteration = this.snapshot.iteration + 1;
    const converged = over || due === maxPasses;
    return (this.snapshot = { ...this.snapshot, phase: 'maximize', iteration, passes, converged });
  }

  private async compute(lane: number, passes: number): Promise<void> {
    while (!this.ended[lane] && (this.histories[lane].at(-1)?.passes ?? 0) <= passes) {
      const wanted = (this.histories[lane].at(-1)?.iteration ?? 0) + 4;
      const history = await this.lanes[lane].complete(wanted);
      const last = history.at(-1);
      this.histories[lane] = history;
      this.ended[lane] = !last || last.converged || last.iteration < wanted;
    }
  }
}
