import type { FitOptions } from '../../lib/types/options.js';
import type { AttributeName } from './attributes.js';

/**
 * Two attributes that the library refuses together, if these options have such a pair. The controls never offer
 * one. `k` and `width` count the components and the columns.
 */
export function clashIn(
  { algorithm, accelerate, family, covariance = 'full', fixed, noise }: FitOptions,
  k: number,
  width: number,
): [AttributeName, AttributeName] | undefined {
  // A structure's letters say what is Equal and what is Variable across components. One column has only the first.
  const letters = covariance === 'tied' ? 'E' : (covariance as string).slice(0, width > 1 ? 3 : 1);
  const countFixed = (name: 'weights' | 'covariances'): number =>
    fixed?.[name] === true ? k : new Set(fixed?.[name] || []).size;
  if (algorithm === 'variational') {
    if (family === 't') return ['family', 'algorithm'];
    if (fixed) return ['fixed', 'algorithm'];
    if (letters.includes('E') && letters.includes('V')) return ['covariance', 'algorithm'];
  }
  if (accelerate && (algorithm === 'hard' || algorithm === 'alpha')) return ['accelerate', 'algorithm'];
  if (noise && countFixed('weights') === k) return ['noise', 'fixed'];
  const partlyFixed = countFixed('covariances') > 0 && countFixed('covariances') < k;
  return partlyFixed && letters.includes('E') ? ['covariance', 'fixed'] : undefined;
}
