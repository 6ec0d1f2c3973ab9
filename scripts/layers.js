// Which folder may import which. ESLint holds the TypeScript to this, and `includeFaults` the C++.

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

/**
 * @param {string} file Under cpp/, relative to the checkout.
 * @param {string} source
 */
export function includeFaults(file, source) {
  const layer = file.split('/')[1];
  const allowed = [layer, ...(cppLayers[layer] ?? [])];
  return [...source.matchAll(/^#include (?:"|<(?=emscripten))([^/.]*).*/gm)]
    .filter(([, folder]) => !allowed.includes(folder))
    .map(([line]) => `${file} has ${line}, but may include only from: ${allowed.join(', ')}.`);
}
