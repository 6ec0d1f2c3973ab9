import { execFile } from 'node:child_process';
import { cp, mkdtemp, readFile, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { root } from '../../scripts/shell.js';
import { faithful, maxima } from '../browser/support/faithful.js';

export const jobResult = {
  logLikelihoods: [maxima.twoGaussians, maxima.oneGaussian],
  refused: [true, true, true],
  instancesHere: 0,
};

/** Runs a program as a user's shell would: without the settings of the npm and Vitest that run these tests. */
export async function run(cwd: string, program: string, ...parameters: string[]) {
  const env = Object.fromEntries(
    Object.entries(process.env).filter(([name]) => !/^(npm_(?!config_)|NODE_ENV$|VITEST)/.test(name)),
  );
  return promisify(execFile)(program, parameters, { cwd, env, maxBuffer: Infinity }).catch((error) => {
    throw new Error(`${error.message}\n${error.stdout}`);
  });
}

/** The first block of code after a heading in bold, in the manual's page on embedding. */
export async function recipe(heading: string) {
  const manual = await readFile(join(root, 'docs/embedding.md'), 'utf8');
  return manual.split(`**${heading}**`)[1].split(/^```.*\n/m)[1];
}

/** A user's project outside the checkout, with nothing installed yet. */
export async function createProject() {
  const folder = await mkdtemp(join(tmpdir(), 'mixwell-consumer-'));
  await cp(join(root, 'tests/consumers/project'), folder, { recursive: true });
  await writeFile(join(folder, 'faithful.csv'), faithful);
  await writeFile(join(folder, 'package.json'), JSON.stringify({ private: true, type: 'module' }));
  return folder;
}
