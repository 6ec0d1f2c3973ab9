import fc from 'fast-check';
import { expect, test } from 'vitest';
import { known } from '../../web/element/settings/changes.js';
import { clashIn } from '../../web/element/settings/clashes.js';
import { readParameters } from '../../web/element/settings/parameters.js';
import { algorithms, readSettings, structureCodes, structures } from '../../web/element/settings/settings.js';
import { start } from '../../web/lib/index.js';

test('the element finds a clash just where the library refuses a pair of options', async () => {
  const perhaps = (...values: string[]) => fc.constantFrom(null, ...values);
  const settings = fc.record({
    algorithm: fc.constantFrom('variational', 'variational', ...algorithms),
    covariance: perhaps(...structures, ...structureCodes),
    accelerate: perhaps('false', 'squarem', 'conjugate-gradient'),
    family: perhaps('gaussian', 't'),
    noise: perhaps(''),
    prior: perhaps(''),
    fixed: fc.option(perhaps('weights', 'weights:1', 'weights:1 weights:2', 'means', 'sds', 'sds:2'), {
      freq: 2,
    }),
  });
  const property = fc.asyncProperty(settings, fc.constantFrom(1, 2), async (chosen, width) => {
    const means = width > 1 ? '0 0; 5 2' : '0 5';
    const { reader, options } = readSettings(known({ ...chosen, means, sds: '1 1' }));
    const rows = [0, 1, 2, 4, 5, 7].map((value) => [value, value % 3].slice(0, width));
    const outcome = await start(rows, {
      ...options,
      init: readParameters(reader, '', width),
      workers: 0,
    }).then(
      (run) => run.dispose(),
      (error) => error.code,
    );
    expect(outcome).toBe(clashIn(options, 2, width) && 'incompatible-options');
  });
  await fc.assert(property, { seed: 1, numRuns: 1000 });
});
