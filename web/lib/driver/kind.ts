import type { Pool } from '../../engine/pool.js';
import type { Saved } from './saved.js';

/** All that the driver knows of one kind of model. */
export interface Kind<Model> {
  /** The workers of the WebAssembly module that holds it. */
  readonly pool: Pool;
  /** Its name in the core, and the `kind` of its saved form. */
  readonly name: string;
  /** The subclass of `FittedModel` that has its methods. */
  readonly Methods: new (kind: Kind<Model>, saved: Saved, unknown?: object) => object;
  /** Members of its saved form that its models leave out, besides those that all models do. */
  readonly hidden?: readonly string[];
}

/** The model that a saved form describes. `unknown` are members of a loaded file that the core does not know. */
export const modelOf = <Model>(kind: Kind<Model>, saved: Saved, unknown?: object): Model =>
  Object.freeze(new kind.Methods(kind, saved, unknown)) as Model;
