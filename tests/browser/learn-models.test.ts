import { expect, test } from 'vitest';
import type { ModelFigure } from '../../web/app/learn/models/figure.js';
import { reference } from '../web/support.js';
import { faultsOf, site } from './site-support.js';

const { open } = site();
const { geyserHmm, nile } = reference('others');

test.each([
  ['hidden-states', geyserHmm.logLikelihood, '100% after a short one, and 22% after a long one'],
  [
    'hidden-level',
    nile.logLikelihood,
    `${Math.sqrt(nile.levelVariance).toFixed(1)} for a step of the level, and ${Math.sqrt(nile.observationVariance).toFixed(1)} for`,
  ],
  ['hidden-values', undefined, /The slope is (0\.9|1\.0)\d\. The true slope is 1/],
])('the figure at %s steps by halves, and ends where its text says', async (id, highest, fit) => {
  const { page, errors } = await open(`#/learn/${id}`, {
    reducedMotion: 'reduce',
    viewport: { width: 320, height: 700 },
  });
  const figure = page.locator(`#${id} ~ figure`).first().locator('mixwell-model');
  const shown = () => figure.evaluate(({ playback }: ModelFigure) => playback!.snapshot);
  const take = async (name: string) => {
    await figure.getByRole('button', { name }).click();
    await figure.getByText(`${name}:`).waitFor();
    return shown();
  };
  await figure.scrollIntoViewIfNeeded();
  await figure.getByText('The start, before any step.').waitFor();
  const [start, expected, maximized] = [await shown(), await take('E-step'), await take('M-step')];
  expect(expected.fitted).toEqual(start.fitted);
  expect(expected.hidden).not.toEqual(start.hidden);
  expect(maximized.hidden).toEqual(expected.hidden);
  expect(maximized.logLikelihood).toBeGreaterThan(start.logLikelihood);

  await expect.poll(() => figure.evaluate(({ playback }: ModelFigure) => playback!.ended)).toBe(true);
  await figure.getByRole('slider').press('End');
  await figure.getByText('Converged').waitFor();
  expect(await figure.getByRole('img').getAttribute('aria-label')).toMatch(fit);
  if (highest) expect(highest - (await shown()).logLikelihood).toBeLessThan(0.001);
  // The three figures share their markup.
  if (!highest) expect(await faultsOf(page)).toEqual([]);
  expect(errors).toEqual([]);
});
