// From the TypeScript source and build/wasm to dist/ and build/site/.
import { existsSync } from 'node:fs';
import { copyFile } from 'node:fs/promises';
import { join } from 'node:path';
import { root, runPackage } from '../shell.js';

/** @param {string} mode One of vite.config.ts's. */
function vite(mode) {
  return runPackage('vite', ['build', '--mode', mode, '--logLevel', 'warn']);
}

/** All that the npm package holds. */
export async function bundlePackage() {
  await vite('package');
  await runPackage('tsc', ['--project', 'scripts/tsconfig.types.json']);
  if (existsSync(join(root, 'web/element/embed.ts'))) await vite('embed');
  if (!existsSync(join(root, 'web/app/index.html'))) return;
  await vite('single');
  await copyFile(join(root, 'build/single/index.html'), join(root, 'dist/mixwell.html'));
}

export async function bundle() {
  await bundlePackage();
  if (existsSync(join(root, 'web/app/index.html'))) await vite('site');
}
