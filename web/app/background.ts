import { type Remote, wrap } from 'comlink';
import { MixwellError } from '../lib/index.js';

/** A worker that does a page's long task. */
export interface Background<Exposed> {
  readonly remote: Remote<Exposed>;
  /** Rejects on an abort, or when the worker fails. A call that is not raced with it would then wait for ever. */
  readonly stopped: Promise<never>;
  readonly close: () => void;
}

const addresses = new Map<string, string>();

/** Starts a worker from its script's text. `failure` is what the user is told if the browser stops it. */
export function startBackground<Exposed>(
  source: string,
  failure: string,
  signal: AbortSignal,
): Background<Exposed> {
  const address =
    addresses.get(source) ?? URL.createObjectURL(new Blob([source], { type: 'text/javascript' }));
  addresses.set(source, address);
  const worker = new Worker(address);
  const stopped = new Promise<never>((_, reject) => {
    signal.addEventListener('abort', () => reject(signal.reason as Error));
    worker.addEventListener('error', () => reject(new MixwellError('worker-failed', failure)));
  });
  return { remote: wrap<Exposed>(worker), stopped, close: () => worker.terminate() };
}
