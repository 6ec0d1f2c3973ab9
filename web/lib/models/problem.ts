// What these models give the driver: a table to fit, and a run that can be asked for its model.
import { chooseByKinds } from '../data/by-kinds.js';
import type { PerRow } from '../data/transfer.js';
import type { Problem } from '../driver/fitting.js';
import type { Kind } from '../driver/kind.js';
import { SessionStepper } from '../driver/stepper.js';
import { tableSupply } from '../driver/supply.js';
import type { Data } from '../types/data.js';
import type { StepRecord } from '../types/mixture.js';
import type { ModelOptions, ModelRun } from '../types/models.js';

export const tableProblem = <Model>(
  kind: Kind<Model>,
  data: Data,
  options: ModelOptions<Model>,
  perRow?: readonly PerRow[],
): Problem<Model> => ({
  kind,
  options,
  supply: async () => tableSupply(await chooseByKinds(kind.pool, data, options), perRow),
});

export class ModelStepper<Parameters, Model>
  extends SessionStepper<StepRecord & Parameters, Model>
  implements ModelRun<Parameters, Model>
{
  current(): Promise<Model> {
    return this.modelAfter('current');
  }
}
