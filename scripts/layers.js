// Which folder may import which. ESLint holds the TypeScript to this, and `checkIncludes` the C++.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { root, TaskError } from './shell.js';

/** @type {Record<string, string[]>} */
export const webLayers = {
  engine: [],
  lib: ['engine'],
  draw: ['lib/types'],
  element: ['lib', 'draw'],
  app: ['lib', 'draw', 'element'],
};

/** @type {Record<string, string[]>} */
const cppLayers = {
  numeric: [],
  em: ['numeric'],
  gaussian: ['numeric'],
  models: ['numeric', 'em', 'gaussian'],
  api: ['numeric', 'em', 'gaussian', 'models'],
  bindings: ['numeric', 'em', 'gaussian', 'models', 'api', 'emscripten'],
};

/** @param {string[]} files Relative to the checkout. */
export function checkIncludes(files) {
  const faults = files
    .filter((file) => file.startsWith('cpp/'))
    .flatMap((file) => {
      const layer = file.split('/')[1];
      const allowed = [layer, ...(cppLayers[layer] ?? [])];
      const includes = readFileSync(join(root, file), 'utf8').matchAll(
        /^#include (?:"|<(?=emscripten))([^/.]*)/gm,
      );
      return [...includes]
        .filter(([, folder]) => !allowed.includes(folder))
        .map(([, folder]) => `${file} includes "${folder}", but may include only ${allowed.join(', ')}.`);
    });
  if (faults.length > 0) throw new TaskError(faults.join('\n'));
}
