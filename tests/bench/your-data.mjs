// The Your data page on a large CSV, in Chromium, on the built files. Run it alone with
// `node tests/bench/your-data.mjs [rows]`.
import { mkdtemp, readFile, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { rollups, sum } from 'd3-array';
import { randomLcg, randomNormal } from 'd3-random';
import { chromium } from 'playwright-core';
import { root } from '../../scripts/shell.js';
import { chromiumPath } from '../../scripts/toolchain/chromium.js';

const COLUMNS = ['a', 'b', 'c', 'd', 'e'];
const CLUSTERS = 5;

/** Five overlapping groups of unequal spread. */
function tableText(rowCount) {
  const random = randomLcg(1);
  const normal = randomNormal.source(random)();
  const groups = Array.from({ length: CLUSTERS }, () => COLUMNS.map(() => [2.5 * normal(), 0.5 + random()]));
  const line = () =>
    groups[Math.floor(random() * CLUSTERS)].map(([mean, sd]) => (mean + sd * normal()).toFixed(4)).join();
  return [COLUMNS.join(), ...Array.from({ length: rowCount }, line)].join('\n');
}

/** Hubert and Arabie's (1985), from the counts of pairs that each labelling keeps together. */
function adjustedRandIndex(first, second) {
  const pairs = (key) =>
    sum(
      rollups(first.keys(), ({ length }) => (length * (length - 1)) / 2, key),
      ([, count]) => count,
    );
  const [a, b] = [pairs((row) => first[row]), pairs((row) => second[row])];
  const expected = (a * b) / pairs(() => 0);
  return (pairs((row) => `${first[row]} ${second[row]}`) - expected) / ((a + b) / 2 - expected);
}

/** Runs in the page: notes when each model is on screen and each task begins, from the choice of the file. */
function record() {
  const page = document.querySelector('mixwell-your-data');
  const log = (window.log = { shown: [], states: {}, longTasks: [] });
  let began;
  addEventListener('change', () => (began ??= performance.now()), true);
  const now = () => performance.now() - began;
  new PerformanceObserver((list) =>
    log.longTasks.push(...list.getEntries().map((task) => task.duration)),
  ).observe({ type: 'longtask' });
  let latest;
  new MutationObserver(async () => {
    log.states[page.dataset.state] ??= now();
    const figure = page.querySelector('mixwell-demo');
    if (!figure || figure.model === latest) return;
    const model = (latest = figure.model);
    await figure.ready;
    await new Promise(requestAnimationFrame);
    if (figure.model === model) log.shown.push({ model, time: now() });
  }).observe(page, { attributes: true, childList: true, subtree: true });
}

/** The megabytes that the browser's pages and their workers hold, as Linux counts them. */
async function megabytes(browser) {
  const session = await browser.newBrowserCDPSession();
  const { processInfo } = await session.send('SystemInfo.getProcessInfo');
  const statuses = processInfo
    .filter(({ type }) => type === 'renderer')
    .map(({ id }) => readFile(`/proc/${id}/status`, 'utf8').catch(() => ''));
  return sum(await Promise.all(statuses), (status) => /VmHWM:\s+(\d+)/.exec(status)?.[1] / 1024);
}

async function throughPage(browser, file) {
  const page = await browser.newPage({ viewport: { width: 1280, height: 900 } });
  await page.goto(`${pathToFileURL(join(root, 'dist/mixwell.html'))}#/your-data`);
  await page.locator('[data-state=empty]').waitFor();
  await page.evaluate(record);
  const before = await megabytes(browser);
  await page.getByLabel('Choose a table').setInputFiles(file);
  await page.waitForFunction(() => 'done' in window.log.states, null, { timeout: 0, polling: 500 });
  const peakMegabytes = (await megabytes(browser)) - before;
  const log = await page.evaluate(async () => {
    const { dataset, model } = document.querySelector('mixwell-your-data').analysis;
    const labelsOf = async (labeller) => [...(await labeller.predict(dataset.plotted))];
    const { states, longTasks } = window.log;
    const result = { states, longTasks: [...longTasks], rowsFitted: model.rowCount, k: model.k, shown: [] };
    for (const { model, time } of window.log.shown)
      result.shown.push({ time, labels: await labelsOf(model) });
    return { ...result, labels: await labelsOf(model) };
  });
  await page.close();
  return { ...log, peakMegabytes };
}

/** The parser alone, and then the library alone, each on a page of its own. */
async function yardsticks(browser, file) {
  const open = async () => {
    const page = await browser.newPage();
    await page.route('http://localhost/**', (route) => {
      const { pathname } = new URL(route.request().url());
      return route.fulfill(
        pathname === '/'
          ? { contentType: 'text/html', body: '<input type="file">' }
          : { path: join(root, 'dist', pathname) },
      );
    });
    await page.goto('http://localhost/');
    await page.locator('input').setInputFiles(file);
    return page;
  };
  let page = await open();
  await page.addScriptTag({ path: join(root, 'node_modules/papaparse/papaparse.min.js') });
  const parser = await page.evaluate(async () => {
    const began = performance.now();
    window.Papa.parse(await document.querySelector('input').files[0].text(), { skipEmptyLines: true });
    return performance.now() - began;
  });
  await page.close();
  page = await open();
  const library = await page.evaluate(async () => {
    const [{ fit }, { readTable }] = await Promise.all([import('/index.js'), import('/table.js')]);
    const table = await readTable(document.querySelector('input').files[0]);
    const began = performance.now();
    await fit(table, { transform: 'auto' });
    return performance.now() - began;
  });
  await page.close();
  return { parser, library };
}

/**
 * Times are in milliseconds. `firstClustering` is when a model that agrees with the final one, by an adjusted
 * Rand index of 0.9 on the plotted rows, is first on screen. `parser` is Papa Parse making strings, not numbers.
 */
export async function measureYourData(rowCount = 1e6) {
  const folder = await mkdtemp(join(tmpdir(), 'mixwell-'));
  const browser = await chromium.launch({ executablePath: await chromiumPath(), args: ['--disable-gpu'] });
  try {
    const file = join(folder, 'table.csv');
    const text = tableText(rowCount);
    await writeFile(file, text);
    const { states, shown, labels, ...others } = await throughPage(browser, file);
    const { parser, library } = await yardsticks(browser, file);
    const firstClustering =
      shown.find((early) => adjustedRandIndex(early.labels, labels) >= 0.9)?.time ?? states.done;
    const finalFit = states.labelling - states.fitting;
    return {
      fileMegabytes: text.length / 2 ** 20,
      parser,
      reading: states.fitting,
      firstClustering,
      firstClusteringOverParser: firstClustering / parser,
      library,
      finalFit,
      finalFitOverLibrary: finalFit / library,
      labelling: states.done - states.labelling,
      ...others,
    };
  } finally {
    await browser.close();
    await rm(folder, { recursive: true });
  }
}

if (import.meta.url === pathToFileURL(process.argv[1]).href)
  console.log(await measureYourData(Number(process.argv[2] ?? 1e6)));
