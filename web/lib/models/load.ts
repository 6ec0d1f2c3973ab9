import { models } from '../../engine/models.js';
import { Session } from '../../engine/session.js';
import { onlyPlacement } from '../options.js';
import type { CensoredRegression, Hmm, SavedModel, StateSpace } from '../types/models.js';
import type { ComputeOptions } from '../types/options.js';
import { parseSaved, plain } from '../values.js';
import { censoredRegression } from './censored.js';
import { hmm } from './hmm.js';
import { stateSpace } from './state-space.js';

const kinds = [hmm, stateSpace, censoredRegression];

/** Opens any of these models from `toJSON`'s object, or from its text. Its `kind` says which it is. */
export async function load(
  saved: string | object,
  options: ComputeOptions = {},
): Promise<Hmm | StateSpace | CensoredRegression> {
  const model = plain(parseSaved(saved));
  const session = new Session<SavedModel>(models, onlyPlacement(options), 'loading', { model });
  const checked = await session.use(() => session.opened);
  return kinds.find(({ name }) => name === checked.kind)!.revive(checked);
}
