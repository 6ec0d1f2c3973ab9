// Opens a session of the core's fitting service, and sends it the rows.
import { core } from '../engine/core.js';
import { MixwellError } from '../engine/errors.js';
import { Session } from '../engine/session.js';
import type { Features } from './data/features.js';
import { upload, type Layout } from './data/transfer.js';
import { forCore, placementOf } from './options.js';
import type { FitOptions } from './types/options.js';
import { isRecord } from './values.js';

/** The caller closes the session. */
export async function openFitting(
  features: Features,
  options: FitOptions,
  stepped = false,
): Promise<Session> {
  const placement = placementOf(options);
  // What has a number for each row travels with the rows, and is never saved with the model.
  const { rowWeights, sampleWeights, labels, init, ...rest } = options;
  if (rowWeights !== undefined && sampleWeights !== undefined)
    throw new MixwellError(
      'incompatible-options',
      'Give `rowWeights` or `sampleWeights`, or their product as the latter.',
    );
  const startLabels = isRecord(init) && 'labels' in init ? init.labels : undefined;
  const session = new Session<Layout & { workers: number }>(core, placement, 'fitting', {
    columns: features.names,
    rows: features.length,
    options: forCore({
      ...rest,
      sampleWeights: sampleWeights === undefined ? undefined : true,
      init: startLabels === undefined ? init : { ...init, labels: true },
    }),
    stepped,
    observed: options.onProgress !== undefined,
    workers: Math.max(1, placement.workers),
    workersGiven: typeof options.workers === 'number',
  });
  return session.setUp(async () => {
    const layout = await session.opened;
    session.workers = layout.workers;
    await upload(session, layout, features, [
      { member: 'rowWeights', option: 'rowWeights', cells: rowWeights },
      { member: 'sampleWeights', option: 'sampleWeights', cells: sampleWeights },
      { member: 'labels', option: 'labels', cells: labels },
      { member: 'startLabels', option: 'init.labels', cells: startLabels },
    ]);
    return session;
  });
}
