import { chooseFeatures } from './data/features.js';
import { openFitting } from './fitting.js';
import { mixtureOf } from './mixture.js';
import { placementOf } from './options.js';
import { firstStep, fitToEnd, SessionStepper } from './stepper.js';
import type { Data } from './types/data.js';
import type { Mixture, Run, Snapshot } from './types/mixture.js';
import type { FitOptions, MixtureParameters } from './types/options.js';
import { plain } from './values.js';

async function open(data: Data, options: FitOptions, stepped: boolean): ReturnType<typeof openFitting> {
  placementOf(options).signal?.throwIfAborted();
  return openFitting(await chooseFeatures(data, options.columns), options, stepped);
}

/** Fits a Gaussian mixture. With no options, it chooses the number of components and their covariance structure. */
export async function fit(data: Data, options: FitOptions = {}): Promise<Mixture> {
  return fitToEnd(await open(data, options, false), mixtureOf, options.onProgress);
}

class MixtureRun extends SessionStepper<Snapshot, Mixture> implements Run {
  async moveTo(parameters: MixtureParameters): Promise<Snapshot> {
    return (await this.move('moveTo', plain(parameters))).snapshot;
  }

  evaluate(at: MixtureParameters, others: readonly MixtureParameters[]): ReturnType<Run['evaluate']> {
    return this.ask('evaluate', plain({ at, others }));
  }
}

/** Begins one run of EM that the caller steps through. It needs `k` or `init`. */
export async function start(data: Data, options: FitOptions = {}): Promise<Run> {
  const session = await open(data, options, true);
  return new MixtureRun(session, await firstStep<Snapshot>(session), mixtureOf);
}
