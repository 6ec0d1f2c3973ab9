import { readFile } from 'node:fs/promises';
import axe from 'axe-core';
import type { BrowserContextOptions, Page } from 'playwright-core';
import { embedding } from './element-support.js';
import { built } from './support/index.js';

/** One browser and one server of the built site for a test file. `open` goes to a hash. */
export function site() {
  const { pages, visit, address } = embedding(built.site);
  // Caching the whole site for offline use would take longer than most of these tests.
  pages['register.js'] = '';
  const open = (hash = '', options: BrowserContextOptions = {}) =>
    visit(address('') + hash, { viewport: { width: 1100, height: 900 }, ...options });
  return { pages, visit, address, open };
}

export const press = (page: Page, name: string | RegExp) =>
  page.getByRole('button', { name, exact: true }).click();

/** Presses a button, and reads the file that it saves. */
export async function save(page: Page, name: string | RegExp): Promise<Buffer> {
  const [download] = await Promise.all([
    page.waitForEvent('download', { timeout: 90_000 }),
    press(page, name),
  ]);
  return readFile(await download.path());
}

/** What axe finds, and whether the page scrolls sideways. */
export async function faultsOf(page: Page): Promise<string[]> {
  await page.evaluate(axe.source);
  return page.evaluate(async () => {
    const { violations } = await (window as unknown as { axe: typeof axe }).axe.run();
    const { scrollWidth, clientWidth } = document.documentElement;
    return [
      ...violations.map(({ id, nodes }) => `${id}: ${nodes[0].html}`),
      ...(scrollWidth > clientWidth ? [`${scrollWidth} pixels wide`] : []),
    ];
  });
}
