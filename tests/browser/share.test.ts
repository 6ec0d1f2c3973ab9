import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Page } from 'playwright-core';
import { expect, test } from 'vitest';
import type { Size } from '../../web/draw/surface.js';
import type { MixwellDemo } from '../../web/element/index.js';
import { centre, drag, place, read, settled } from './element-support.js';
import { press, save, site } from './site-support.js';
import { built } from './support/index.js';

const { open, visit, pages, address } = site();
const label = '"a" <b>&</script> 분';
const field = (page: Page, name: string) => page.getByLabel(name, { exact: true }).inputValue();

/** The site may use fused multiply-adds, and embed.js never does, so their last digits differ. */
const nearly = (value: unknown) =>
  JSON.parse(JSON.stringify(value), (_, part) => (typeof part === 'number' ? expect.closeTo(part, 8) : part));

/** Opens Share on a figure that has been painted, dragged and stepped. */
async function shareOwnWork() {
  const query = `dataset=faithful&means=2+60;+4+75&tolerance=1&x-label=${encodeURIComponent(label)}`;
  const opened = await open(`#/playground?${query}&v=1`, {
    permissions: ['clipboard-read', 'clipboard-write'],
  });
  const { page } = opened;
  await press(page, 'Paint');
  await drag(page, await place(page, 'plot', 0.3, 0.2), await place(page, 'plot', 0.45, 0.25));
  await press(page, 'Move');
  await drag(page, await centre(page, 'Mean 1'), await place(page, 'plot', 0.4, 0.5));
  await page.evaluate(() => document.querySelector('mixwell-demo')!.seek(2));
  await press(page, 'Share');
  return opened;
}

/** The share of the plot's ink, on screen, that an image has in another colour or place. */
const mismatch = (page: Page, bytes: Buffer, type: string, last = false) =>
  page.locator('canvas[data-view=plot]').evaluate(
    async (plot: HTMLCanvasElement, { url, type, last }) => {
      const still = Object.assign(new Image(), { src: url });
      await still.decode();
      let image: CanvasImageSource = still;
      if (last) {
        const decoder = new ImageDecoder({
          type,
          data: await (await fetch(url)).arrayBuffer(),
        });
        await Promise.all([decoder.tracks.ready, decoder.completed]);
        ({ image } = await decoder.decode({ frameIndex: decoder.tracks.selectedTrack!.frameCount - 1 }));
      }
      // At a quarter of the size, antialiasing no longer matters.
      const reduce = (source: CanvasImageSource, { width, height }: Size, margin: number) => {
        const pen = new OffscreenCanvas(plot.width / 4, plot.height / 4).getContext('2d')!;
        Object.assign(pen, { fillStyle: 'white', imageSmoothingQuality: 'high' }).fillRect(
          0,
          0,
          width,
          height,
        );
        pen.scale(1 / 4, 1 / 4);
        pen.drawImage(source, -margin, -margin, width + 2 * margin, height + 2 * margin);
        return pen.getImageData(0, 0, pen.canvas.width, pen.canvas.height).data;
      };
      const shown = reduce(plot, plot, 0);
      const saved = reduce(image, document.querySelector('mixwell-demo')!.size, 12);
      const wrong = shown.filter((value, at) => Math.abs(value - saved[at]) > 40);
      return wrong.length / shown.filter((value) => value < 215).length;
    },
    { url: `data:${type};base64,${bytes.toString('base64')}`, type, last },
  );

test('the link, the tag, the iframe and the HTML file reproduce the screen', async () => {
  const { page, errors } = await shareOwnWork();
  const [snapshot, state] = [await read(page, 'snapshot'), await read(page, 'state')];
  expect(state).toMatchObject({ iteration: '2', added: expect.any(String), 'x-label': label });
  pages['tag.html'] = await field(page, 'Tag');
  pages['frame.html'] = await field(page, 'Iframe');
  pages['file.html'] = (await save(page, /^HTML/)).toString();
  expect(pages['tag.html']).toContain(`<script src="${address('embed.js')}">`);

  for (const url of [await field(page, 'Link'), ...['tag.html', 'frame.html', 'file.html'].map(address)]) {
    const copy = await visit(url);
    const root = url.endsWith('frame.html') ? copy.page.frameLocator('iframe') : copy.page;
    await root.getByRole('slider').waitFor();
    const shown = await root
      .locator('mixwell-demo')
      .evaluate(({ snapshot, state }: MixwellDemo) => ({ snapshot, state }));
    expect(shown).toEqual({ snapshot: nearly(snapshot), state });
    expect(copy.errors).toEqual([]);
    if (url.endsWith('file.html')) expect(copy.requests).toEqual([url]);
  }

  await page.getByLabel('Play from the start').check();
  await press(page, 'Copy: Link');
  await page.getByText('Copied.').waitFor();
  const link = await page.evaluate(() => navigator.clipboard.readText());
  expect([link.includes('autoplay'), link.includes('iteration')]).toEqual([true, false]);
  expect((await save(page, /^embed.js/)).equals(readFileSync(built.embed))).toBe(true);
  expect(errors).toEqual([]);
});

test('the PNG and the SVG show the screen, and the GIF goes from the start to the end', async () => {
  const { page, errors } = await shareOwnWork();
  const [png, svg, gif] = [await save(page, /^PNG/), await save(page, /^SVG/), await save(page, /^GIF/)];
  expect(await mismatch(page, png, 'image/png')).toBeLessThan(0.05);
  expect(await mismatch(page, svg, 'image/svg+xml')).toBeLessThan(0.05);
  expect(svg.toString()).toContain('"a" &lt;b&gt;&amp;&lt;/script&gt; 분');
  expect(svg.toString()).not.toContain('<image');

  expect(gif.length).toBeLessThan(3_000_000);
  await page.evaluate(() => document.querySelector('mixwell-demo')!.seek(500));
  await settled(page);
  expect(await mismatch(page, gif, 'image/gif', true)).toBeLessThan(0.05);
  expect(await mismatch(page, gif, 'image/gif')).toBeGreaterThan(0.2);
  expect(errors).toEqual([]);
});

test('a race is shared as both its lanes and their chart', async () => {
  const { page, errors } = await open('#/playground?dataset=blobs&sample=2500&race=em+squarem&passes=3&v=1');
  await page.getByText('Pass 3').first().waitFor();
  await press(page, 'Share');
  expect(await field(page, 'Link')).toContain('race=em+squarem&passes=3');
  const svg = (await save(page, /^SVG/)).toString();
  expect(svg.match(/>SQUAREM</g)).toHaveLength(2);
  expect(svg).toContain('Passes over the data');
  // So many points are an image in each lane.
  expect(svg.match(/<image [^>]*href="data:image\/png;base64,/g)).toHaveLength(2);
  expect(errors).toEqual([]);
});

test('a race is still a race as a tag and as an HTML file', async () => {
  const { page } = await open(
    '#/playground?dataset=faithful&means=2+60;+4+75&race=hard+squarem&passes=2&v=1',
  );
  const standings = (page: Page) => page.locator('.lane').getByRole('status').allTextContents();
  await page.getByText('Pass 2').first().waitFor();
  const shown = await standings(page);
  await press(page, 'Share');
  const tag = await field(page, 'Tag');
  const [embed, race, ...elements] = tag.split('\n');
  pages['tag.html'] = tag;
  pages['scripts-last.html'] = [...elements, race, embed, race].join('\n');
  pages['file.html'] = (await save(page, /^HTML/)).toString();
  const script = await save(page, /^race.js/);
  expect(script.equals(readFileSync(join(built.site, 'race.js')))).toBe(true);
  // It holds no second copy of the core.
  expect(script.length).toBeLessThan(readFileSync(join(built.site, 'embed.js')).length / 2);

  for (const name of ['tag.html', 'scripts-last.html', 'file.html']) {
    const copy = await visit(address(name));
    await expect.poll(() => standings(copy.page)).toEqual(shown);
    expect(await copy.page.locator('.lane option:checked').allTextContents()).toEqual(['Hard EM', 'SQUAREM']);
    await press(copy.page, 'Play');
    await copy.page.getByText(/wins:/).waitFor();
    expect(copy.errors).toEqual([]);
    if (name === 'file.html') expect(copy.requests).toEqual([address(name)]);
  }

  pages['bad.html'] = tag.replace('hard squarem', 'hard');
  await (await visit(address('bad.html'))).page.getByText('Name two algorithms').waitFor();
  pages['bad.html'] = tag.replace('faithful', 'faithless');
  await (await visit(address('bad.html'))).page.getByText('dataset="faithless"').waitFor();
});
