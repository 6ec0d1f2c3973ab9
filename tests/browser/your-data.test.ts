// The Your data page, from a file to its results.
import Papa from 'papaparse';
import { expect, test } from 'vitest';
import { customers } from '../fixtures/tables/customers.js';
import {
  button,
  choose,
  download,
  drop,
  fixture,
  parse,
  paste,
  settled,
  table,
  useChromium,
  violations,
  visit,
} from './your-data-support.js';

useChromium();

test('a dropped table comes back with every cell, and with the groups that it was drawn from', async () => {
  const page = await visit();
  expect(await button(page, 'Download results').isDisabled()).toBe(true);
  const [header, ...rows] = customers(300);
  await drop(page, { 'customers.csv': Papa.unparse([header, ...rows]) });
  await settled(page);
  const used = await table(page, 'Columns and model').locator('label:has(:checked)').allInnerTexts();
  expect(used).toEqual(['age', 'income', 'basket', 'balance', 'trend']);
  expect(await page.locator('mixwell-your-data img').count()).toBe(0);

  const [names, ...results] = parse(await download(page, 'Download results'));
  expect(names).toEqual([
    ...header,
    'cluster',
    'probability_1',
    'probability_2',
    'probability_3',
    'log_density',
  ]);
  expect(results.map((row) => row.slice(0, header.length))).toEqual(
    rows.map((row) => row.map((cell) => (cell === '=1+1' ? "'=1+1" : cell))),
  );

  for (const row of results) {
    const [cluster, ...figures] = row.slice(header.length).map(Number);
    const logDensity = figures.pop();
    // Clusters are sorted by the first feature, which is age.
    expect(cluster).toBe(1 + ['student', 'family', 'retired'].indexOf(row[header.indexOf('segment')]));
    expect(figures.reduce((sum, share) => sum + share)).toBeCloseTo(1, 7);
    expect(figures[cluster - 1]).toBe(Math.max(...figures));
    expect(logDensity).toBeLessThan(0);
  }
  const { logLikelihood } = JSON.parse(await download(page, 'Save model'));
  expect(results.reduce((sum, row) => sum + Number(row.at(-1)), 0)).toBeCloseTo(logLikelihood, 1);

  const report = await download(page, 'Download report');
  expect(report).toMatch(/<img[^>]+src="data:image\/png/);
  expect(report).toContain('retired');
  expect(report.replace(/base64,[^"]*/g, '')).not.toMatch(/<script|José|100020/);
});

test('the example can be steered, named and saved, and the model labels another file', async () => {
  const page = await visit({ permissions: ['clipboard-read', 'clipboard-write'] });
  await button(page, 'Try an example').click();
  await settled(page);
  // mclust chooses two clusters, and with three puts five versicolor among the virginica.
  await page.getByRole('heading', { name: '2 clusters' }).waitFor();
  await page.getByRole('button', { name: /k = 3, VEV/ }).click();
  await page.getByRole('heading', { name: '3 clusters', exact: true }).waitFor();
  const counts = await table(page, 'Clusters against a column').locator('td').allInnerTexts();
  expect(counts.join(' ')).toBe('50 0 0 0 45 0 0 5 50');

  await button(page, 'Add 95% intervals').click();
  // Setosa's mean sepal length is 5.006, with a standard error of 0.05.
  const interval = await table(page, 'Clusters').locator('tbody tr:first-child small').nth(2).innerText();
  expect(JSON.parse(interval)).toEqual([expect.closeTo(4.91, 1), expect.closeTo(5.1, 1)]);

  await page.getByText('Replay the fit').click();
  await page.locator('details mixwell-demo').getByRole('button', { name: 'E-step' }).waitFor();
  await button(page, 'Copy as R').click();
  await expect.poll(() => page.evaluate(() => navigator.clipboard.readText())).toContain('"iris-model.json"');
  await page.getByLabel('Name of cluster 1').fill('<b>small</b>');
  const model = await download(page, 'Save model');
  expect(await violations(page)).toEqual([]);

  const other = await visit();
  await choose(other, 'model.json', model, 'Open model');
  await button(other, 'Close model').waitFor();
  await button(other, 'Close model').click();
  await choose(other, 'model.json', model);
  await button(other, 'Close model').waitFor();
  await choose(other, 'short.csv', 'Sepal.Length,x\n5,1\n6,2\n');
  expect(await other.getByRole('alert').innerText()).toContain('"Sepal.Width", "Petal.Length"');
  await choose(
    other,
    'new.csv',
    'petal.width;Petal.Length;Sepal.Width;Sepal.Length\n0,2;1,4;3,5;5,1\n2,3;6,1;;7,7',
  );
  await settled(other);
  const labelled = parse(await download(other, 'Download results')).map((row) => row.slice(4, 6));
  expect(labelled).toEqual([
    ['cluster', 'cluster_name'],
    ['1', '<b>small</b>'],
    ['3', '3'],
  ]);
});

test('pasted cells fit a dark phone, and the columns, a transform and k can be changed', async () => {
  const page = await visit({ colorScheme: 'dark', viewport: { width: 320, height: 700 } });
  await paste(page, String(fixture('data/airquality.csv')).replaceAll(',', '\t'));
  await settled(page);
  expect(await violations(page)).toEqual([]);
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBeLessThanOrEqual(320);
  const best = page.getByRole('button', { name: /^best;/ });
  await expect.poll(() => best.evaluate((cell) => cell.getBoundingClientRect().right)).toBeLessThan(320);

  await page.getByLabel('Number of clusters').selectOption('2');
  await page.getByLabel('Use every column of numbers').click();
  await page.getByText('No column is chosen').waitFor();
  await page.getByRole('checkbox', { name: 'Ozone' }).check();
  // The data set's own summary counts 37 days with no ozone reading.
  await page.getByText('no value in any of the model’s columns: 37').waitFor();
  for (const name of ['Temp', 'Wind']) await page.getByRole('checkbox', { name }).check();
  await page.getByLabel('Transform of Wind').selectOption('log');
  await settled(page);
  const model = JSON.parse(await download(page, 'Save model'));
  expect(model).toMatchObject({ columns: ['Ozone', 'Wind', 'Temp'], transform: { Wind: 'log' } });
  expect(model.weights).toHaveLength(2);
});

test('a file that cannot be read says why, and loses nothing', async () => {
  const page = await visit();
  await choose(
    page,
    'latin.csv',
    Buffer.from(String(fixture('data/galaxies.csv')).replace(/.*/, 'durée'), 'latin1'),
  );
  expect(await page.getByRole('alert').innerText()).toContain('not utf-8');
  await page.getByLabel('Encoding').selectOption('windows-1252');
  await settled(page);
  await choose(page, 'ragged.csv', 'x,y\n1,2\n3\n4,5\n');
  expect(await page.getByRole('alert').innerText()).toContain('Line 3 has 1 cell');
  expect(parse(await download(page, 'Download results'))[0][0]).toBe('durée');

  await choose(page, 'words.csv', 'a,b\nx,y\nz,w\n');
  await page.getByText('This table has no column of numbers').waitFor();
  await choose(page, 'codes.csv', 'id,zip\n4,90210\n9,10001\n7,60614\n');
  await page.getByText('No column of numbers looks like a measurement').waitFor();
  await choose(page, 'people.xlsx', fixture('tables/people.xlsx'));
  await page.getByLabel('Sheet').selectOption('Other');
  await page.getByText('people.xlsx, sheet “Other”: 2 rows').waitFor();
  await choose(page, 'people.parquet', fixture('tables/people.zstd.parquet'));
  await page.getByText('people.parquet: 3 rows').waitFor();
});

test('workbooks and data frames come back as their own programs show them', async () => {
  const page = await visit();
  const open = async (name: string, shape: RegExp) => {
    await choose(page, name, fixture(`tables/${name}`));
    await page.getByText(shape).waitFor();
    await settled(page);
    return parse(await download(page, 'Download results'));
  };
  await open('chart-sheet-first.xlsx', /sheet “Data”: 300 rows/);
  await page.getByRole('heading', { name: '2 clusters', exact: true }).waitFor();

  // LibreOffice put the same cells on the clipboard as it shows them.
  const shown = String(fixture('tables/visits.clipboard.txt'))
    .trim()
    .split('\n')
    .map((line) => line.split('\t'));
  const codesAndTimes = (rows: string[][]) => rows.map(([, code, , opens, stay]) => [code, opens, stay]);
  expect(codesAndTimes(await open('visits.libreoffice.xlsx', /sheet “Visits”/))).toEqual(
    codesAndTimes(shown),
  );

  const [header] = await open('index.parquet', /^index.parquet: /);
  expect(header).toContain('__index_level_0__');
  await page.getByText(/^Left out: .*__index_level_0__ \(index\)/).waitFor();
  await page.getByRole('checkbox', { name: '__index_level_0__' }).check();
  expect(JSON.parse(await download(page, 'Save model')).columns).toContain('__index_level_0__');
});

test('a very wide table is listed a part at a time, in the language that is chosen', async () => {
  const page = await visit();
  const names = Array.from({ length: 300 }, (_, column) => `g${column}`);
  const rows = Array.from({ length: 30 }, (_, row) =>
    names.map((_, column) => Math.sin((row + 1) * (column + 1))),
  );
  await choose(page, 'wide.csv', Papa.unparse([names, ...rows]));
  expect(await page.getByRole('alert').innerText()).toMatch(
    /^300 columns are chosen, .* at most 256\. Untick/,
  );
  await page.getByLabel('Use every column of numbers').click();
  await button(page, 'List more columns (240 left)').click();
  await page.getByLabel('g100', { exact: true }).check();
  await settled(page);
  await page.getByText('g11, … (+287).').waitFor();
  const heads = await table(page, 'Most unusual rows').locator('thead th').allInnerTexts();
  expect(heads.slice(3)).toEqual(['g0', 'g1', 'g2', 'g100']);

  await page.getByLabel('Language').selectOption('ko');
  await button(page, '열 더 보기(180개 남음)').waitFor();
});

test('a cancelled search leaves its best model so far, which can be taken', async () => {
  const page = await visit();
  // The click is made in the page, so that the search cannot end while it is on its way.
  const cancelled = page.waitForFunction(() => {
    const cancel = document.querySelector<HTMLElement>(
      '[data-state=fitting]:has(mixwell-demo) .progress button',
    );
    cancel?.click();
    return Boolean(cancel);
  });
  await choose(page, 'GvHD.pos.csv', fixture('data/GvHD.pos.csv'));
  await cancelled;
  await settled(page, 'stopped');
  expect(await button(page, 'Download results').isDisabled()).toBe(true);
  await button(page, 'Use the best so far').click();
  await settled(page);
  expect(parse(await download(page, 'Download results'))).toHaveLength(1 + 9083);
});
