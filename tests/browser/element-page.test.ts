// The element among the layouts, themes and slips of the page around it.
import type { Page } from 'playwright-core';
import { expect, test } from 'vitest';
import { demo, embedding, read, settled } from './element-support.js';

const { open, visit, pages, address } = embedding();
const figure = demo('dataset="faithful"');
const prose = `<p>${'Some words of the post. '.repeat(40)}</p>`;

const widths = (page: Page) =>
  page.locator('mixwell-demo').evaluateAll((all) => all.map((element) => element.clientWidth));

test.each([375, 900])('in a parent that fits its content, it is usable at %i pixels', async (width) => {
  const wrappers = [
    `<div style="display: flex">${figure}</div>`,
    `<div style="display: flex; justify-content: center"><figure style="margin: 0">${figure}</figure></div>`,
    `<div style="display: flex; flex-direction: column; align-items: center">${figure}</div>`,
    `<div style="display: grid; place-items: center">${figure}</div>`,
    `<figure style="display: table; margin: auto">${figure}</figure>`,
    `<figure style="width: fit-content; margin: auto">${figure}</figure>`,
    `<div style="display: inline-block">${figure}</div>`,
  ];
  const { page } = await open(wrappers.join(''), { viewport: { width, height: 900 } });
  // The page has a margin of 8 pixels on each side.
  expect(await widths(page)).toEqual(wrappers.map(() => Math.min(720, width - 16)));
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(width);
});

test('it shares a row with text, or with other figures', async () => {
  const { page } = await open(
    `<div style="display: flex">${figure}${prose}</div>
     <div style="display: flex; gap: 20px">${figure.repeat(3)}</div>
     <div style="display: grid; grid-template-columns: repeat(3, 1fr); gap: 20px">${figure.repeat(3)}</div>`,
  );
  const [besideText, ...thirds] = await widths(page);
  expect(besideText).toBeGreaterThanOrEqual(280);
  expect(thirds).toEqual(Array(6).fill((784 - 40) / 3));
});

test.each([
  ['its background fades', 'transition: background-color 0.5s', 'color: #eee'],
  ['both its colours fade', 'transition: all 0.5s', 'color: #eee'],
  ['only its background changes', '', ''],
])('it follows the theme of a page when %s', async (_, transition, text) => {
  const { page } = await open(
    `<style>body { background: #fff; color: #111; ${transition} } .dark body { background: #111; ${text} }</style>${figure}`,
  );
  const look = () =>
    page.locator('.figure').evaluate((figure) => {
      const { colorScheme, backgroundColor } = getComputedStyle(figure);
      return [colorScheme, backgroundColor];
    });
  for (const theme of [
    ['dark', 'rgb(17, 17, 17)'],
    ['light', 'rgb(255, 255, 255)'],
  ]) {
    await page.evaluate(() => document.documentElement.classList.toggle('dark'));
    await expect.poll(look).toEqual(theme);
  }
});

test('a src that is slow to come is said to be loading', async () => {
  const { page } = await open(figure);
  const request = new Promise<{ fulfill(response: object): Promise<void> }>(
    (resolve) => void page.route('**/slow.csv', resolve),
  );
  await page.route('**/never.csv', () => {});
  await page.evaluate(() => {
    document.querySelector('mixwell-demo')!.state = { src: 'slow.csv', k: '1' };
    document.body.insertAdjacentHTML('afterbegin', '<mixwell-demo src="never.csv"></mixwell-demo>');
  });
  await page.getByText('Loading never.csv').waitFor();
  await page.getByText('Loading slow.csv').waitFor();
  await (await request).fulfill({ body: 'a\n0\n4\n' });
  await page.getByText('Loading slow.csv').waitFor({ state: 'detached' });
  expect((await read(page, 'snapshot', 1)).means).toEqual([[2]]);
});

test.each(['', 'defer'])(
  'a tag that closes itself leaves the post in sight, with a script that is %j',
  async (defer) => {
    const unclosed = '<mixwell-demo dataset="humps" views="status" controls="" />';
    pages['unclosed.html'] = `<!doctype html><script src="embed.js" ${defer}></script>
    <style>body { font: 20px serif }</style>
    <figure>${unclosed}<figcaption>A caption</figcaption></figure>
    <div><mixwell-demo dataset="humps" views="status"><p>For feeds</p> <p>For feeds too</p></mixwell-demo>
    </div>
    <article>${unclosed}<p>Between the figures</p>${unclosed}
      <p>The last words</p>
    </article>`;
    const { page, errors } = await visit(address('unclosed.html'));
    await expect.poll(() => page.getByRole('status').count()).toBe(4);
    await settled(page);
    for (const text of ['A caption', 'Between the figures', 'The last words'])
      expect(await page.getByText(text).isVisible(), text).toBe(true);
    expect(await page.getByText('The last words').evaluate((p) => getComputedStyle(p).font)).toBe(
      '20px serif',
    );
    expect(await page.getByText('For feeds too').isVisible()).toBe(false);
    expect(errors).toEqual([]);
  },
);

test.each(['', 'defer'])(
  'one node after a tag that closes itself stays in sight, and a stand-in does not, with a script that is %j',
  async (defer) => {
    const tag = '<mixwell-demo dataset="humps" views="status" controls=""';
    const picture = (kind: string) => `<img class="${kind}" alt="A picture" width="20" height="20">`;
    const posts = [
      `<article><p>Before</p>${tag} /><p class="post">A paragraph</p></article>`,
      `<div>${tag} /><ul class="post"><li>A list</li></ul></div>`,
      `<div>${tag} /><p>${picture('post')}</p></div>`,
      `<article><p>Before</p>\n${tag} />\n${picture('post')}\n</article>`,
      `<p>${tag} /><a class="post" href="#">A link</a></p>`,
    ];
    const standIns = [
      `<div>${tag}>${picture('stand-in')}</mixwell-demo></div>`,
      `<div>${tag}>\n${picture('stand-in')}\n</mixwell-demo></div>`,
      `<div><p>Before</p>${tag}><a href="#">${picture('stand-in')}</a></mixwell-demo></div>`,
      `<div>${tag}><p class="stand-in">For feeds</p></mixwell-demo>\n</div>`,
      `<div>${tag}><p class="stand-in">For feeds</p></mixwell-demo><p>After</p></div>`,
    ];
    pages['one-node.html'] = `<!doctype html><script src="embed.js" ${defer}></script><main></main>
      ${[...posts, ...standIns].join('\n')}${tag} /><p class="post">The end of the body</p>`;
    const { page, errors } = await visit(address('one-node.html'));
    await page.evaluate(() => {
      const made = document.createElement('mixwell-demo');
      made.state = { dataset: 'humps', views: 'status' };
      made.innerHTML = '<p class="stand-in">From a script</p>';
      document.querySelector('main')!.append(made);
      // As a cookie banner is.
      document.body.append(document.createElement('aside'));
    });
    const figures = await page.locator('mixwell-demo').all();
    for (const figure of figures) {
      await figure.scrollIntoViewIfNeeded();
      await figure.getByRole('status').waitFor();
    }
    expect(await page.locator('.post:visible').count()).toBe(posts.length + 1);
    expect(await page.locator('.stand-in').count()).toBe(standIns.length + 1);
    expect(await page.locator('.stand-in:visible').count()).toBe(0);
    expect(errors).toEqual([]);
  },
);
