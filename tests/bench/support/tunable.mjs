// A second build of the package, in which each of the search's numbers can be set from the environment.
import { copyFile, cp, mkdir, readFile, rm, symlink, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { root, run } from '../../../scripts/shell.js';

const tuningHeader = 'cpp/search/tuning.hpp';
const constant = /^inline constexpr (\w+) (\w+) =\s+([^;]+);/gm;
const sources = [
  'cpp',
  'web',
  'scripts',
  'CMakeLists.txt',
  'vite.config.ts',
  'package.json',
  'tsconfig.json',
  'LICENSE',
];

const declaration = `extern "C" [[clang::import_module("env"), clang::import_name("tuned")]]
double tuned(const char* name, double usual);\n`;
const definition = `#include <emscripten.h>
EM_JS(double, tuned, (const char* name, double usual),
      { return Number(process.env['MIXWELL_' + UTF8ToString(name)] ?? usual); });\n`;

/** The header's names, each with its value as it is written there. */
export async function tunedNumbers() {
  const header = await readFile(join(root, tuningHeader), 'utf8');
  return Object.fromEntries([...header.matchAll(constant)].map(([, , name, value]) => [name, value]));
}

/** Builds a copy of the checkout, and gives the path of its `index.js`. `MIXWELL_<name>` then sets a number. */
export async function buildTunable() {
  const copy = join(root, 'build/ablation');
  await mkdir(copy, { recursive: true });
  for (const path of [...sources, 'node_modules'])
    await rm(join(copy, path), { recursive: true, force: true });
  for (const path of sources) await cp(join(root, path), join(copy, path), { recursive: true });
  await symlink(join(root, 'node_modules'), join(copy, 'node_modules'));

  const header = await readFile(join(root, tuningHeader), 'utf8');
  const settable = header.replace(constant, 'inline const $1 $2 = static_cast<$1>(tuned("$2", $3));');
  await writeFile(join(copy, tuningHeader), settable.replace('#pragma once\n', `$&${declaration}`));
  await writeFile(join(copy, tuningHeader.replace(/\.hpp$/, '_hook.cpp')), definition);

  // Only the plain core is compiled. It stands in for the other binaries, which the bundler asks for.
  await run(process.execPath, [join(copy, 'scripts/run.js'), 'wasm', 'core'], { cwd: copy });
  const built = (file) => join(copy, 'build/wasm', file);
  for (const file of ['core-relaxed.wasm', 'models.wasm']) await copyFile(built('core.wasm'), built(file));
  await copyFile(built('core.mjs'), built('models.mjs'));
  await run('npx', ['vite', 'build', '--mode', 'package', '--logLevel', 'warn'], { cwd: copy });
  return join(copy, 'dist/index.js');
}
