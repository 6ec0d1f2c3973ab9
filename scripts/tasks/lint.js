import { execFileSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import { includeFaults } from '../layers.js';
import { root, run, runPackage, TaskError } from '../shell.js';
import { nativeToolchain } from '../toolchain/index.js';
import { configureNative, nativeFolder } from './compile.js';

function cppFiles() {
  const listing = ['ls-files', '--cached', '--others', '--exclude-standard', '*.cpp', '*.hpp'];
  return execFileSync('git', listing, { cwd: root, encoding: 'utf8' })
    .split('\n')
    .filter((file) => file && existsSync(join(root, file)));
}

/** @param {string[]} options */
async function clangFormat(options) {
  await run('clang-format', [...options, ...cppFiles()], { env: await nativeToolchain() });
}

/** @param {string[]} patterns Which units to check, such as `algebra`, if not all. */
async function clangTidy(patterns) {
  const env = await configureNative();
  await run('cmake', [nativeFolder, '--log-level=WARNING'], { env }); // Lists any new files.
  const options = ['-quiet', '-p', nativeFolder, '-j', String(availableParallelism())];
  await run('run-clang-tidy', [...options, ...patterns], { env });
}

/** @type {Record<string, (parameters: string[]) => Promise<void>>} */
const checks = {
  async web() {
    await runPackage('prettier', ['--check', '--cache', '--log-level', 'warn', '.']);
    await runPackage('tsc', []);
    await runPackage('tsc', ['--project', 'scripts']);
    await runPackage('eslint', ['--max-warnings', '0']);
  },
  async cpp() {
    await clangFormat(['--dry-run', '--Werror']);
    const faults = cppFiles()
      .filter((file) => file.startsWith('cpp/'))
      .flatMap((file) => includeFaults(file, readFileSync(join(root, file), 'utf8')));
    if (faults.length > 0) throw new TaskError(faults.join('\n'));
  },
  tidy: clangTidy,
};

/** @param {string[]} parameters The name of one check and its parameters, or nothing for all checks. */
export async function lint([name, ...parameters]) {
  if (name && !(name in checks)) throw new TaskError(`The checks are ${Object.keys(checks).join(', ')}.`);
  for (const check of name ? [checks[name]] : Object.values(checks)) await check(parameters);
}

export async function format() {
  await runPackage('prettier', ['--write', '--cache', '--log-level', 'warn', '.']);
  await clangFormat(['-i']);
}
