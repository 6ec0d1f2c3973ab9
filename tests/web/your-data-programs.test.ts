// Python and R, run on the programs that the page writes, give the library's labels.
import { spawnSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import Papa from 'papaparse';
import { describe, expect, onTestFinished, test } from 'vitest';
import { asReadBy, selectColumns } from '../../web/app/your-data/model-input.js';
import { programFor } from '../../web/app/your-data/programs/index.js';
import { fit, load } from '../../web/lib/index.js';
import { customers } from '../fixtures/tables/customers.js';
import { shoppers } from '../fixtures/tables/shoppers.js';
import { datasetOf } from './your-data-support.js';

const languages = [
  // A system's pandas belongs to its own Python, which may not be the first on the path.
  {
    language: 'python',
    commands: ['python3', '/usr/bin/python3'],
    probe: ['-c', 'import pandas'],
    show: 'print(*cluster)',
  },
  { language: 'r', commands: ['Rscript'], probe: ['-e', 'library(jsonlite)'], show: 'cat(cluster)' },
] as const;

const fixture = (path) => readFileSync(new URL(`../fixtures/${path}`, import.meta.url), 'utf8');
const faithful = fixture('data/faithful.csv');
const german = faithful.replaceAll(',', ';').replaceAll('.', ',');

const cases = [
  {
    name: 'money, blanks and a transform',
    text: Papa.unparse(customers(150)),
    options: {
      k: 3,
      columns: ['income', 'balance', 'trend'],
      transform: { income: 'log', balance: 'asinh' },
    },
  },
  {
    name: 'noise, and a row with nothing in it',
    text: `${fixture('cases/noise5.csv').replaceAll('\n', ',a\n')}NA,NA,NA,a\n`,
    options: { k: 3, noise: true },
  },
  {
    name: 'a title, decimal commas, empty rows and a total',
    text: `\uFEFFGeysir\n\n${german.replace('\n3,6;', '\n;\n3,6;')}Summe;1\n`,
    options: { k: 3 },
  },
  {
    name: 'UTF-16, full-width digits, and a name with quotation marks',
    text: faithful
      .replaceAll(',', '\t')
      .replaceAll('.', '．')
      .replaceAll('4', '４')
      .replace(/"?waiting"?/, '"대기 ""\\"'),
    encoding: 'utf-16le',
    options: { k: 3 },
  },
  {
    name: 'spaces, and no header',
    text: faithful.replace(/.*\n/, '').replaceAll(',', '   '),
    options: { k: 3 },
  },
  {
    name: 'a paste of one column',
    text: fixture('data/galaxies.csv').replace(/.*\n/, 'Speeds:\nspeed\n'),
    isPasted: true,
    options: { k: 3 },
  },
  {
    name: 'JSON, and Student-t components',
    text: JSON.stringify(Papa.parse(fixture('data/airquality.csv').trim(), { header: true }).data),
    options: { k: 3, family: 't' },
  },
  {
    name: 'an index, and a row of questions below the header',
    text: faithful
      .trim()
      .split('\n')
      .map((line, row) => (row ? `${row},${line}` : `,${line}\nRow?,How long?,How soon?`))
      .join('\n'),
    options: { k: 3 },
  },
  {
    name: 'cells beyond a limit',
    text: faithful.replace(/^1\.[5-7]\d*/gm, '<3.6').replace(/,9\d$/gm, ',>= 60'),
    options: { k: 3 },
  },
  {
    name: 'a model of the present version, and rows outside its noise’s box',
    text: Papa.unparse(
      shoppers({ seed: 2, growth: 3 }).map((row, at) => ({ ...row, visits: row.visits + at / 20 })),
    ),
    fittedTo: [...shoppers(), { age: 5, spend: 900, visits: 30 }, { age: 80, spend: 9, visits: 9 }],
    options: { k: 3, noise: true, transform: { spend: 'log' } },
  },
  {
    name: 'a saved model of version 1, and cells that it cannot use',
    text: Papa.unparse(
      shoppers({ seed: 2, growth: 1.8 }).map(({ age, spend, visits }, row) => ({
        AGE: row % 4 === 1 ? 'unknown' : String(age).replace('.', ','),
        spend: { 3: 0, 7: -2 }[row] ?? spend,
        visits,
      })),
      { delimiter: '\t' },
    ),
    saved: fixture('saved/your-data-1.json'),
  },
];

for (const { language, commands, probe, show } of languages) {
  const command = commands.find((name) => spawnSync(name, probe).status === 0);
  if (!command)
    console.warn(`NOT TESTED: the ${language} program. It needs: ${commands[0]} ${probe.join(' ')}`);

  describe.skipIf(!command)(language, () => {
    test.each(cases)('$name', async ({ text, options, saved, fittedTo, encoding = 'utf-8', isPasted }) => {
      const bytes = Buffer.from(text, encoding as BufferEncoding);
      const dataset = await datasetOf(bytes, { encoding }, isPasted);
      const model = await (saved
        ? load(saved)
        : fit(fittedTo ?? dataset.numbers, { ...options, workers: 0 } as never));
      const { store, recipe, ...read } = await asReadBy(dataset, model);
      const numbers = selectColumns(read.numbers, model.columns);
      const { values: probabilities, width } = await model.predictProba(numbers);
      const logDensity = await model.logDensity(numbers);
      store.assign({ k: model.k, probabilities, width, logDensity, outlierScore: logDensity });

      const folder = mkdtempSync(join(tmpdir(), 'mixwell-'));
      onTestFinished(() => rmSync(folder, { recursive: true }));
      const inputs = {
        modelFile: 'model.json',
        tableFile: 'my table.txt',
        encoding,
        recipe,
        columns: model.columns,
      };
      const results = new Uint8Array(await store.resultsFile([]).arrayBuffer());
      writeFileSync(join(folder, inputs.tableFile), recipe.readsResults ? results : bytes);
      writeFileSync(join(folder, inputs.modelFile), saved ?? JSON.stringify(model));
      writeFileSync(join(folder, 'program'), `${programFor(language, inputs)}${show}\n`);
      const env = { ...process.env, LC_ALL: 'C' };
      const { stdout, stderr } = spawnSync(command!, ['program'], { cwd: folder, env, encoding: 'utf8' });

      expect(stderr).toBe('');
      const labels = [...(await model.predict(numbers))].map((label) => label + 1);
      expect(stdout.trim().split('\n').at(-1)).toBe(labels.join(' '));
    });
  });
}
