import { join } from 'node:path';
import { chromium } from 'playwright-core';
import { root } from '../../../scripts/shell.js';
import { chromiumPath } from '../../../scripts/toolchain/chromium.js';

export async function withChromium(work) {
  const browser = await chromium.launch({ executablePath: await chromiumPath(), args: ['--disable-gpu'] });
  try {
    return await work(browser);
  } finally {
    await browser.close();
  }
}

/**
 * Gives `work` a new page, whose requests are answered from the checkout. Its one input holds `file`.
 */
export async function withPage(browser, file, work) {
  const page = await browser.newPage();
  try {
    await page.route('http://localhost/**', (route) => {
      const { pathname } = new URL(route.request().url());
      const home = { contentType: 'text/html', body: '<input type="file">' };
      return route.fulfill(pathname === '/' ? home : { path: join(root, pathname) });
    });
    await page.goto('http://localhost/');
    await page.locator('input').setInputFiles(file);
    // A new page sets the browser to work for a while, on the same core.
    await page.waitForTimeout(4000);
    return await work(page);
  } finally {
    await page.close();
  }
}
