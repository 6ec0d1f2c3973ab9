import { load } from '../../lib/index.js';
import type { Mixture } from '../../lib/types/mixture.js';
import type { GivenName } from './cluster-names.js';
import { openDataset } from './dataset.js';
import { Refusal } from './refusal.js';

export interface OpenedModel {
  readonly fileName: string;
  readonly model: Mixture;
  /** The names that its clusters were given. */
  readonly names: readonly GivenName[];
}

const LARGEST_BYTES = 256e6;

export function modelFile(model: Mixture, names: readonly string[]): Blob {
  const saved = { ...model.toJSON(), clusterNames: names.some(Boolean) ? names : undefined };
  return new Blob([JSON.stringify(saved)], { type: 'application/json' });
}

export async function isModelFile(file: File): Promise<boolean> {
  return /^\s*\{\s*"formatVersion"/.test(await file.slice(0, 100).text());
}

export async function readModelFile(file: File, signal: AbortSignal): Promise<OpenedModel> {
  const saved = file.size <= LARGEST_BYTES ? parse(await file.text()) : undefined;
  if (saved?.formatVersion === undefined)
    throw new Refusal(await mistakeIn(file, signal), { name: file.name });
  const model = await load(saved, { signal });
  if (model.toJSON().kinds) throw new Refusal('otherKinds', { name: file.name });
  const listed = Array.isArray(saved.clusterNames) ? saved.clusterNames.slice(0, model.k).map(String) : [];
  const names = listed.flatMap((name, cluster) => (name ? [{ name, model, cluster }] : []));
  return { fileName: file.name, model, names };
}

function parse(text: string): { formatVersion?: unknown; clusterNames?: unknown } | null | undefined {
  try {
    return JSON.parse(text) as object | null;
  } catch {
    return undefined;
  }
}

/** What to say of a file that was given as a model, and is none. */
async function mistakeIn(
  file: File,
  signal: AbortSignal,
): Promise<'damagedModel' | 'tableAsModel' | 'notModel'> {
  if (await isModelFile(file)) return 'damagedModel';
  const dataset = await openDataset({ file, options: {} }, signal).catch(() => undefined);
  dataset?.close();
  // Any text reads as a table of one column of words.
  return dataset && (dataset.profiles.length > 1 || dataset.numbers.columns.length > 0)
    ? 'tableAsModel'
    : 'notModel';
}
