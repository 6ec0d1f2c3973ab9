// The element's speed in Chromium, on the built embed.js.
import { join } from 'node:path';
import { root } from '../../scripts/shell.js';
import { takeLongTasks, watchedPage } from './support/app.mjs';
import { withChromium } from './support/browser.mjs';
import { atLeast, atMost, figures } from './support/report.mjs';

const script = join(root, 'dist/embed.js');
const seconds = 4;

/** Runs in the page: loads one element, plays it, and counts what is drawn. */
async function play({ attributes, seconds }) {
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
  return { framesPerSecond: frames / elapsed, iterationsPerSecond: steps / elapsed };
}

async function measure(browser, attributes) {
  const page = await watchedPage(browser, { width: 1100, height: 800 });
  await page.addScriptTag({ path: script });
  const endless = { dataset: 'overlapping', k: '5', tolerance: '0', ...attributes };
  const result = await page.evaluate(play, { attributes: endless, seconds });
  const longTasks = await takeLongTasks(page);
  await page.close();
  return { ...result, longTasks };
}

export async function element({ scale }) {
  const [small, large] = await withChromium(async (browser) => [
    await measure(browser, { sample: String(scale({ n: 10_000 }).n) }),
    await measure(browser, { sample: String(scale({ n: 1_000_000 }).n), speed: '20' }),
  ]);
  return figures({
    'Frames a second, at 10,000 points': atLeast(60, Math.round(small.framesPerSecond)),
    'Iterations shown a second, at a million': atLeast(10, large.iterationsPerSecond),
    'Main-thread tasks over 50 ms': atMost(0, small.longTasks.length + large.longTasks.length),
  });
}
