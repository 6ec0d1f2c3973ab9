// The first load of each built thing, in a new profile, until a figure has taken its first step.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { sum } from 'd3-array';
import { root } from '../../scripts/shell.js';
import { takeLongTasks, watchedPage } from './support/app.mjs';
import { withChromium } from './support/browser.mjs';

const post = `<!doctype html><script src="/dist/embed.js"></script>
  <mixwell-demo dataset="faithful" k="2" autoplay></mixwell-demo>`;

const addresses = {
  'A post with `embed.js`': '/post.html',
  'The site': '/build/site/index.html',
  'The single file': '/dist/mixwell.html',
};

async function measure(browser, address) {
  const page = await watchedPage(browser);
  const sent = [];
  await page.route('http://localhost/**', (route) => {
    const { pathname } = new URL(route.request().url());
    if (pathname === '/post.html') return route.fulfill({ contentType: 'text/html', body: post });
    // What the site stores for offline use comes later, and is left out.
    if (/register\.js$|favicon/.test(pathname)) return route.abort();
    sent.push(join(root, pathname));
    return route.fulfill({ path: sent.at(-1) });
  });
  await page.addInitScript(() => {
    window.stepped = new Promise((resolve) => addEventListener('step', () => resolve(performance.now())));
  });
  await page.goto(`http://localhost${address}`);
  const milliseconds = await page.evaluate(() => window.stepped);
  const longTasks = await takeLongTasks(page);
  await page.close();
  return {
    'KB, gzipped': sum(sent, (file) => gzipSync(readFileSync(file)).length) / 1000,
    'First step, ms': milliseconds,
    'Tasks over 50 ms': longTasks.length,
  };
}

export function loading() {
  return withChromium(async (browser) => {
    const rows = [];
    for (const [What, address] of Object.entries(addresses))
      rows.push({ What, ...(await measure(browser, address)) });
    return rows;
  });
}
