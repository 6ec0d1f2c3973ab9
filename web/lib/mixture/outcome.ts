// Sends a mixture's rows to the core beside an outcome, a column that the mixture does not model.
import { core } from '../../engine/core.js';
import { Session } from '../../engine/session.js';
import { chooseByKinds } from '../data/by-kinds.js';
import { holdsText } from '../data/coded.js';
import { chosenFrom, chunksOf, type Features } from '../data/features.js';
import { allocate } from '../data/matrix.js';
import { sourceOf } from '../data/source.js';
import { upload, type Layout } from '../data/transfer.js';
import { withoutHistory, type Saved } from '../driver/saved.js';
import { outcomeKinds } from '../choices.js';
import { onlyPlacement, refuseOption } from '../options.js';
import type { ColumnKey, Data } from '../types/data.js';
import type { OutcomeMeans, OutcomeOptions } from '../types/reporting.js';
import { frozen, plain } from '../values.js';
import { weightsPerRow } from './problem.js';

const kindOf = async (data: Data, column: ColumnKey): Promise<OutcomeOptions['kind']> =>
  holdsText(data, chosenFrom(await sourceOf(data), [column]), 0) ? 'categorical' : 'numeric';

export async function outcomeMeans(
  saved: Saved,
  readFeatures: () => Promise<Features>,
  { data, column, options }: { data: Data; column: ColumnKey; options: OutcomeOptions },
): Promise<OutcomeMeans> {
  const placement = onlyPlacement(options, 'kind', 'rowWeights', 'sampleWeights', 'labels');
  if (typeof column !== 'string' && typeof column !== 'number')
    refuseOption('column', "the outcome's name or index", column);
  const { kind = await kindOf(data, column), signal } = options;
  if (!outcomeKinds.includes(kind!)) refuseOption('kind', "'numeric' or 'categorical'", kind);
  const perRow = weightsPerRow(options);
  const outcome = await chooseByKinds(core, data, { columns: [column], kinds: kind, signal });
  const cells = allocate(Float64Array, outcome.length);
  for (const [first, count] of chunksOf(outcome.length, 1)) cells.set(outcome.read(first, count), first);
  const features = await readFeatures();

  const session = new Session<Layout>(core, placement, 'relating', {
    model: plain(withoutHistory(saved)),
    column: outcome.names[0],
    levels: outcome.levels,
    relativeWeights: options.sampleWeights !== undefined,
  });
  return session.use(async () => {
    await upload(session, await session.opened, features, [
      ...perRow,
      { member: 'outcome', option: 'column', cells },
    ]);
    return frozen(await session.call<OutcomeMeans>('means'));
  });
}
