import { MixwellError, load } from '../../lib/index.js';
import type { Mixture } from '../../lib/types/mixture.js';

export interface OpenedModel {
  readonly fileName: string;
  readonly model: Mixture;
  /** The names that its clusters were given. */
  readonly names: readonly string[];
}

const LARGEST_BYTES = 256e6;

export function modelFile(model: Mixture, names: readonly string[]): Blob {
  const saved = { ...model.toJSON(), ...(names.some(Boolean) && { clusterNames: names }) };
  return new Blob([JSON.stringify(saved)], { type: 'application/json' });
}

export async function isModelFile(file: File): Promise<boolean> {
  return /^\s*\{\s*"formatVersion"/.test(await file.slice(0, 100).text());
}

export async function readModelFile(file: File): Promise<OpenedModel> {
  if (file.size > LARGEST_BYTES) {
    throw new MixwellError(
      'limit-exceeded',
      `${file.name} is too large to be a model. Choose a file made by Save model.`,
    );
  }
  const text = await file.text();
  const model = await load(text);
  const { clusterNames } = JSON.parse(text) as { clusterNames?: unknown };
  const names = Array.isArray(clusterNames) ? clusterNames.slice(0, model.k).map(String) : [];
  return { fileName: file.name, model, names };
}
