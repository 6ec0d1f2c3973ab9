// A fit of any kind of model: opened, and taken to its end.
import { Session } from '../../engine/session.js';
import type { Layout } from '../data/transfer.js';
import { forCore, placementOf, timingOf } from '../options.js';
import type { RunOptions } from '../types/options.js';
import { modelOf, type Kind } from './kind.js';
import type { Saved } from './saved.js';
import type { Supply } from './supply.js';

export interface Problem<Model> {
  readonly kind: Kind<Model>;
  /** The caller's options. */
  readonly options: RunOptions<Model>;
  /** Reads the caller's input. It also gives the `options` for the core, if they are not the caller's own. */
  supply(): Promise<Supply & { readonly options?: object }>;
}

/** Opens the core's fitting service, and sends it the input. The caller closes the session. */
export async function openFit<Model>(problem: Problem<Model>, stepped = false): Promise<Session> {
  const { kind, options } = problem;
  const placement = placementOf(options);
  const timing = timingOf(options);
  placement.signal?.throwIfAborted();
  const supply = await problem.supply();
  const session = new Session<Layout & { workers: number }>(kind.pool, placement, 'fitting', {
    ...supply.input,
    ...timing,
    kind: kind.name,
    options: forCore({ ...(supply.options ?? options), timeLimit: undefined }),
    stepped,
    observed: options.onProgress !== undefined,
    workers: Math.max(1, placement.workers),
    workersGiven: typeof options.workers === 'number',
  });
  return session.setUp(async () => {
    const layout = await session.opened;
    session.workers = layout.workers;
    await supply.send?.(session, layout);
    return session;
  });
}

/** Makes the whole fit. */
export async function fitToEnd<Model>(problem: Problem<Model>): Promise<Model> {
  const session = await openFit(problem);
  const { kind } = problem;
  const report = problem.options.onProgress;
  const onProgress = ({ fraction, best }: { fraction: number; best: Saved }): void =>
    report?.({ fraction, best: modelOf(kind, best) });
  const model = modelOf(kind, await session.use(() => session.call<Saved>('fit', undefined, { onProgress })));
  report?.({ fraction: 1, best: model });
  return model;
}
