// A mixture that is held in an instance of the core on the calling thread, so that it answers with no message.
import { coreProgram } from './core.js';
import { MixwellError } from './errors.js';
import { instantiate } from './host.js';
import type { Turn } from './protocol.js';

/** What cpp/bindings/scorer.cpp exports. A function that fails gives NaN. */
interface Bindings {
  newScorer(input: unknown): number;
  deleteScorer(scorer: number): void;
  cellsOf(scorer: number): Float64Array;
  responsibilitiesOf(scorer: number): Float64Array;
  predict(scorer: number): number;
  logDensity(scorer: number): number;
  takeFailure(): Turn['error'] | null;
}

/** All the scorers share one instance. */
let instance: Promise<Bindings> | undefined;

const dropped = /* @__PURE__ */ new FinalizationRegistry<[Bindings, number]>(([bindings, address]) =>
  bindings.deleteScorer(address),
);

export class NativeScorer {
  readonly #bindings: Bindings;
  readonly #address: number;
  /** Views of the module's memory. They become empty when it grows, and are then made again. */
  #cells: Float64Array = new Float64Array();
  #responsibilities: Float64Array = new Float64Array();

  private constructor(bindings: Bindings, input: unknown) {
    this.#bindings = bindings;
    this.#address = this.#checked(bindings.newScorer(input));
    dropped.register(this, [bindings, this.#address]);
  }

  /** `input` must be plain. */
  static async open(input: unknown): Promise<NativeScorer> {
    instance ??= coreProgram
      .compile()
      .then((module) => instantiate(coreProgram.glue, module) as Promise<Bindings>);
    const bindings = await instance.catch((error: unknown) => {
      instance = undefined;
      throw error;
    });
    return new NativeScorer(bindings, input);
  }

  /** Where the caller writes the row. */
  get cells(): Float64Array {
    if (this.#cells.length === 0) this.#cells = this.#bindings.cellsOf(this.#address);
    return this.#cells;
  }

  /** Those that `predict` last found. */
  get responsibilities(): Float64Array {
    if (this.#responsibilities.length === 0)
      this.#responsibilities = this.#bindings.responsibilitiesOf(this.#address);
    return this.#responsibilities;
  }

  predict(): number {
    return this.#checked(this.#bindings.predict(this.#address));
  }

  logDensity(): number {
    return this.#checked(this.#bindings.logDensity(this.#address));
  }

  #checked(answer: number): number {
    const error = Number.isNaN(answer) && this.#bindings.takeFailure();
    if (error) throw new MixwellError(error.code, error.message, error);
    return answer;
  }
}
