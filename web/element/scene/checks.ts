// What the library would refuse in its own terms, which count from 0, is refused here in the author's.
import type { MixwellError } from '../../lib/index.js';
import { createMixture } from '../../lib/mixture/basic.js';
import type { MixtureParameters } from '../../lib/types/options.js';
import type { Sheet } from '../data/sheet.js';
import type { Reader } from '../settings/attributes.js';
import { clashIn } from '../settings/clashes.js';
import type { Settings } from '../settings/settings.js';

export function checkAgainstData(
  { reader, k, probe, component, along, options }: Settings,
  sheet: Sheet,
  count: number,
  init?: MixtureParameters,
): void {
  // The views draw from whole covariances, which a wider model does not have.
  if (sheet.width > 256) reader.refuse('columns', 'give at most 256', 'limit-exceeded');
  if (init && k !== undefined && k !== count)
    reader.refuse('k', `means has ${count} rows. Remove k, or give ${k}`);
  const clash = clashIn(options, count, sheet.width);
  if (clash) {
    const [name, other] = clash;
    reader.refuse(name, `it cannot be used with ${reader.quote(other)}. Remove one`, 'incompatible-options');
  }
  const { fixed } = options;
  if (fixed && (!init || (fixed.covariances && !init.covariances)))
    reader.refuse('fixed', `give ${init ? 'sds or covariances' : 'means'} too`);
  if (probe && probe.length !== sheet.width)
    reader.refuse('probe', `give ${sheet.width} numbers, one for each column`);
  const named = {
    component: [component],
    along: [along.component],
    fixed: [fixed?.weights, fixed?.means, fixed?.covariances].flatMap((kept) =>
      kept === true ? [] : kept || [],
    ),
  };
  for (const name of ['component', 'along', 'fixed'] as const)
    if (named[name].some((index) => index >= count))
      reader.refuse(name, `choose a component from 1 to ${count}`);
}

/** Has the library judge each given matrix alone, so that a bad one can be named. */
export async function checkCovariances(reader: Reader, given?: MixtureParameters): Promise<void> {
  for (const [index, matrix] of given?.covariances?.entries() ?? []) {
    await createMixture({ means: [matrix.map(() => 0)], covariances: [matrix] }).catch(
      (error: MixwellError) => {
        if (error.code === 'invalid-model')
          reader.refuse('covariances', `matrix ${index + 1} must be symmetric and positive definite`);
      },
    );
  }
}
