// Each case runs in a process of its own, with an empty cache and a PATH of stand-in programs.
import { execFile, execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { promisify } from 'node:util';
import { afterEach, beforeEach, expect, test } from 'vitest';
import which from 'which';
import { root } from '../../scripts/shell.js';

let home: string;
beforeEach(() => {
  home = mkdtempSync(join(tmpdir(), 'mixwell-toolchain-'));
  mkdirSync(join(home, 'bin'));
  writeFileSync(join(home, 'calls'), '');
  for (const program of ['git', 'mkdir']) symlinkSync(which.sync(program), join(home, 'bin', program));
});
afterEach(() => rmSync(home, { recursive: true }));

function standIn(path: string, script = '') {
  mkdirSync(dirname(join(home, path)), { recursive: true });
  writeFileSync(join(home, path), `#!/bin/sh\n${script}\n`, { mode: 0o755 });
}

const recordCall = 'echo "$*" >> "$HOME/calls"';
const calls = () => readFileSync(join(home, 'calls'), 'utf8').split('\n').filter(Boolean);

async function findToolchain(platform = 'linux', arch = 'x64') {
  const program = `import { wasmToolchain } from './scripts/toolchain/index.js';
    Object.defineProperties(process, { platform: { value: '${platform}' }, arch: { value: '${arch}' } });
    console.log(JSON.stringify(await wasmToolchain()));`;
  const env = {
    HOME: home,
    PATH: join(home, 'bin'),
    MIXWELL_CACHE: join(home, 'cache'),
    GIT_ALLOW_PROTOCOL: 'file',
    GIT_CONFIG_COUNT: '1',
    GIT_CONFIG_KEY_0: `url.file://${home}/emsdk.insteadOf`,
    GIT_CONFIG_VALUE_0: 'https://github.com/emscripten-core/emsdk.git',
  };
  const parameters = ['--input-type=module', '--eval', program];
  const { stdout } = await promisify(execFile)(process.execPath, parameters, { cwd: root, env });
  return JSON.parse(stdout.trim().split('\n').at(-1)!);
}

test('a recent emcc on PATH is used, and nothing is installed', async () => {
  standIn('bin/emcc', 'echo 4.0.15');
  standIn('bin/cmake');
  standIn('bin/micromamba', recordCall);
  expect((await findToolchain()).PATH).toBe(join(home, 'bin'));
  expect(calls()).toEqual([]);
});

test('beside an old emcc, conda installs from conda-forge alone, once for all who ask at once', async () => {
  standIn('bin/emcc', 'echo 3.1.6');
  standIn('bin/conda', `${recordCall}; mkdir "$5"`);
  for (const toolchain of await Promise.all([findToolchain(), findToolchain(), findToolchain()])) {
    expect(toolchain.PATH).toMatch(/^[^:]*\/cache\/wasm-\w+\/bin:/);
    expect(toolchain.EM_BINARYEN_ROOT).toMatch(/\/cache\/binaryen-\w+$/);
  }
  expect(calls()).toEqual([
    expect.stringContaining('--override-channels --channel conda-forge emscripten=4.0.9'),
    expect.stringContaining('--override-channels --channel conda-forge binaryen=121'),
  ]);
});

test('an install that failed half-way is begun again', async () => {
  standIn('bin/mamba', 'mkdir "$5"; exit 1');
  await expect(findToolchain()).rejects.toThrow(/mamba create .* failed/);
  standIn('bin/mamba', `${recordCall}; mkdir "$5"`);
  await findToolchain();
  expect(calls()).toHaveLength(2);
});

function standInEmsdk() {
  standIn('bin/python3');
  standIn('emsdk/emsdk', recordCall);
  const identity = ['-c', 'user.name=test', '-c', 'user.email=test@example.invalid'];
  for (const command of ['init -q', 'add .', 'commit -qm emsdk', 'tag 4.0.9']) {
    execFileSync('git', [...identity, ...command.split(' ')], { cwd: join(home, 'emsdk') });
  }
}

test('with neither emcc nor conda, a pinned emsdk is installed once', async () => {
  standIn('bin/cmake');
  standInEmsdk();
  await findToolchain();
  expect((await findToolchain()).PATH).toMatch(/^[^:]*\/cache\/emsdk-\w+\/upstream\/emscripten:/);
  expect(calls()).toEqual(['install 4.0.9', 'activate 4.0.9']);
});

test('on Linux for ARM, Emscripten comes from emsdk, and all the rest from conda', async () => {
  standIn('bin/conda', `${recordCall}; mkdir "$5"`);
  await expect(findToolchain('linux', 'arm64')).rejects.toThrow('Install python3, with which emsdk');
  standInEmsdk();
  const toolchain = await findToolchain('linux', 'arm64');
  expect(toolchain.PATH).toMatch(/^[^:]*\/upstream\/emscripten:[^:]*\/cache\/wasm-\w+\/bin:/);
  expect(toolchain.EM_BINARYEN_ROOT).toBeUndefined();
  expect(calls()).toEqual([
    expect.stringMatching(/conda-forge eigen\S* xsimd\S* cmake ninja$/),
    'install 4.0.9',
    'activate 4.0.9',
  ]);
});

test('a missing prerequisite is named', async () => {
  await expect(findToolchain()).rejects.toThrow('Install cmake and python3; or install micromamba');
});
