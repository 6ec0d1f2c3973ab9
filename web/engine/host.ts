// Holds one instance of a WebAssembly module, and gives its calls short turns in rotation.
import { discard, joinParent, nextTask } from './platform.js';
import { buffersIn, type Packet, type Reply, type Request, type Send, type Turn } from './protocol.js';

/** Messages are heard at least this often. */
const turnMilliseconds = 8;

/** Where a session or a call lies in the module's memory. */
type Address = number;

/** What cpp/bindings/session.cpp exports. */
interface Bindings {
  newSession(): Address;
  deleteSession(session: Address): void;
  newCall(session: Address, command: string, input: unknown): Address;
  deleteCall(call: Address): void;
  advance(call: Address, milliseconds: number): Turn;
  answer(call: Address, packets: Packet[]): void;
}

export type Glue = (options: object) => Promise<unknown>;

/** A new instance of the module, with a memory of its own. It gives the module's bindings. */
export const instantiate = (glue: Glue, module: WebAssembly.Module): Promise<unknown> =>
  new Promise((resolve, reject) => {
    const instantiateWasm = (imports: WebAssembly.Imports, done: Send<WebAssembly.Instance>): void =>
      void WebAssembly.instantiate(module, imports).then(done).catch(reject);
    glue({ instantiateWasm }).then(resolve, reject);
  });

interface Task {
  readonly id: number;
  readonly native: Address;
  /** Those of its input, which it reads in its first turn. */
  readonly buffers: ArrayBuffer[];
  waiting: boolean;
}

interface Session {
  readonly native: Address;
  /** Carried out in order, except that one which waits for answers lets the next go ahead. */
  readonly tasks: Task[];
}

export class Host {
  readonly #glue: Glue;
  readonly #send: Send<Reply>;
  readonly #sessions = new Map<number, Session>();
  #bindings!: Bindings;
  #working = false;

  constructor(glue: Glue, send: Send<Reply>) {
    this.#glue = glue;
    this.#send = send;
  }

  /** The first request is `load`, and the next may come once it is answered. */
  receive(request: Request): void {
    this.#handle(request).catch((error: unknown) => {
      this.#sessions.clear();
      this.#send({ kind: 'crash', cause: String(error) });
    });
  }

  async #handle(request: Request): Promise<void> {
    if (request.kind === 'load') return this.#load(request.module);
    if (request.kind === 'close') return this.#close(request.session);
    if (request.kind === 'call') {
      const session = this.#sessions.get(request.session) ?? {
        native: this.#bindings.newSession(),
        tasks: [],
      };
      this.#sessions.set(request.session, session);
      const native = this.#bindings.newCall(session.native, request.command, request.input);
      session.tasks.push({ id: request.call, native, buffers: buffersIn(request), waiting: false });
    } else {
      const task = [...this.#sessions.values()]
        .flatMap(({ tasks }) => tasks)
        .find(({ id }) => id === request.call);
      if (!task) return;
      this.#bindings.answer(task.native, request.packets);
      discard(buffersIn(request));
      task.waiting = false;
    }
    if (!this.#working) return this.#work();
  }

  async #load(module: WebAssembly.Module): Promise<void> {
    this.#bindings = (await instantiate(this.#glue, module)) as Bindings;
    this.#send({ kind: 'ready' });
  }

  #close(id: number): void {
    const session = this.#sessions.get(id);
    if (!session) return;
    this.#sessions.delete(id);
    for (const task of session.tasks) this.#bindings.deleteCall(task.native);
    this.#bindings.deleteSession(session.native);
  }

  async #work(): Promise<void> {
    this.#working = true;
    for (let deadline = performance.now() + turnMilliseconds; this.#takeTurn(deadline);) {
      if (performance.now() < deadline) continue;
      await nextTask();
      deadline = performance.now() + turnMilliseconds;
    }
    this.#working = false;
  }

  /** Advances the session that has waited longest. Returns false if none has anything to do. */
  #takeTurn(deadline: number): boolean {
    for (const [id, session] of this.#sessions) {
      const task = session.tasks.find(({ waiting }) => !waiting);
      if (!task) continue;
      this.#sessions.delete(id);
      this.#sessions.set(id, session);
      const turn = this.#bindings.advance(task.native, deadline - performance.now());
      discard(task.buffers.splice(0));
      task.waiting = 'orders' in turn;
      if ('value' in turn || 'error' in turn) {
        session.tasks.splice(session.tasks.indexOf(task), 1);
        this.#bindings.deleteCall(task.native);
      }
      if (Object.keys(turn).length > 0) this.#send({ kind: 'turn', call: task.id, turn });
      return true;
    }
    return false;
  }
}

/** The whole of a worker's program. */
export function serve(glue: Glue): void {
  const send: Send<Reply> = joinParent(
    (request: Request) => host.receive(request),
    () => send({ kind: 'crash', cause: 'a message could not be read' }),
  );
  const host = new Host(glue, send);
}
