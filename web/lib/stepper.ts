// A run of any model: driven by the caller, or taken to its end.
import type { Session } from '../engine/session.js';
import type { Stepper, StepRecord } from './types/mixture.js';
import { frozen } from './values.js';

/** The core's answer to a command that moves a run. Only some give the model. */
export interface StepAnswer<State> {
  readonly snapshot: State;
  readonly finished: boolean;
  readonly model?: unknown;
}

/** Frees the rows of a run that was dropped without `dispose`. */
const abandoned = new FinalizationRegistry<Session>((session) => session.close());

export class SessionStepper<State extends StepRecord, Model> implements Stepper<State, Model> {
  readonly #session: Session;
  readonly #toModel: (saved: never) => Model;
  #latest: StepAnswer<State>;
  #queue: Promise<unknown> = Promise.resolve();

  constructor(session: Session, first: StepAnswer<State>, toModel: (saved: never) => Model) {
    this.#session = session;
    this.#latest = frozen(first);
    this.#toModel = toModel;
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
    return this.#toModel((await this.move(command)).model as never);
  }

  protected async move(command: string, input?: unknown): Promise<StepAnswer<State>> {
    return (this.#latest = frozen(await this.ask<StepAnswer<State>>(command, input)));
  }
}

/** Makes a run's first pass. The session is closed if that fails. */
export function firstStep<State>(session: Session): Promise<StepAnswer<State>> {
  return session.setUp(() => session.call<StepAnswer<State>>('start'));
}

/** Makes the whole fit, and closes the session. */
export async function fitToEnd<Saved, Model>(
  session: Session,
  toModel: (saved: Saved) => Model,
  report?: (progress: { fraction: number; best: Model }) => void,
): Promise<Model> {
  const onProgress = ({ fraction, best }: { fraction: number; best: Saved }): void =>
    report?.({ fraction, best: toModel(best) });
  const model = toModel(await session.use(() => session.call<Saved>('fit', undefined, { onProgress })));
  report?.({ fraction: 1, best: model });
  return model;
}
