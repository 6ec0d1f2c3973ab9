// Fitting, for any kind of model.
import { models } from '../../engine/models.js';
import { Session } from '../../engine/session.js';
import { chooseFeatures } from '../data/features.js';
import { upload, type Layout, type PerRow } from '../data/transfer.js';
import { forCore, placementOf } from '../options.js';
import { firstStep, fitToEnd, SessionStepper } from '../stepper.js';
import type { Data } from '../types/data.js';
import type { StepRecord } from '../types/mixture.js';
import type { ModelOptions, ModelRun, SavedModel } from '../types/models.js';

/** One kind of model: its name in the core, and how its saved form gets its methods. */
export interface Kind<Model> {
  readonly name: string;
  readonly revive: (saved: SavedModel) => Model;
}

export interface Problem<Model> {
  readonly kind: Kind<Model>;
  readonly data: Data;
  readonly options: ModelOptions<Model>;
  readonly perRow?: readonly PerRow[];
}

/** The caller closes the session. */
async function open<Model>(
  { kind, data, options, perRow = [] }: Problem<Model>,
  stepped: boolean,
): Promise<Session> {
  const placement = placementOf(options);
  placement.signal?.throwIfAborted();
  const features = await chooseFeatures(data, options.columns);
  const session = new Session<Layout>(models, placement, 'solving', {
    kind: kind.name,
    columns: features.names,
    rows: features.length,
    options: forCore(options),
    stepped,
    observed: options.onProgress !== undefined,
  });
  await session.setUp(async () => upload(session, await session.opened, features, perRow));
  return session;
}

export async function solve<Model>(problem: Problem<Model>): Promise<Model> {
  return fitToEnd(await open(problem, false), problem.kind.revive, problem.options.onProgress);
}

class SteppedRun<Parameters, Model>
  extends SessionStepper<StepRecord & Parameters, Model>
  implements ModelRun<Parameters, Model>
{
  current(): Promise<Model> {
    return this.modelAfter('current');
  }
}

export async function begin<Parameters, Model>(
  problem: Problem<Model>,
): Promise<ModelRun<Parameters, Model>> {
  const session = await open(problem, true);
  return new SteppedRun(session, await firstStep<StepRecord & Parameters>(session), problem.kind.revive);
}
