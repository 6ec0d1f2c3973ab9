import { readFileSync } from 'node:fs';
import { expect } from 'vitest';

export const faithful = readFileSync(new URL('../../fixtures/data/faithful.csv', import.meta.url), 'utf8');

/** Its greatest log-likelihoods, as scikit-learn finds them. */
export const maxima = {
  oneGaussian: expect.closeTo(-1289.797, 1),
  twoGaussians: expect.closeTo(-1130.264, 1),
};
