// Running other programs. This file uses only Node's own modules, since it runs before any package is installed.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { delimiter, join } from 'node:path';
import { fileURLToPath } from 'node:url';

export const root = fileURLToPath(new URL('..', import.meta.url));

/** A failure that its message explains in full, so that no stack is shown. */
export class TaskError extends Error {}

/**
 * Runs a program to its end, with its output shown.
 * @param {string} program
 * @param {string[]} parameters
 * @param {import('node:child_process').SpawnOptions} [options]
 */
export async function run(program, parameters, options) {
  const child = spawn(program, parameters, { cwd: root, stdio: 'inherit', ...options });
  const [code, signal] = await once(child, 'close').catch((/** @type {Error} */ error) => {
    throw new TaskError(`Could not start ${program} (${error.message}). Install it, and try again.`);
  });
  if (code !== 0) throw new TaskError(`${program} ${parameters.join(' ')} failed (${signal ?? code}).`);
}

/**
 * Runs a command of one of the project's npm packages.
 * @param {string} command
 * @param {string[]} parameters
 * @param {import('node:child_process').SpawnOptions} [options]
 */
export function runPackage(command, parameters, options) {
  return run(join(root, 'node_modules', '.bin', command), parameters, options);
}

/**
 * This process's environment, with some folders first on its PATH.
 * @param {string[]} folders
 * @returns {NodeJS.ProcessEnv}
 */
export function withPath(...folders) {
  return { ...process.env, PATH: [...folders, process.env.PATH].join(delimiter) };
}
