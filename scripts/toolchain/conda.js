import which from 'which';
import { run, TaskError } from '../shell.js';
import { cached } from './cache.js';

/** The path of micromamba, mamba or conda, if there is one. */
export function findConda() {
  return ['micromamba', 'mamba', 'conda'].map((name) => which.sync(name, { nothrow: true })).find(Boolean);
}

/**
 * Gives the folder of an environment that holds these conda-forge packages, making it the first time.
 * @param {string} name
 * @param {string[]} packages
 */
export function condaEnvironment(name, packages) {
  return cached(name, packages, async (folder) => {
    const conda = findConda();
    if (!conda) throw new TaskError(`Install micromamba, mamba or conda, to get ${packages.join(', ')}.`);
    const channel = ['--override-channels', '--channel', 'conda-forge'];
    await run(conda, ['create', '--yes', '--quiet', '--prefix', folder, ...channel, ...packages]);
  });
}
