// The lanes of one program, which all its sessions share. Each starts when it is first needed.
import { MixwellError } from './errors.js';
import { Lane, type Program } from './lane.js';
import { coreCount } from './platform.js';

/** Data is cut into at most this many shards, so more workers would gain little. */
const usualMostWorkers = 8;

export const availableWorkers = (): number => Math.min(coreCount(), usualMostWorkers);

export class Pool {
  readonly #program: Program;
  #workers: Lane[] = [];
  #here?: Lane;

  constructor(program: Program) {
    this.#program = program;
  }

  /** The calling thread. */
  here(): Lane {
    if (!this.#here || this.#here.ended) this.#here = new Lane(this.#program, false);
    return this.#here;
  }

  /** The least busy worker that is not `taken`, or a new one if all are busy and there is a core for it. */
  worker(taken: readonly Lane[]): Lane {
    this.#workers = this.#workers.filter((lane) => !lane.ended);
    const [best] = this.#workers.filter((lane) => !taken.includes(lane)).sort((a, b) => a.load - b.load);
    if (best && (best.load === 0 || this.#workers.length >= availableWorkers())) return best;
    const lane = new Lane(this.#program, true);
    this.#workers.push(lane);
    return lane;
  }
}

/** Compiles a binary once, when it is first asked for. A failure is tried again the next time. */
export function compileOnce(binary: () => Promise<BufferSource>): () => Promise<WebAssembly.Module> {
  let module: Promise<WebAssembly.Module> | undefined;
  return () =>
    (module ??= binary()
      .then((bytes) => WebAssembly.compile(bytes))
      .catch((cause: unknown) => {
        module = undefined;
        throw new MixwellError(
          'unsupported-platform',
          'Mixwell could not load its WebAssembly. It needs WebAssembly SIMD (Chrome 111, Firefox 121, Safari 16.4, ' +
            `Node 20, or later) and, under a content security policy, 'wasm-unsafe-eval'. (${String(cause)})`,
          { cause },
        );
      }));
}
