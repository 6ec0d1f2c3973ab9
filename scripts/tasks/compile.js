// The two CMake builds. Both are incremental.
import { existsSync } from 'node:fs';
import { readFile, rm, writeFile } from 'node:fs/promises';
import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import which from 'which';
import { root, run } from '../shell.js';
import { nativeToolchain, wasmToolchain } from '../toolchain/index.js';

export const nativeFolder = join(root, 'build', 'cmake', 'native');
const wasmFolder = join(root, 'build', 'cmake', 'wasm');

/** @param {string[]} [targets] All of them, unless some are named. */
export async function compileWasm(targets = []) {
  const env = await wasmToolchain();
  await configure(wasmFolder, 'emcc', env);
  await build(wasmFolder, targets, env);
}

/** Prepares the native build, and gives its toolchain. */
export async function configureNative() {
  const env = await nativeToolchain();
  await configure(nativeFolder, env.CXX ?? 'c++', env);
  return env;
}

/** @param {string[]} [parameters] GoogleTest's own. */
export async function testNative(parameters = []) {
  await build(nativeFolder, [], await configureNative());
  await run(join(nativeFolder, 'mixwell-tests'), ['--gtest_brief', ...parameters]);
}

/**
 * Runs CMake on a new folder, or afresh on one that was made for other tools.
 * @param {string} folder
 * @param {string} compiler
 * @param {NodeJS.ProcessEnv} env
 */
async function configure(folder, compiler, env) {
  const find = (/** @type {string} */ program) => which.sync(program, { path: env.PATH, nothrow: true });
  const command = [
    ...(compiler === 'emcc' ? ['emcmake'] : []),
    ...['cmake', '-S', root, '-B', folder, '--log-level=WARNING'],
    ...(find('ninja') ? ['-G', 'Ninja'] : []),
    ...(find('ccache') ? ['-DCMAKE_CXX_COMPILER_LAUNCHER=ccache'] : []),
  ];
  const record = join(folder, 'configured-with.txt');
  const tools = [find(compiler), ...command].join(' ');
  if (existsSync(record) && (await readFile(record, 'utf8')) === tools) return;
  await rm(folder, { recursive: true, force: true });
  await run(command[0], command.slice(1), { env });
  await writeFile(record, tools);
}

/**
 * @param {string} folder
 * @param {string[]} targets
 * @param {NodeJS.ProcessEnv} env
 */
function build(folder, targets, env) {
  const jobs = env.CMAKE_BUILD_PARALLEL_LEVEL ?? String(availableParallelism());
  const chosen = targets.flatMap((target) => ['--target', target]);
  // With the checkout's own path kept out of ccache's keys, one clone reuses what another compiled.
  const sharing = { CCACHE_BASEDIR: root, CCACHE_NOHASHDIR: '1' };
  return run('cmake', ['--build', folder, '--parallel', jobs, ...chosen], { env: { ...env, ...sharing } });
}
