import { mkdtemp, readFile, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { gzipSync } from 'node:zlib';
import { expect, onTestFinished, test } from 'vitest';
import type { MixwellDemo } from '../../web/element/index.js';
import { demo, embedding, events, reachesMaximum, read, settled } from './element-support.js';
import { built, serve } from './support/index.js';

const { open, visit, pages, address } = embedding();
const figure = demo('dataset="faithful" k="2" autoplay speed="20"');
const post = (script: string) => `<!doctype html><script src="${script}"></script>${figure}`;

async function visitBlog(page: string, headers = {}) {
  const blog = await serve(built.dist, { pages: { 'post.html': page }, headers });
  onTestFinished(() => blog.close());
  return visit(`${blog.url}post.html`);
}

test('embed.js is at most 200 KB gzipped', async () => {
  expect(gzipSync(await readFile(built.embed)).length).toBeLessThanOrEqual(200_000);
});

test('from another origin, asking for nothing else', async () => {
  const { page, errors, requests } = await visitBlog(post(address('embed.js')));
  await reachesMaximum(page);
  expect(errors).toEqual([]);
  expect(requests).toEqual([page.url(), address('embed.js')]);
});

test('from file://, on a page that is not in UTF-8', async () => {
  const folder = await mkdtemp(join(tmpdir(), 'mixwell-'));
  onTestFinished(() => rm(folder, { recursive: true }));
  const file = join(folder, 'post.html');
  await writeFile(file, post(pathToFileURL(built.embed).href).replace('>', '><meta charset="shift_jis">'));
  const { page, errors } = await visit(pathToFileURL(file).href);
  await reachesMaximum(page);
  expect(errors).toEqual([]);
});

test('in a sandboxed frame', async () => {
  pages['frame.html'] = post('embed.js');
  const { page, errors } = await open(
    '<iframe sandbox="allow-scripts" src="frame.html" width="700" height="700"></iframe>',
  );
  await reachesMaximum(page.frameLocator('iframe'));
  expect(errors).toEqual([]);
});

const strict = "default-src 'none'; script-src 'self' 'wasm-unsafe-eval'";

test('under a strict content security policy, with its styles', async () => {
  const { page, errors } = await visitBlog(post('embed.js'), {
    'Content-Security-Policy': `${strict}; worker-src blob:`,
  });
  await reachesMaximum(page);
  expect((await page.getByRole('img').boundingBox())!.height).toBeGreaterThan(250);
  // A worker whose script was spoilt in packing would fail unseen, and the page would do its work.
  expect(page.workers()).not.toEqual([]);
  expect(errors).toEqual([]);
});

test('where workers are forbidden', async () => {
  const { page } = await visitBlog(post('embed.js'), {
    'Content-Security-Policy': `${strict}; worker-src 'none'`,
  });
  await reachesMaximum(page);
  expect(await events(page, 'error')).toEqual([]);
});

test('among hostile styles', async () => {
  const { page } = await open(figure);
  await reachesMaximum(page);
  const looks = () =>
    page.getByRole('status').evaluate((status) => {
      const { color, font, letterSpacing, textTransform } = getComputedStyle(status);
      return { color, font, letterSpacing, textTransform, height: status.parentElement!.clientHeight };
    });
  const before = await looks();
  await page.addStyleTag({
    content: `* { font: italic 40px/3 serif !important; color: darkred !important; letter-spacing: 9px; text-transform: uppercase }
              canvas, button, p, div { display: none !important }`,
  });
  await settled(page);
  expect(await looks()).toEqual(before);
});

test('included twice, and its children show only until it loads', async () => {
  const { page, errors } = await open(
    `<script src="embed.js"></script>${figure.replace('><', '><p>For feeds</p><')}\n`,
  );
  await reachesMaximum(page);
  expect(await page.getByText('For feeds').isVisible()).toBe(false);
  expect(errors).toEqual([]);
});

test('twenty elements share one engine', async () => {
  const small = demo('dataset="faithful" iteration="last" views="status" controls=""');
  const { page } = await open(small.repeat(20));
  await expect.poll(() => page.getByText(/Converged/).count()).toBe(20);
  expect(page.workers().length).toBeLessThanOrEqual(
    Math.min(16, await page.evaluate(() => navigator.hardwareConcurrency)),
  );
});

test('off screen or removed it costs nothing, and it resumes the same run', async () => {
  const endless = 'dataset="slow" sample="4000" tolerance="0"';
  const { page } = await open(
    `${demo(`${endless} autoplay speed="20"`)}<p style="height: 4000px"></p>${demo(endless)}`,
  );
  /** Whether ten frames pass with no drawing, no frame asked for and no word to a worker. */
  const quiet = () =>
    page.evaluate(async () => {
      let calls = 0;
      const frame = requestAnimationFrame.bind(window);
      const watched: [object, string][] = [
        [window, 'requestAnimationFrame'],
        [Worker.prototype, 'postMessage'],
        [CanvasRenderingContext2D.prototype, 'clearRect'],
      ];
      const originals = watched.map(([owner, name]) => owner[name]);
      watched.forEach(([owner, name], index) => {
        owner[name] = function (...values: unknown[]) {
          calls++;
          return originals[index].apply(this, values);
        };
      });
      for (let count = 0; count < 10; count++) await new Promise(frame);
      watched.forEach(([owner, name], index) => (owner[name] = originals[index]));
      return calls === 0;
    });
  const steps = async () => (await events(page, 'step')).length;
  await expect.poll(steps).toBeGreaterThan(2);
  expect(await quiet()).toBe(false);
  expect(
    await page
      .locator('mixwell-demo')
      .last()
      .evaluate((element: MixwellDemo) => element.snapshot),
  ).toBeUndefined();

  await page.evaluate(() => scrollTo(0, 2000));
  await expect.poll(quiet).toBe(true);
  const before = await steps();
  await page.evaluate(() => scrollTo(0, 0));
  await expect.poll(steps).toBeGreaterThan(before + 2);
  const history = await read(page, 'history');
  const unbroken = await page
    .locator('mixwell-demo')
    .last()
    .evaluate((element: MixwellDemo, limit) => element.complete(limit), history.at(-1).iteration);
  expect(unbroken).toEqual(history);

  await page
    .locator('mixwell-demo')
    .first()
    .evaluate((element) => element.remove());
  await expect.poll(quiet).toBe(true);
});

test('removed elements are collected, even in the middle of a run', async () => {
  const { page } = await open('');
  const removed = await page.evaluateHandle(async (tag) => {
    const main = document.querySelector('main')!;
    main.innerHTML = tag.repeat(10);
    const elements = [...main.querySelectorAll('mixwell-demo')];
    await Promise.all(elements.map((element) => element.ready));
    main.replaceChildren();
    return elements.map((element) => new WeakRef(element));
  }, demo('dataset="slow" autoplay loop'));
  await expect
    .poll(async () => {
      await page.requestGC();
      return removed.evaluate((references) => references.filter((reference) => reference.deref()).length);
    })
    .toBe(0);
});
