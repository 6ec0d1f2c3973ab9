import fc from 'fast-check';
import { expect, test } from 'vitest';
import { attributeNames, misspelling, Reader } from '../../web/element/settings/attributes.js';
import { known } from '../../web/element/settings/changes.js';
import { clashIn } from '../../web/element/settings/clashes.js';
import { readParameters } from '../../web/element/settings/parameters.js';
import { readSettings } from '../../web/element/settings/settings.js';
import { algorithms, structureCodes, structureNames } from '../../web/lib/choices.js';
import { start } from '../../web/lib/index.js';

test('the element finds a clash just where the library refuses a pair of options', async () => {
  const perhaps = (...values: string[]) => fc.constantFrom(null, ...values);
  const settings = fc.record({
    algorithm: fc.constantFrom('variational', 'variational', ...algorithms),
    covariance: perhaps(...structureNames, ...structureCodes),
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

test.each([
  ['datset', 'dataset'],
  ['colums', 'columns'],
  ['mean', 'means'],
  ['menas', 'means'],
  ['auto-play', 'autoplay'],
  ['maxiterations', 'max-iterations'],
  ['regularisation', 'regularization'],
  ['x_label', 'x-label'],
  ['data', 'dataset'],
])('%s is taken for a slip for %s', (typed, intended) => {
  expect(misspelling(['id', 'k', typed])).toContain(`\`${typed}\`. Did you mean \`${intended}\`?`);
});

test('the attributes of the element, of HTML and of frameworks pass', () => {
  const html = `accesskey align autocapitalize autofocus class contenteditable dir draggable exportparts height hidden
    id inert is itemid itemprop name nonce onclick onerror part popover role slot spellcheck style tabindex title
    translate width data-set data-k aria-label`;
  const frameworks = `key ref markdown props ssr uid :k :dataset @step [seed] x-data x-init x-ref v-model v-label ng-init
    hx-get wire:id client:load _ngcontent-c1 defer-hydration`;
  const names = [...attributeNames, ...`${html} ${frameworks}`.split(/\s+/)];
  expect(names.filter((name) => misspelling([name]))).toEqual([]);
});

test('no attribute with a letter dropped goes unnoticed', () => {
  const slips = attributeNames.flatMap((name) =>
    [...name].map((_, at) => name.slice(0, at) + name.slice(at + 1)),
  );
  const names = slips.filter((slip) => /^[a-z]/.test(slip) && !attributeNames.includes(slip));
  expect(names.filter((name) => !misspelling([name]))).toEqual([]);
});

test.each([
  ['Bill lenght', '"Bill lenght". Did you mean "Bill length"?'],
  ['bill length', '"bill length". Did you mean "Bill length"?'],
  ['Mass, Bill lenght', '"Bill lenght". Did you mean "Bill length"?'],
  ['Wing span', '"Wing span". Choose from'],
  ['Mass Yaer', '"Yaer". Did you mean "Year"?'],
])('columns=%j is refused in the words that were typed', (columns, message) => {
  const read = () => new Reader({ columns }).columns('columns', ['Bill length', 'Bill', 'Mass', 'Year']);
  expect(read).toThrow(`no numeric column ${message}`);
});

test.each([
  ['Bill length', [0]],
  ['Mass Bill', [2, 1]],
  ['Bill length , 3', [0, 2]],
  ['1 3', [0, 2]],
  ['Bill Mass', [1, 2]],
])('columns=%j is read', (columns, indices) => {
  expect(new Reader({ columns }).columns('columns', ['Bill length', 'Bill', 'Mass', 'Bill Mast'])).toEqual(
    indices,
  );
});
