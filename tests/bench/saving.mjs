// Each file that the app saves, at two sizes. The pictures are painted by the element's own `paint`.
import { singleFile, timeDownload, watchedPage } from './support/app.mjs';
import { withChromium } from './support/browser.mjs';
import { atMost } from './support/report.mjs';
import { withFile } from './support/system.mjs';
import { tableRows, writers } from './support/tables.mjs';

async function fromPlayground(page, points) {
  await page.goto(`${singleFile}#/playground?dataset=overlapping&sample=${points}&max-iterations=8&v=1`);
  await page.getByRole('slider').waitFor();
  const times = { 'Steps as CSV': await timeDownload(page, 'Save steps') };
  await page.getByRole('button', { name: 'Share' }).click();
  for (const name of ['PNG', 'SVG', 'GIF', 'HTML', 'embed.js']) {
    times[name] = await timeDownload(page, new RegExp(`^${name}`));
  }
  return times;
}

function fromYourData(page, rows) {
  return withFile('table.csv', writers.CSV(tableRows(rows)), async (file) => {
    await page.goto(`${singleFile}#/your-data`);
    await page.getByLabel('Choose a table').setInputFiles(file);
    await page.locator('[data-state=done]').waitFor();
    return {
      Results: await timeDownload(page, 'Download results'),
      Report: await timeDownload(page, 'Download report'),
      Model: await timeDownload(page, 'Save model'),
    };
  });
}

async function atTwoSizes(browser, save, size) {
  const times = [];
  for (const rows of [size / 10, size]) {
    const page = await watchedPage(browser);
    times.push(await save(page, rows));
    await page.close();
  }
  const [small, large] = times;
  return Object.keys(small).map((File) => ({
    File,
    Rows: size / 10,
    ms: small[File].milliseconds,
    'Ten times the rows, ms': large[File].milliseconds,
    'Tasks over 50 ms': atMost(0, small[File].longTasks.length + large[File].longTasks.length),
  }));
}

export function saving({ scale }) {
  return withChromium(async (browser) => [
    ...(await atTwoSizes(browser, fromPlayground, scale({ n: 10_000 }).n)),
    ...(await atTwoSizes(browser, fromYourData, scale({ n: 200_000 }).n)),
  ]);
}
