// The examples in the docs run, and give the values that their comments show.
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { compileFunction } from 'node:vm';
import { expect, test } from 'vitest';
import { root } from '../../scripts/shell.js';

const filesIn = (folder: string, ending: string) =>
  readdirSync(join(root, folder), { recursive: true, encoding: 'utf8' })
    .filter((name) => name.endsWith(ending))
    .map((name) => join(folder, name));
const read = (file: string) => readFileSync(join(root, file), 'utf8');
const captures = (text: string, pattern: RegExp) => [...text.matchAll(pattern)].map(([, capture]) => capture);

const pages = ['README.md', ...filesIn('docs', '.md')];
/** A fence with more than the language, such as `js browser`, is not run. */
const examplesIn = (page: string) => captures(read(page), /^```js\n(.*?)^```$/gms);

const importModule = (name: string) =>
  import(name.startsWith('mixwell') ? join(root, name.replace('mixwell', 'web/lib'), 'index.ts') : name);

/** A number with decimals matches whatever rounds to it. */
const withRounding = (value: string) =>
  value.replace(/'[^']*'|-?\d+\.(\d+)/g, (text, decimals) =>
    decimals ? `expect.closeTo(${text}, ${decimals.length})` : text,
  );

function check(actual: unknown, expected: unknown, line: string) {
  const plain = JSON.stringify(actual, (_, value) =>
    ArrayBuffer.isView(value) ? [...(value as never)] : value,
  );
  expect(JSON.parse(plain), `${line} gives ${plain}`).toEqual(expected);
}

/** A page's examples as one program, each in a scope within that of the one before. */
const programOf = (examples: string[]) =>
  examples
    .reduceRight((rest, example) => `${example}\n{\n${rest}}`, '')
    .replace(/^import (\{[^}]*\}) from ('.*');/gm, 'const $1 = await importModule($2);')
    .replace(
      /^(.*); \/\/ → (.*)$/gm,
      (line, expression, value) => `check(${expression}, ${withRounding(value)}, ${JSON.stringify(line)});`,
    );

test.each(pages.filter((page) => examplesIn(page).length > 0))('the examples in %s', async (page) => {
  const scope = { importModule, check, expect, console: { log() {} } };
  const program = `return (async () => { 'use strict'; ${programOf(examplesIn(page))} })();`;
  await compileFunction(program, Object.keys(scope), { filename: page })(...Object.values(scope));
});

test.each(pages)('the links in %s lead to files', (page) => {
  const targets = captures(read(page), /\]\((?!https?:|#)([^)#]+)/g);
  expect(targets.filter((target) => !existsSync(join(root, dirname(page), target)))).toEqual([]);
});

test('every error and warning code is documented', () => {
  const errors = captures(read('web/engine/errors.ts'), /\| '([\w-]+)'/g);
  const warnings = captures(filesIn('cpp', '.cpp').map(read).join(), /warnings,\s+"([\w-]+)"/g);
  const docs = pages.map(read).join();
  expect(Math.min(errors.length, warnings.length)).toBeGreaterThan(0);
  expect([...errors, ...warnings].filter((code) => !docs.includes(`\`${code}\``))).toEqual([]);
});
