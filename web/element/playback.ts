import { leastIndex } from 'd3-array';
import { timeOf, type Series } from '../draw/convergence.js';
import { clamp, mix } from '../draw/surface.js';
import type { StepRecord, Stepper } from '../lib/types/mixture.js';

/** What playback needs of a `Stepper`. Whoever made it disposes of it. */
export type Source<State extends StepRecord> = Pick<
  Stepper<State, unknown>,
  'snapshot' | 'expect' | 'maximize'
>;

export interface PlaybackHooks<State> {
  /** Fetches what drawing this index of the history needs. It is awaited before the index is shown. */
  readonly prepare?: (index: number) => Promise<unknown>;
  shown?(state: State): void;
}

const stepsPerSecond = 3;
const longestGlide = 450;
const fastestGlidingSpeed = 10;
const pauseBeforeLoop = 1500;

const nextFrame = (): Promise<number> => new Promise((resolve) => requestAnimationFrame(resolve));

/** Plays, steps and rewinds any source of snapshots. `onChange` is called whenever there is something new to draw. */
export class Playback<State extends StepRecord> {
  /** The start, then each iteration's E-step and M-step. */
  readonly history: State[];
  /** The index on screen, the one it glides from, and how far the glide has come, from 0 to 1. */
  position = 0;
  previous = 0;
  progress = 1;
  /** The furthest index that has been shown. */
  reached = 0;
  speed = 1;
  loop = false;
  halfSteps = false;
  /** Why the history ends, if not by converging. */
  failure?: unknown;

  #wanted = false;
  #held = false;
  #exhausted = false;
  #closed = false;
  #running = false;
  #moves = 0;
  #computing: Promise<unknown> = Promise.resolve();
  #stepping: Promise<unknown> = Promise.resolve();

  constructor(
    private readonly source: Source<State>,
    private readonly onChange: () => void,
    private readonly hooks: PlaybackHooks<State> = {},
  ) {
    this.history = [source.snapshot];
  }

  get snapshot(): State {
    return this.history[this.position];
  }

  get playing(): boolean {
    return this.#wanted;
  }

  /** Whether the history is whole. */
  get ended(): boolean {
    return this.#exhausted || this.history[this.history.length - 1].converged;
  }

  get atEnd(): boolean {
    return this.ended && this.position === this.history.length - 1;
  }

  /** This run as the convergence chart takes it. */
  get series(): Series {
    const { history, previous, position, progress, reached } = this;
    return {
      records: history,
      position: mix(previous, position, progress),
      reached: progress < 1 && position === reached ? previous : reached,
    };
  }

  /** Holds the clock, as when off screen, without changing `playing`. */
  set suspended(held: boolean) {
    this.#held = held;
    void this.#run();
  }

  /** At the end, it plays again from the start. */
  play(): void {
    this.#wanted = true;
    this.onChange();
    void this.#run();
  }

  pause(): void {
    this.#wanted = false;
    this.onChange();
  }

  /** Stops for good. */
  close(): void {
    this.#closed = true;
  }

  /** To the end of the next M-step. */
  step(): Promise<State> {
    return this.#inTurn(() => this.#nextMaximize);
  }

  /** The next E-step, unless it has just been taken. */
  expect(): Promise<State> {
    this.halfSteps = true;
    return this.#inTurn(() => this.#nextMaximize - 1);
  }

  maximize(): Promise<State> {
    this.halfSteps = true;
    return this.step();
  }

  /** Jumps to the snapshot nearest to an iteration, where 2.5 is an E-step. The latest call wins. */
  async seek(iteration: number): Promise<State> {
    const move = ++this.#moves;
    const index = await this.find(iteration);
    if (move === this.#moves) await this.#show(index, 0);
    return this.snapshot;
  }

  /** The index of the snapshot nearest to an iteration. */
  async find(iteration: number): Promise<number> {
    const history = await this.complete(iteration);
    const within = Math.min(iteration, history[history.length - 1].iteration);
    return leastIndex(history, (state) => Math.abs(timeOf(state) - within)) ?? 0;
  }

  /** Computes the history as far as an iteration, or to its end, without moving. */
  async complete(iteration: number): Promise<readonly State[]> {
    await this.#extend(() => this.history[this.history.length - 1].iteration < iteration);
    return this.history;
  }

  get #nextMaximize(): number {
    return this.position + 2 - (this.position % 2);
  }

  /** Steps by hand are taken one after another, however fast they are asked for. */
  #inTurn(target: () => number): Promise<State> {
    this.pause();
    const turn = this.#stepping.then(async () => {
      const index = target();
      await this.#extend(() => this.history.length <= index);
      await this.#show(index, longestGlide);
      return this.snapshot;
    });
    this.#stepping = turn;
    return turn;
  }

  #extend(needed: () => boolean): Promise<unknown> {
    if (!needed()) return Promise.resolve();
    this.#computing = this.#computing.then(async () => {
      try {
        while (!this.#closed && !this.ended && needed()) {
          const expected = await this.source.expect();
          const maximized = await this.source.maximize();
          // A run that has used up its iterations stands still.
          this.#exhausted = maximized.iteration <= this.history[this.history.length - 1].iteration;
          if (!this.#exhausted) this.history.push(expected, maximized);
        }
      } catch (error) {
        this.#exhausted = true;
        this.#fail(error);
      }
    });
    return this.#computing;
  }

  #fail(error: unknown): void {
    if (this.#closed) return;
    this.failure = error;
    this.onChange();
  }

  async #show(target: number, glide: number): Promise<void> {
    const index = Math.min(target, this.history.length - 1);
    const move = ++this.#moves;
    await this.hooks.prepare?.(index).catch((error: unknown) => {
      this.#fail(error);
    });
    if (move !== this.#moves || this.#closed || index === this.position) return;
    const still = !glide || this.#held || matchMedia('(prefers-reduced-motion: reduce)').matches;
    this.previous = this.position;
    this.position = index;
    this.reached = Math.max(this.reached, index);
    this.progress = still ? 1 : 0;
    this.onChange();
    this.hooks.shown?.(this.snapshot);
    if (!still) void this.#glide(index, glide);
  }

  async #glide(index: number, duration: number): Promise<void> {
    const began = performance.now();
    while (this.position === index && this.progress < 1 && !this.#closed) {
      await nextFrame();
      if (this.position !== index) return;
      const share = clamp((performance.now() - began) / duration, 0, 1);
      this.progress = Math.max(this.progress, share * share * (3 - 2 * share));
      this.onChange();
    }
  }

  /** Each step is computed while the one before it glides. */
  async #run(): Promise<void> {
    if (this.#running) return;
    this.#running = true;
    const active = (): boolean => this.#wanted && !this.#held && !this.#closed;
    let due = 0;
    let first = true;
    while (active()) {
      const from = this.position;
      const index = this.halfSteps ? from + 1 : this.#nextMaximize;
      await this.#extend(() => this.history.length <= index);
      const again = this.atEnd;
      if (again && !first && !this.loop) {
        this.pause();
        break;
      }
      if (again && !first) due += pauseBeforeLoop;
      // A failure to prepare is reported when the step is shown.
      if (!again) this.hooks.prepare?.(index).catch(() => undefined);
      do await nextFrame();
      while (performance.now() < due && active());
      if (!active() || from !== this.position) continue;
      const period = 1000 / (stepsPerSecond * this.speed);
      const glide = again || this.speed >= fastestGlidingSpeed ? 0 : Math.min(period, 2 * longestGlide);
      due = performance.now() + period - 8;
      await this.#show(again ? 0 : index, glide);
      first = false;
    }
    this.#running = false;
  }
}
