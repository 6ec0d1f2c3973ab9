// The Your data page over several files and fits: nothing is lost, and a saved model tells the truth of a new table.
import { mean } from 'd3-array';
import Papa from 'papaparse';
import type { Page } from 'playwright-core';
import { expect, test } from 'vitest';
import { shoppers } from '../fixtures/tables/shoppers.js';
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

/** Saved by the page of version 0.1.0, from `shoppers()` and some far rows. It has noise, and takes the log of `spend`. */
const savedModel = String(fixture('saved/your-data-1.json'));
const NAMES = ['Students', 'Families', 'Retired'];

async function shows(page: Page, text: string | RegExp): Promise<void> {
  await page.getByText(text).first().waitFor();
  await settled(page);
}
const namesOn = (page: Page) =>
  page
    .getByLabel(/^Name of cluster/)
    .evaluateAll((boxes: HTMLInputElement[]) => boxes.map(({ value }) => value));

test('names follow their clusters, and Undo takes back a refit, a paste and a new file', async () => {
  const page = await visit();
  await choose(page, 'may.csv', Papa.unparse(shoppers()));
  await shows(page, '3 clusters');
  for (const [at, name] of NAMES.entries()) await page.getByLabel(`Name of cluster ${at + 1}`).fill(name);
  const results = await download(page, 'Download results');

  // Without age, the clusters are numbered by what they spend.
  const bySpend = ['Students', 'Retired', 'Families'];
  await page.getByRole('checkbox', { name: 'age' }).uncheck();
  await shows(page, 'Left out: age.');
  expect(await namesOn(page)).toEqual(bySpend);
  await page.getByLabel('Number of clusters').selectOption('1');
  await shows(page, 'will come back with their clusters: Students, Families, Retired.');
  await page.getByLabel('Number of clusters').selectOption('3');
  await expect.poll(() => namesOn(page)).toEqual(bySpend);

  await paste(page, 'see\nyou\ntomorrow');
  await page.getByText('This table has no column of numbers').waitFor();
  await button(page, 'Go back a step').click();
  await shows(page, 'may.csv: 240 rows');
  expect(await namesOn(page)).toEqual(bySpend);

  await choose(page, 'june.csv', Papa.unparse(shoppers({ seed: 2, count: 210, growth: 1.2 })));
  await shows(page, 'june.csv: 210 rows');
  expect(await namesOn(page)).toEqual(NAMES);

  for (let step = 0; step < 4; step++) await page.keyboard.press('Control+z');
  await shows(page, 'may.csv: 240 rows');
  expect(await button(page, 'Undo').isDisabled()).toBe(true);
  expect(await download(page, 'Download results')).toBe(results);
  await button(page, 'Redo').click();
  await shows(page, 'Left out: age.');
  expect(await violations(page)).toEqual([]);
});

test('names outlast a cancelled fit', async () => {
  const page = await visit();
  await choose(page, 'may.csv', Papa.unparse(shoppers()));
  await page.getByLabel('Name of cluster 1').fill('Students');
  for (const way of ['Go back a step', 'Fit again']) {
    // Both clicks are made in the page, so that the fit cannot end between them.
    await page.getByRole('checkbox', { name: 'visits' }).evaluate(async (box: HTMLElement) => {
      box.click();
      await box.closest<HTMLElement & { updateComplete: unknown }>('mixwell-your-data')!.updateComplete;
      document.querySelector<HTMLElement>('.progress button')!.click();
    });
    await settled(page, 'stopped');
    await button(page, way).click();
    await settled(page);
    expect(await namesOn(page)).toEqual(['Students', '', '']);
  }
});

test('a model dropped with next month’s table labels every row, and shows what has changed', async () => {
  const page = await visit();
  const june = shoppers({ seed: 2, growth: 1.3 });
  const typed = june.map(({ age, spend, visits }, row) => ({
    AGE: row % 4 === 1 ? 'unknown' : age,
    Spend: row === 3 ? 0 : spend,
    visits,
    phone: `+44 20 7946 0${100 + row}`,
  }));
  await drop(page, { 'june.csv': Papa.unparse(typed), 'may-model.json': savedModel });
  await shows(page, 'Tables are labelled by the model may-model.json');
  const used = await table(page, 'Columns and model').locator('label:has(:checked)').allInnerTexts();
  expect(used).toEqual(['AGE', 'Spend', 'visits']);
  expect(await page.getByLabel('Transform of spend').inputValue()).toBe('log');
  await page.getByText(/Cells of Spend .*: 1\. “0” is in row 4\./).waitFor();
  await page.getByText(/Cells of AGE .*: 60\. “unknown” is in rows 2, 6, 10/).waitFor();
  expect(await page.getByRole('alert').count()).toBe(0);

  const rows = parse(await download(page, 'Download results')).slice(1);
  const strays = rows.filter((row, at) => row[5] !== NAMES[at % 3]);
  // A row in the tail of its group may be taken as noise.
  expect(strays.length).toBeLessThan(8);
  expect(strays.filter((row) => row[5] !== 'noise')).toEqual([]);
  expect(rows[3].slice(1, 6)).toEqual(['0', String(june[3].visits), "'+44 20 7946 0103", '1', 'Students']);
  await page.getByText(/an apostrophe .* 240, such as '\+44 20 7946 0100/).waitFor();

  const families = june.filter((_, row) => row % 3 === 1);
  const now = Math.exp(mean(families, ({ spend }) => Math.log(spend)));
  const then = Math.exp(JSON.parse(savedModel).means[1][1]);
  const logLikelihood = rows.reduce((sum, row) => sum + Number(row.at(-1)), 0);
  expect(await violations(page)).toEqual([]);
  const report = await page.context().newPage();
  await report.setContent(await download(page, 'Download report'));
  for (const view of [page, report]) {
    const cell = await table(view, 'Clusters').locator('tbody tr:nth-child(2) td').nth(2).innerText();
    const [shown, beside] = cell.split('model:').map((text) => Number(text.replace(',', '')));
    expect([shown / now, beside / then]).toEqual([expect.closeTo(1, 1), expect.closeTo(1, 2)]);
    await view.getByText(`per row is ${(logLikelihood / 240).toFixed(2).replace('-', '−')} here`).waitFor();
  }
  expect(await report.locator('body').innerText()).not.toContain('unknown');
});

test('a file that is no model is named for what it is, and nothing is lost', async () => {
  const page = await visit();
  await drop(page, { 'may.csv': Papa.unparse(shoppers()), 'model.json': savedModel });
  await settled(page);
  const says = (text: RegExp) => page.getByRole('alert').filter({ hasText: text }).waitFor();
  await choose(page, 'june.csv', Papa.unparse(shoppers()), 'Open model');
  await says(/^june.csv is a table, not a model\. To cluster it, use “Choose a table”/);
  await choose(page, 'photo.jpg', Buffer.from([0xff, 0xd8, 0xff, 0xe0, 0, 16]), 'Open model');
  await says(/^photo.jpg is not a model/);
  await choose(page, 'half.json', savedModel.slice(0, 300), 'Open model');
  await says(/^half.json is a model that has been cut short/);
  const counts = { kinds: { spend: 'poisson' }, distributions: { spend: { kind: 'poisson', rates: [1] } } };
  const ofCounts = {
    ...JSON.parse(savedModel),
    ...counts,
    formatVersion: 3,
    columns: ['spend'],
    transform: {},
    k: 1,
    weights: [1],
    noise: 0,
  };
  await choose(page, 'counts.json', JSON.stringify(ofCounts), 'Open model');
  await says(/^counts.json models categories, counts or a regression/);
  await drop(page, { 'a.csv': 'x\n1\n2', 'b.csv': 'x\n3\n4' });
  await says(/^2 files came at once/);
  expect(await namesOn(page)).toEqual(NAMES);
});

test('the report of a wide sheet fits A4, and names the sheet and the clusters’ numbers', async () => {
  const page = await visit();
  await choose(page, 'people.xlsx', fixture('tables/people.xlsx'));
  await page.getByLabel('Sheet').selectOption('Other');
  await shows(page, 'sheet “Other”');
  expect(await download(page, 'Download report')).toContain('Clusters in people.xlsx, sheet “Other”');

  const months = Array.from({ length: 10 }, (_, month) => shoppers({ seed: month + 1 }));
  const names = months.map((_, month) => `average_spend_with_tax_in_month_${month + 1}`);
  const rows = months[0].map((_, row) => [
    ...months.map((records) => records[row].spend),
    `Northern sales district ${row % 12}`,
  ]);
  await choose(page, 'wide.csv', Papa.unparse([[...names, 'district'], ...rows]));
  await shows(page, 'wide.csv: 240 rows');
  await page.getByLabel('Name of cluster 2').fill('Retired people who come most weeks');
  const report = await page.context().newPage();
  // A4 is 210 mm wide, less the report's margins, at 96 pixels to the inch.
  const width = Math.floor(((210 - 2 * 14) / 25.4) * 96);
  await report.setViewportSize({ width, height: 1000 });
  await report.emulateMedia({ media: 'print' });
  await report.setContent(await download(page, 'Download report'));
  expect(await report.evaluate(() => document.documentElement.scrollWidth)).toBeLessThanOrEqual(width);
  const heads = await table(report, 'Clusters').locator('thead th').allInnerTexts();
  expect(heads.filter((head) => names.includes(head))).toEqual(names);
  const labels = await report.locator('tbody th', { hasText: 'Retired' }).allInnerTexts();
  expect(new Set(labels)).toEqual(new Set(['2 Retired people who come most weeks']));
});

test('where rows are copies, more clusters do not become the best by being chosen', async () => {
  const page = await visit();
  const copies = shoppers()
    .slice(0, 150)
    .flatMap(({ age, spend }) => Array.from({ length: 5 }, () => ({ age, spend })));
  await choose(page, 'joined.csv', Papa.unparse(copies));
  await shows(page, 'exact copies');
  const best = page.getByRole('button', { name: /^best;/ });
  const label = await best.getAttribute('aria-label');
  await page.getByRole('button', { name: /k = 8, VVV/ }).click();
  await shows(page, '8 clusters');
  expect(await best.getAttribute('aria-label')).toBe(label);
  expect(await page.getByText('exact copies').count()).toBe(1);
});
