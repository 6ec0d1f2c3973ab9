// The official Emscripten installer, for machines with neither Emscripten nor conda.
import { join } from 'node:path';
import { run } from '../shell.js';
import { cached } from './cache.js';

const repository = 'https://github.com/emscripten-core/emsdk.git';

/**
 * Gives the folder that holds emcc, installing it the first time.
 * @param {string} version
 */
export async function installEmsdk(version) {
  const sdk = await cached('emsdk', [`emsdk ${version}`], async (folder) => {
    await run('git', ['clone', '--quiet', '--depth', '1', '--branch', version, repository, folder]);
    await run(join(folder, 'emsdk'), ['install', version]);
    await run(join(folder, 'emsdk'), ['activate', version]);
  });
  return join(sdk, 'upstream', 'emscripten');
}
