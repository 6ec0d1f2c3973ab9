// Online EM on a stream: an ordinary fit to its first rows, and then one step for each batch.
import { MixwellError } from '../engine/errors.js';
import { chooseFeatures, matchFeatures, type Features } from './data/features.js';
import { checkPerRow, readPerRow } from './data/transfer.js';
import { openFitting } from './fitting.js';
import { mixtureOf, type Saved } from './mixture.js';
import { placementOf, refuseOption } from './options.js';
import type { Mixture } from './types/mixture.js';
import type { StreamChunk, StreamOptions } from './types/options.js';
import { isRecord } from './values.js';

const batchRows = 4096;
/** The first rows are held, to choose the model and its start: this many, unless that is too many values. */
const headRows = 65_536;
const headValues = 1 << 20;
const batchesBetweenReports = 64;

type Chunks = Iterable<StreamChunk> | AsyncIterable<StreamChunk>;

/** Rows in the order read. `first` is the place of the first in the stream. */
class Batch {
  length = 0;
  readonly values: Float64Array<ArrayBuffer>;
  rowWeights?: Float64Array;

  constructor(
    readonly names: readonly string[],
    readonly first: number,
    readonly capacity: number,
  ) {
    this.values = new Float64Array(capacity * names.length);
  }

  /** Takes as many rows as there is room for, from `from` on, and says how many. */
  fill(features: Features, rowWeights: unknown, from: number): number {
    const count = Math.min(this.capacity - this.length, features.length - from);
    this.values.set(features.read(from, count), this.length * this.names.length);
    if (rowWeights !== undefined) {
      this.rowWeights ??= new Float64Array(this.capacity).fill(1);
      this.rowWeights.set(readPerRow({ option: 'rowWeights', cells: rowWeights }, from, count), this.length);
    }
    this.length += count;
    return count;
  }

  readonly read = (first: number, count: number): Float64Array<ArrayBuffer> =>
    this.values.slice(first * this.names.length, (first + count) * this.names.length);

  get weights(): Float64Array | undefined {
    return this.rowWeights?.slice(0, this.length);
  }
}

/** Cuts the stream afresh, so that the model does not depend on the size of its chunks. */
async function* batchesOf(chunks: Chunks, { columns, signal }: StreamOptions): AsyncGenerator<Batch> {
  let batch: Batch | undefined;
  for await (const chunk of chunks) {
    signal?.throwIfAborted();
    const { data, rowWeights } =
      isRecord(chunk) && 'data' in chunk ? chunk : { data: chunk, rowWeights: undefined };
    if (Array.isArray(data) && data.length === 0) continue;
    const features = batch
      ? await matchFeatures(data, batch.names, columns !== undefined)
      : await chooseFeatures(data, columns);
    if (rowWeights !== undefined) checkPerRow({ option: 'rowWeights', cells: rowWeights }, features.length);
    const { names } = features;
    batch ??= new Batch(names, 0, Math.min(headRows, Math.ceil(headValues / names.length)));
    for (let from = 0; from < features.length;) {
      from += batch.fill(features, rowWeights, from);
      if (batch.length < batch.capacity) continue;
      yield batch;
      batch = new Batch(batch.names, batch.first + batch.length, batchRows);
    }
  }
  if (batch?.length) yield batch;
}

function check(chunks: unknown, options: StreamOptions): void {
  placementOf(options).signal?.throwIfAborted();
  if (typeof chunks !== 'object' || !chunks || !(Symbol.iterator in chunks || Symbol.asyncIterator in chunks))
    refuseOption('chunks', 'an iterable, or an async iterable, of data', chunks);
  const { algorithm = 'online', rowWeights, labels, init } = options as Record<string, unknown>;
  if (algorithm !== 'online')
    throw new MixwellError('incompatible-options', "A stream is read once, so its `algorithm` is 'online'.");
  if (rowWeights ?? labels ?? (isRecord(init) ? init.labels : undefined)) {
    throw new MixwellError(
      'incompatible-options',
      'A stream takes no `labels`, and its `rowWeights` come with each chunk: { data, rowWeights }.',
    );
  }
}

async function learn(batches: AsyncGenerator<Batch>, options: StreamOptions): Promise<Mixture> {
  const { done, value: head } = await batches.next();
  if (done) throw new MixwellError('invalid-data', 'The stream has no rows.');
  const { onProgress, ...rest } = options;
  const opening = await openFitting(head, { ...rest, algorithm: undefined, rowWeights: head.weights });
  return opening.use(async (session) => {
    const fitted = await session.call<Saved>('fitHead');
    let count = 0;
    let previous: Promise<unknown> = Promise.resolve();
    for await (const { first, length, read, weights } of batches) {
      // The next batch is read while this one is learnt.
      await previous;
      if (onProgress && count % batchesBetweenReports === 0)
        onProgress({ fraction: 0, best: mixtureOf(await session.call<Saved>('learnt')) });
      previous = session.call('learn', { first, values: read(0, length), rowWeights: weights });
      count++;
    }
    await previous;
    const model = mixtureOf(count === 0 ? fitted : await session.call<Saved>('learnt'));
    onProgress?.({ fraction: 1, best: model });
    return model;
  });
}

/** Fits a mixture to chunks of data that are read once, in constant memory. They should be in no particular order. */
export async function fitStream(chunks: Chunks, options: StreamOptions = {}): Promise<Mixture> {
  check(chunks, options);
  const batches = batchesOf(chunks, options);
  const { signal } = options;
  let abort = (): void => undefined;
  try {
    // A source that has stalled must not hold up an abort.
    return await new Promise((resolve, reject) => {
      abort = () => reject(signal?.reason);
      signal?.addEventListener('abort', abort);
      learn(batches, options).then(resolve, reject);
    });
  } finally {
    signal?.removeEventListener('abort', abort);
    batches.return(undefined).catch(() => undefined);
  }
}
