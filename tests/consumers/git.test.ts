import { rm } from 'node:fs/promises';
import { pathToFileURL } from 'node:url';
import { expect, onTestFinished, test } from 'vitest';
import { root } from '../../scripts/shell.js';
import { createProject, jobResult, run } from './install.js';

// It compiles the last commit from nothing, which takes minutes, so it runs only where CI is set.
test.runIf(process.env.CI)('an install by git URL builds itself', { timeout: 30 * 60_000 }, async () => {
  const project = await createProject();
  onTestFinished(() => rm(project, { recursive: true }));
  await run(project, 'npm', 'install', `git+${pathToFileURL(root).href.replace(/\/$/, '')}`);
  expect(JSON.parse((await run(project, process.execPath, 'node.js')).stdout)).toEqual(jobResult);
});
