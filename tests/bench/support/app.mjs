// The built app in Chromium, driven as a user would.
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { root } from '../../../scripts/shell.js';
import { timed } from './timing.mjs';

export const singleFile = pathToFileURL(join(root, 'dist/mixwell.html')).href;

/** A new page, in which `longTasks` fills with durations. The browser reports only tasks over 50 ms. */
export async function watchedPage(browser, viewport = { width: 1280, height: 900 }) {
  const page = await browser.newPage({ viewport });
  page.setDefaultTimeout(0);
  await page.addInitScript(() => {
    window.longTasks = [];
    new PerformanceObserver((list) =>
      window.longTasks.push(...list.getEntries().map((task) => task.duration)),
    ).observe({ type: 'longtask' });
  });
  await page.goto('about:blank');
  // A new page sets the browser to work for a while, on the same cores.
  await page.waitForTimeout(1000);
  await takeLongTasks(page);
  return page;
}

/** The long tasks since the last call. */
export const takeLongTasks = (page) => page.evaluate(() => window.longTasks.splice(0));

/** From a press of a button until its download begins. The button is found first, since that holds the page. */
export async function timeDownload(page, name) {
  const button = await page.getByRole('button', { name }).elementHandle();
  await takeLongTasks(page);
  const { milliseconds } = await timed(() =>
    Promise.all([page.waitForEvent('download'), button.evaluate((target) => target.click())]),
  );
  return { milliseconds, longTasks: await takeLongTasks(page) };
}
