// A run of any kind of model that the caller steps through.
import type { Session } from '../../engine/session.js';
import type { Stepper, StepRecord } from '../types/mixture.js';
import { frozen } from '../values.js';
import { openFit, type Problem } from './fitting.js';
import { modelOf, type Kind } from './kind.js';
import type { Saved } from './saved.js';

/** The core's answer to a command that moves a run. Only some give the model. */
export interface StepAnswer<State> {
  readonly snapshot: State;
  readonly finished: boolean;
  readonly model?: Saved;
}

/** Frees the rows of a run that was dropped without `dispose`. */
const abandoned = new FinalizationRegistry<Session>((session) => session.close());

export class SessionStepper<State extends StepRecord, Model> implements Stepper<State, Model> {
  readonly #session: Session;
  readonly #kind: Kind<Model>;
  #latest: StepAnswer<State>;
  #queue: Promise<unknown> = Promise.resolve();

  constructor(session: Session, first: StepAnswer<State>, kind: Kind<Model>) {
    this.#session = session;
    this.#latest = frozen(first);
    this.#kind = kind;
    abandoned.register(this, session, this);
  }

  get snapshot(): State {
    return this.#latest.snapshot;
  }

  async expect(): Promise<State> {
    return (await this.move('expect')).snapshot;
  }

  maximize(): Promise<State> {
    return this.step();
  }

  async step(): Promise<State> {
    return (await this.move('step')).snapshot;
  }

  finish(): Promise<Model> {
    return this.modelAfter('finish');
  }

  async *[Symbol.asyncIterator](): AsyncGenerator<State> {
    while (!this.#latest.finished) yield await this.step();
  }

  dispose(): void {
    // The session keeps the error that closed it, whose stack would keep this run and its caller for ever.
    abandoned.unregister(this);
    this.#session.close();
  }

  /** Sends a command once those before it have ended. */
  protected ask<Answer>(command: string, input?: unknown): Promise<Answer> {
    const answer = this.#queue.then(() => this.#session.call<Answer>(command, input));
    this.#queue = answer.catch(() => undefined);
    return answer;
  }

  protected async modelAfter(command: string): Promise<Model> {
    return modelOf(this.#kind, (await this.move(command)).model!);
  }

  protected async move(command: string, input?: unknown): Promise<StepAnswer<State>> {
    return (this.#latest = frozen(await this.ask<StepAnswer<State>>(command, input)));
  }
}

/** Opens a fit and makes its first pass. `Run` is the subclass that has this kind of model's further commands. */
export async function startRun<State, Model, Run>(
  problem: Problem<Model>,
  Run: new (session: Session, first: StepAnswer<State>, kind: Kind<Model>) => Run,
): Promise<Run> {
  const session = await openFit(problem, true);
  return new Run(session, await session.setUp(() => session.call<StepAnswer<State>>('start')), problem.kind);
}
