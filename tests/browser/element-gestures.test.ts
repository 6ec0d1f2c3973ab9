import { describe, expect, test } from 'vitest';
import type { MixwellDemo } from '../../web/element/index.js';
import {
  centre,
  demo,
  drag,
  embedding,
  events,
  picture,
  place,
  reachesMaximum,
  read,
  settled,
  swipe,
} from './element-support.js';

const { open } = embedding();
const start = 'dataset="faithful" means="2 55; 4.5 80" sds="0.3 6; 0.3 6"';
const phone = { viewport: { width: 375, height: 700 }, hasTouch: true, isMobile: true };
const rowsIn = (text = '') => text.split(';').filter((row) => row.trim());

describe('with a mouse', () => {
  test('a dragged mean follows the pointer, and EM answers', async () => {
    const { page, errors } = await open(demo(`${start} speed="20"`));
    const [x, y] = await centre(page, 'Mean 1');
    await drag(page, [x, y], [x + 90, y - 60]);
    await reachesMaximum(page);
    await page.getByRole('button', { name: 'Restart' }).click();
    await expect.poll(async () => (await centre(page, 'Mean 1'))[0]).toBeCloseTo(x + 90, 0);
    expect((await centre(page, 'Mean 1'))[1]).toBeCloseTo(y - 60, 0);
    expect((await read(page, 'snapshot')).means[1]).toEqual([4.5, 80]);
    expect(errors).toEqual([]);
  });

  test('an edge pulled to twice its distance doubles the deviation along it', async () => {
    const { page } = await open(demo(`${start} controls=""`));
    const [x, y] = await centre(page, 'Mean 1');
    const reach = (await centre(page, 'SD 1'))[0] - x;
    // The side opposite the handle: the whole edge can be taken.
    await drag(page, [x - reach / 2, y], [x - reach, y]);
    const [[xx, xy], [, yy]] = (await read(page, 'snapshot')).covariances[0];
    expect(Math.sqrt(xx)).toBeCloseTo(0.6, 1);
    expect(Math.sqrt(yy)).toBeCloseTo(6, 1);
    expect(Math.abs(xy)).toBeLessThan(0.1);
  });

  test('painting, erasing and an outlier are all in the state, which reproduces the screen', async () => {
    const { page, errors } = await open(
      demo(`${start} views="plot" controls="tools outlier step"`) + demo(''),
    );
    await page.getByRole('button', { name: 'Paint' }).click();
    await drag(page, await place(page, 'plot', 0.2, 0.2), await place(page, 'plot', 0.3, 0.3));
    expect(rowsIn((await read(page, 'state')).added).length).toBeGreaterThan(4);
    await page.getByRole('button', { name: 'Erase' }).click();
    await drag(page, await place(page, 'plot', 0.75, 0.35), await place(page, 'plot', 0.8, 0.35));
    await page.getByRole('button', { name: 'Add an outlier' }).click();
    await settled(page);
    await page.getByRole('button', { name: 'Step', exact: true }).click();
    await expect.poll(async () => (await events(page, 'change')).at(-1).iteration).toBe('1');

    const state = await read(page, 'state');
    expect(state.erased).toMatch(/^\d/);
    // The longest eruption lasted 5.1 minutes.
    expect(Math.abs(parseFloat(rowsIn(state.added).at(-1)!) - 3.35)).toBeGreaterThan(2.5);
    await page
      .locator('mixwell-demo')
      .last()
      .evaluate((element: MixwellDemo, given) => (element.state = given), state);
    expect(await read(page, 'snapshot', 1)).toEqual(await read(page, 'snapshot'));
    await expect.poll(async () => (await picture(page, 1)) === (await picture(page))).toBe(true);
    expect(await page.locator('mixwell-demo').first().getAttribute('added')).toBeNull();
    expect(errors).toEqual([]);
  });

  test('an empty sheet can be painted, fitted and cleared', async () => {
    const { page } = await open(demo('points="" tool="paint" controls="clear"'));
    await drag(page, await place(page, 'plot', 0.2, 0.2), await place(page, 'plot', 0.8, 0.6));
    expect((await read(page, 'snapshot')).means).toHaveLength(2);
    await page.getByRole('button', { name: 'Clear' }).click();
    await expect.poll(() => page.getByRole('status').textContent()).toMatch(/Paint some points/);
    expect(await events(page, 'error')).toEqual([]);
  });

  test('hovering gives the responsibilities of the worked E-step', async () => {
    const { page } = await open(
      demo('points="0.5" weights="0.3 0.7" means="0 1.5" sds="0.8 1.5" x-range="-4.5 5.5"'),
    );
    const [[first, base], [second]] = [await centre(page, 'Mean 1'), await centre(page, 'Mean 2')];
    await page.mouse.move(first + (second - first) / 3, base + 16);
    await expect.poll(() => page.locator('.tip').innerText()).toMatch(/0\.452\s+2\s+0\.548/);
  });

  test('dragging along the chart goes back in time', async () => {
    const { page } = await open(demo('dataset="faithful" means="2 80; 4 55" iteration="last"'));
    const history = await read(page, 'history');
    await drag(page, await place(page, 'convergence', 0.9, 0.5), await place(page, 'convergence', 0.5, 0.5));
    const { iteration } = await read(page, 'snapshot');
    expect(iteration).toBeGreaterThan(0);
    expect(iteration).toBeLessThan(history.at(-1).iteration);
    expect(await read(page, 'snapshot')).toEqual(history[2 * iteration]);
  });

  test('a drag whose data is replaced under it ends without harm', async () => {
    const { page, errors } = await open(demo('dataset="ring" speed="20"'));
    const [x, y] = await centre(page, 'Mean 6');
    await page.mouse.move(x, y);
    await page.mouse.down();
    await page.mouse.move(x + 20, y);
    await page.locator('mixwell-demo').evaluate((element) => element.setAttribute('dataset', 'humps'));
    await settled(page);
    await page.mouse.move(x + 40, y);
    await page.mouse.up();
    await expect.poll(() => page.getByRole('status').textContent()).toMatch(/Converged/);
    expect([...errors, ...(await events(page, 'error'))]).toEqual([]);
  });

  test('moving the start leaves a sample as it was drawn', async () => {
    const { page } = await open(demo('means="-2 2" sds="1 1" sample="200" controls=""'));
    const end = () =>
      page
        .locator('mixwell-demo')
        .evaluate(async (element: MixwellDemo) => (await element.complete()).at(-1).logLikelihood);
    const before = await end();
    const [x, y] = await centre(page, 'Mean 1');
    await drag(page, [x, y], [x + 50, y]);
    expect((await read(page, 'snapshot')).means[0][0]).toBeGreaterThan(-1.9);
    expect(await end()).toBeCloseTo(before, 1);
  });
});

test('the keyboard moves handles, paints, reads points and scrubs', async () => {
  const { page } = await open(demo(`${start} probe="3 70" controls="tools"`));
  const press = async (name: string, key: string) => {
    await page.getByRole('button', { name, exact: true }).first().press(key);
    await settled(page);
  };
  await press('Mean 1', 'ArrowUp');
  await press('SD 1', 'ArrowRight');
  await press('Probe', 'ArrowLeft');
  const { means, covariances } = await read(page, 'snapshot');
  expect(means[0][1]).toBeGreaterThan(55.5);
  expect(covariances[0][0][0]).toBeGreaterThan(0.095);
  expect(parseFloat((await read(page, 'state')).probe)).toBeLessThan(2.99);

  const chart = page.getByRole('slider', { name: 'Iteration' });
  await expect.poll(() => chart.getAttribute('aria-valuemax')).not.toBe('0');
  await chart.press('ArrowRight');
  await expect.poll(() => chart.getAttribute('aria-valuenow')).toBe('1');
  await chart.press('Home');
  await expect.poll(() => chart.getAttribute('aria-valuenow')).toBe('0');

  const plot = page.getByRole('img');
  await plot.press('Shift+ArrowRight');
  await expect.poll(() => page.locator('.tip').count()).toBe(1);
  await press('Paint', 'Enter');
  await plot.press('Enter');
  expect(rowsIn((await read(page, 'state')).added)).toHaveLength(1);
  await press('Erase', 'Enter');
  await plot.press('Enter');
  expect((await read(page, 'state')).added).toBeUndefined();
});

test('a finger drags, paints and scrubs, and scrolls past a brush that it cannot put down', async () => {
  const { page } = await open(`${demo(`${start} controls="tools"`)}<p style="height: 3000px">`, phone);
  const [x, y] = await centre(page, 'Mean 1');
  await swipe(page, [x, y], [x, y - 80]);
  expect((await read(page, 'snapshot')).means[0][1]).toBeGreaterThan(70);
  expect(await page.evaluate(() => scrollY)).toBe(0);

  await swipe(page, await place(page, 'convergence', 0.3, 0.5), await place(page, 'convergence', 0.7, 0.5));
  expect((await read(page, 'snapshot')).iteration).toBeGreaterThan(0);

  await page.locator('mixwell-demo').evaluate((element: MixwellDemo) => element.configure({ tool: 'paint' }));
  await settled(page);
  await swipe(page, await place(page, 'plot', 0.2, 0.6), await place(page, 'plot', 0.2, 0.2));
  const { added } = await read(page, 'state');
  expect(rowsIn(added).length).toBeGreaterThan(2);
  expect(await page.evaluate(() => scrollY)).toBe(0);

  await page.locator('mixwell-demo').evaluate((element: MixwellDemo) => element.configure({ controls: '' }));
  await settled(page);
  await swipe(page, await place(page, 'plot', 0.8, 0.8), await place(page, 'plot', 0.8, 0.2));
  await expect.poll(() => page.evaluate(() => scrollY)).toBeGreaterThan(50);
  expect((await read(page, 'state')).added).toBe(added);
});
