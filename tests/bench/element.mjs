// The element's speed in Chromium, on the built embed.js. Run it alone with `node tests/bench/element.mjs`.
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { chromium } from 'playwright-core';
import { root } from '../../scripts/shell.js';
import { chromiumPath } from '../../scripts/toolchain/chromium.js';

const seconds = 4;

/** Runs in the page: loads one element, plays it, and counts what is drawn. */
async function play({ attributes, seconds }) {
  // The browser reports only tasks over 50 ms.
  const longTasks = [];
  new PerformanceObserver((list) =>
    longTasks.push(...list.getEntries().map((task) => task.duration)),
  ).observe({ type: 'longtask' });
  const element = Object.assign(document.createElement('mixwell-demo'), { state: attributes });
  document.body.append(element);
  await element.ready;
  await element.step();

  let frames = 0;
  let steps = 0;
  element.addEventListener('step', () => steps++);
  element.play();
  const began = performance.now();
  for (; performance.now() - began < 1000 * seconds; frames++) await new Promise(requestAnimationFrame);
  const elapsed = (performance.now() - began) / 1000;
  return { framesPerSecond: frames / elapsed, iterationsPerSecond: steps / elapsed, longTasks };
}

/** Frames a second at 10,000 points, iterations shown a second at a million, and any main-thread task over 50 ms. */
export async function measureElement() {
  const browser = await chromium.launch({ executablePath: await chromiumPath(), args: ['--disable-gpu'] });
  const measure = async (attributes) => {
    const page = await browser.newPage({ viewport: { width: 1100, height: 800 } });
    await page.addScriptTag({ path: join(root, 'dist/embed.js') });
    const endless = { dataset: 'overlapping', k: '5', tolerance: '0', ...attributes };
    const result = await page.evaluate(play, { attributes: endless, seconds });
    await page.close();
    return result;
  };
  try {
    const small = await measure({ sample: '10000' });
    const large = await measure({ sample: '1000000', speed: '20' });
    return {
      framesPerSecond: small.framesPerSecond,
      iterationsPerSecond: large.iterationsPerSecond,
      longTasks: [...small.longTasks, ...large.longTasks],
    };
  } finally {
    await browser.close();
  }
}

if (import.meta.url === pathToFileURL(process.argv[1]).href) console.log(await measureElement());
