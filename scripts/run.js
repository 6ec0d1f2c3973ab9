// What every npm script runs: `node scripts/run.js <task> [parameters]`. It first installs the
// project's packages if they are missing or stale, so that no task needs an `npm install` before it.
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { root, run, TaskError } from './shell.js';

/**
 * @param {string} file
 * @returns {Record<string, { version: string, optional?: boolean }>}
 */
function lockedPackages(file) {
  const path = join(root, file);
  return existsSync(path) ? JSON.parse(readFileSync(path, 'utf8')).packages : {};
}

function packagesAreCurrent() {
  const installed = lockedPackages('node_modules/.package-lock.json');
  return Object.entries(lockedPackages('package-lock.json')).every(
    ([path, { version, optional }]) => path === '' || optional || installed[path]?.version === version,
  );
}

function checkPlatform() {
  if (process.platform === 'win32') throw new TaskError('On Windows, build Mixwell inside WSL.');
  const [major, minor] = process.versions.node.split('.').map(Number);
  if (major < 20 || (major === 20 && minor < 19)) {
    throw new TaskError(`Install Node 20.19 or later to build Mixwell. This is ${process.version}.`);
  }
}

try {
  checkPlatform();
  if (!packagesAreCurrent()) await run('npm', ['ci', '--ignore-scripts', '--include=dev']);
  const { tasks } = await import('./tasks/index.js');
  const [task, ...parameters] = process.argv.slice(2);
  await tasks[task](parameters);
} catch (error) {
  if (!(error instanceof TaskError)) throw error;
  console.error(`\n${error.message}`);
  process.exitCode = 1;
}
