// One computation's use of the pool: a service of the core, opened in each worker that takes part.
import { MixwellError } from './errors.js';
import type { Lane } from './lane.js';
import type { Pool } from './pool.js';
import type { Order, Packet, Turn } from './protocol.js';

export interface Placement {
  /** How many workers it may use. `0` is the calling thread. */
  readonly workers: number;
  readonly signal?: AbortSignal;
}

export interface CallOptions {
  /** Which of the session's workers. The first leads. */
  readonly worker?: number;
  readonly onProgress?: (progress: never) => void;
}

let lastId = 0;

export class Session<Opened = unknown> {
  /** The service's first answer. */
  readonly opened: Promise<Opened>;
  /** How many workers share the orders that any of them may take. */
  workers: number;
  readonly #id = ++lastId;
  readonly #pool: Pool;
  readonly #placement: Placement;
  readonly #opening: [service: string, input: unknown];
  readonly #lanes: Lane[] = [];
  readonly #pending = new Set<(reason: unknown) => void>();
  #closed?: { reason: unknown };
  readonly #abort = (): void => this.close(this.#placement.signal?.reason);

  constructor(pool: Pool, placement: Placement, service: string, input: unknown) {
    placement.signal?.throwIfAborted();
    this.#pool = pool;
    this.#placement = placement;
    this.#opening = [service, input];
    this.workers = Math.max(1, placement.workers);
    placement.signal?.addEventListener('abort', this.#abort);
    this.opened = this.#join() as Promise<Opened>;
  }

  /** Calls on one worker are carried out in the order made. `input` must be plain, and gives up arrays that are its own members. */
  call<Result>(
    command: string,
    input?: unknown,
    { worker = 0, onProgress }: CallOptions = {},
  ): Promise<Result> {
    while (!this.#closed && worker >= this.#lanes.length) void this.#join();
    const result = new Promise<Result>((resolve, reject) => {
      if (this.#closed) throw this.#closed.reason;
      const lane = this.#lanes[worker];
      const call = ++lastId;
      const settle = <Outcome>(outcome: (value: Outcome) => void, value: Outcome): void => {
        this.#pending.delete(fail);
        lane.forget(call);
        outcome(value);
      };
      const fail = (reason: unknown): void => settle(reject, reason);
      this.#pending.add(fail);
      const hear = async ({ progress, orders, error, ...rest }: Turn): Promise<void> => {
        if (progress) onProgress?.(progress as never);
        if (error) fail(new MixwellError(error.code, error.message, error));
        if ('value' in rest) settle(resolve, rest.value as Result);
        if (orders) lane.send({ kind: 'answer', call, packets: await this.#place(orders) });
      };
      lane.call({ kind: 'call', call, session: this.#id, command, input }, (turn) => {
        hear(turn).catch((reason: unknown) => this.close(reason));
      });
    });
    // Calls are sent ahead of being awaited, and one failure fails them all.
    result.catch(() => undefined);
    return result;
  }

  /** Cancels its calls, which reject with `reason` at once, and frees what it holds. */
  close(
    reason: unknown = new MixwellError('disposed', 'The run has been disposed of. Start another.'),
  ): void {
    if (this.#closed) return;
    this.#closed = { reason };
    this.#placement.signal?.removeEventListener('abort', this.#abort);
    for (const fail of [...this.#pending]) fail(reason);
    for (const lane of this.#lanes) lane.release(this.#id);
  }

  /** Does `work`, and closes. */
  async use<Result>(work: (session: this) => Promise<Result>): Promise<Result> {
    try {
      return await work(this);
    } finally {
      this.close();
    }
  }

  /** Does `work`, and closes only if it fails. */
  async setUp<Result>(work: () => Promise<Result>): Promise<Result> {
    try {
      return await work();
    } catch (error) {
      this.close();
      throw error;
    }
  }

  /** Opens the service in one more worker. If that fails, so does everything after it. */
  #join(): Promise<unknown> {
    const lane = this.#placement.workers === 0 ? this.#pool.here() : this.#pool.worker(this.#lanes);
    lane.retain();
    const opened = this.call(...this.#opening, { worker: this.#lanes.push(lane) - 1 });
    opened.catch((reason: unknown) => this.close(reason));
    return opened;
  }

  /** Each worker does its own orders in one call, and then takes the others one at a time until none is left. */
  async #place(orders: Order[]): Promise<Packet[]> {
    const answers: Packet[] = [];
    const indices = (worker: number): number[] =>
      [...orders.keys()].filter((index) => orders[index].worker === worker);
    const unplaced = indices(-1);
    const carryOut = async (worker: number, batch: number[]): Promise<void> => {
      const packets = batch.map((index) => orders[index].packet);
      const results = await this.call<Packet[]>('jobs', packets, { worker });
      batch.forEach((index, place) => (answers[index] = results[place]));
    };
    await Promise.all(
      Array.from({ length: this.workers }, async (_, worker) => {
        if (indices(worker).length > 0) await carryOut(worker, indices(worker));
        while (unplaced.length > 0) await carryOut(worker, unplaced.splice(0, 1));
      }),
    );
    return answers;
  }
}
