// The library's end of one host: a worker, or the calling thread where there can be none.
import { MixwellError } from './errors.js';
import { Host, type Glue } from './host.js';
import hostScript from './host.ts?script';
import { idleTimer, nextTask, startThread, type Thread } from './platform.js';
import type { Reply, Request, Send, Turn } from './protocol.js';

/** One WebAssembly module, and the JavaScript that it needs. */
export interface Program {
  compile(): Promise<WebAssembly.Module>;
  readonly glue: Glue;
  /** The glue as text, for a worker. */
  readonly glueSource: string;
}

/** A module's memory never shrinks, so a lane that no session uses is let go after this long. */
const idleMilliseconds = 10_000;

export class Lane {
  /** Once ended, a lane is of no more use. */
  ended = false;
  readonly #listeners = new Map<number, Send<Turn>>();
  #thread?: Thread<Request>;
  /** Requests made before the host was ready. */
  #backlog?: Request[] = [];
  #failure?: Turn;
  #sessions = 0;
  #idle?: ReturnType<typeof setTimeout>;

  constructor(program: Program, inWorker: boolean) {
    this.#start(program, inWorker).catch((error: MixwellError) => this.#end(error));
  }

  /** The calls in progress. */
  get load(): number {
    return this.#listeners.size;
  }

  retain(): void {
    this.#sessions++;
    clearTimeout(this.#idle);
  }

  release(session: number): void {
    this.send({ kind: 'close', session });
    if (--this.#sessions > 0) return;
    this.#idle = idleTimer(
      () => this.#end(new MixwellError('disposed', 'The worker was idle.')),
      idleMilliseconds,
    );
  }

  /** `listener` hears the call's turns until it is forgotten. */
  call(request: Request & { kind: 'call' }, listener: Send<Turn>): void {
    if (this.#failure) return listener(this.#failure);
    this.#listeners.set(request.call, listener);
    this.#thread?.keepAlive(true);
    this.send(request);
  }

  forget(call: number): void {
    this.#listeners.delete(call);
    this.#thread?.keepAlive(this.load > 0);
  }

  send(request: Request): void {
    if (this.ended) return;
    if (this.#backlog) this.#backlog.push(request);
    else this.#thread?.send(request);
  }

  async #start(program: Program, inWorker: boolean): Promise<void> {
    const worker: Starter = (receive, onEnd) =>
      startThread(`${hostScript};mixwell.serve(${program.glueSource})`, receive, onEnd);
    const here: Starter = (receive) => hostHere(program.glue, receive);
    // A page's policy may forbid workers, which shows only when one is tried.
    const inPlace = (): Promise<void> => this.#connect(program, here);
    await (inWorker ? this.#connect(program, worker).catch(inPlace) : inPlace());
    const backlog = this.#backlog ?? [];
    this.#backlog = undefined;
    for (const request of backlog) this.send(request);
  }

  /** The worker starts up while the module compiles. */
  #connect(program: Program, start: Starter): Promise<void> {
    this.#thread?.end();
    return new Promise((resolve, reject) => {
      let ready = false;
      const onEnd = (cause: string): void => {
        const error = new MixwellError(
          'worker-failed',
          `The computation stopped unexpectedly (${cause}). Try it again.`,
        );
        if (ready) this.#end(error);
        else reject(error);
      };
      const thread = start((reply) => {
        if (reply.kind === 'turn') return this.#listeners.get(reply.call)?.(reply.turn);
        if (reply.kind === 'crash') return onEnd(reply.cause);
        ready = true;
        resolve();
      }, onEnd);
      this.#thread = thread;
      thread.keepAlive(this.load > 0);
      program
        .compile()
        .then((module) => thread.send({ kind: 'load', module }))
        .catch(reject);
    });
  }

  #end({ code, message }: MixwellError): void {
    if (this.ended) return;
    this.ended = true;
    this.#thread?.end();
    this.#thread = undefined;
    this.#failure = { error: { code, message } };
    for (const listener of [...this.#listeners.values()]) listener(this.#failure);
  }
}

type Starter = (receive: Send<Reply>, onEnd: (cause: string) => void) => Thread<Request>;

/** Each message waits for a task of its own, as it would between threads, so the page is never held for long. */
function hostHere(glue: Glue, receive: Send<Reply>): Thread<Request> {
  const host = new Host(glue, (reply) => queueMicrotask(() => receive(reply)));
  let queue = Promise.resolve();
  return {
    send: (request) => void (queue = queue.then(nextTask).then(() => host.receive(request))),
    keepAlive: () => undefined,
    end: () => undefined,
  };
}
