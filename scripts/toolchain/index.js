// Finds or installs the compilers. A toolchain is the environment in which to run them.
import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import which from 'which';
import { TaskError, withPath } from '../shell.js';
import { condaEnvironment, findConda } from './conda.js';
import { installEmsdk } from './emsdk.js';

const emscriptenVersion = '4.0.9';
const commonPackages = ['eigen=5.0.1', 'xsimd=14.2', 'cmake', 'ninja'];

/** @returns {Promise<NodeJS.ProcessEnv>} */
export async function wasmToolchain() {
  if (hasRecentEmscripten()) return requirePrograms(['cmake']);
  if (!findConda()) {
    requirePrograms(['cmake', 'git', 'python3']);
    return withPath(await installEmsdk(emscriptenVersion));
  }
  if (process.platform === 'linux' && process.arch === 'arm64') {
    // conda-forge has no Emscripten for this platform, but it has all the rest.
    requirePrograms(['git', 'python3'], ', with which emsdk installs Emscripten');
    const rest = await condaEnvironment('wasm', commonPackages);
    return activate(rest, await installEmsdk(emscriptenVersion));
  }
  const prefix = await condaEnvironment('wasm', [`emscripten=${emscriptenVersion}`, ...commonPackages]);
  // conda-forge pins this Emscripten to Binaryen 117, with which it cannot link an optimised build.
  const binaryen = await condaEnvironment('binaryen', ['binaryen=121']);
  return { ...activate(prefix), EM_BINARYEN_ROOT: binaryen };
}

/** @returns {Promise<NodeJS.ProcessEnv>} */
export async function nativeToolchain() {
  if (!findConda()) return requirePrograms(['cmake', process.env.CXX ?? 'c++']);
  const packages = ['clangxx=21', 'compiler-rt=21', 'clang-tools=21', 'gtest', ...commonPackages];
  return { ...activate(await condaEnvironment('native', packages)), CXX: 'clang++' };
}

function hasRecentEmscripten() {
  const { stdout } = spawnSync('emcc', ['-dumpversion'], { encoding: 'utf8' });
  return Number.parseInt(stdout) >= 4;
}

/**
 * @param {string} prefix
 * @param {string[]} folders Of further programs.
 */
function activate(prefix, ...folders) {
  return { ...withPath(...folders, join(prefix, 'bin')), CMAKE_PREFIX_PATH: prefix };
}

/**
 * @param {string[]} programs
 * @param {string} advice How the message ends.
 */
function requirePrograms(
  programs,
  advice = '; or install micromamba, with which the build gets its tools itself',
) {
  const missing = programs.filter((program) => !which.sync(program, { nothrow: true }));
  if (missing.length > 0) throw new TaskError(`Install ${missing.join(' and ')}${advice}.`);
  return process.env;
}
