// The folder outside the checkout where tools are kept, so that every clone shares them.
import { createHash } from 'node:crypto';
import { existsSync } from 'node:fs';
import { mkdir, rm, writeFile } from 'node:fs/promises';
import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import { lock } from 'proper-lockfile';

export function cacheFolder() {
  const { MIXWELL_CACHE, XDG_CACHE_HOME } = process.env;
  return resolve(MIXWELL_CACHE || join(XDG_CACHE_HOME || join(homedir(), '.cache'), 'mixwell'));
}

/**
 * Gives a folder in the cache, which `install` fills the first time. Other processes wait for an
 * install that is under way, and one that was cut off is begun again.
 * @param {string} name
 * @param {string[]} versions What is installed. Other versions get another folder.
 * @param {(folder: string) => Promise<void>} install
 */
export async function cached(name, versions, install) {
  const digest = createHash('sha256').update(versions.join(' ')).digest('hex').slice(0, 8);
  const folder = join(cacheFolder(), `${name}-${digest}`);
  const complete = join(folder, '.complete');
  if (existsSync(complete)) return folder;

  console.log(`Installing ${versions.join(', ')} in ${folder}`);
  await mkdir(cacheFolder(), { recursive: true });
  const release = await lock(cacheFolder(), {
    lockfilePath: join(cacheFolder(), '.lock'),
    stale: 60_000,
    retries: { forever: true, maxTimeout: 1000 },
  });
  try {
    if (!existsSync(complete)) {
      await rm(folder, { recursive: true, force: true });
      await install(folder);
      await writeFile(complete, '');
    }
  } finally {
    await release();
  }
  return folder;
}
