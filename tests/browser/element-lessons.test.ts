// The figures of Learn's first part, as a reader who follows their captions finds them.
import { expect, test } from 'vitest';
import type { MixwellDemo } from '../../web/element/index.js';
import { site } from './site-support.js';

const { open } = site();

async function lesson(id: string) {
  const { page } = await open(`#/learn/${id}`);
  const figure = page.locator(`#${id} ~ figure`).first().locator('mixwell-demo');
  await figure.scrollIntoViewIfNeeded();
  const end = () => figure.evaluate(async (demo: MixwellDemo) => (await demo.complete(2000)).at(-1)!);
  return { figure, end };
}

test('the guard leaves the outlier a bump that is lower than the main one', async () => {
  const { figure, end } = await lesson('collapse');
  await figure.getByLabel('Collapse guard').click();
  const { converged, weights, covariances } = await end();
  const sds = covariances.flat(2).map(Math.sqrt);
  expect(converged).toBe(true);
  // The 16 points span 8.1, in 15 gaps.
  expect(sds[1]).toBeCloseTo(8.1 / 15 / 2, 5);
  expect(weights[1] / sds[1]).toBeLessThan(weights[0] / sds[0]);
});

test('with spherical components, each k has its best BIC, and the run shown ends there', async () => {
  // The best of 60 starts of scikit-learn 1.9.1's GaussianMixture, on the same 450 points.
  const best = [3968.32, 3951.07, 3940.65, 3920.71, 3895.11, 3877.69, 3864.86, 3852.09];
  const { figure, end } = await lesson('choosing');
  await figure.getByLabel('Covariance').selectOption('Spherical');
  for (const k of [3, 1, 2, 4, 5, 6, 7, 8]) {
    if (k !== 3) await figure.getByLabel('k', { exact: true }).selectOption(`${k}`);
    const bic = -2 * (await end()).logLikelihood + (4 * k - 1) * Math.log(450);
    expect(Math.abs(bic - best[k - 1]), `k = ${k}`).toBeLessThan(0.1);
    await expect
      .poll(() => figure.getByRole('slider', { name: 'BIC' }).getAttribute('aria-valuetext'))
      .toBe(`${k}, ${bic.toFixed(1)}`);
  }
});
