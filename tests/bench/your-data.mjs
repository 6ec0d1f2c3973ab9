// The Your data page on a large CSV, in Chromium, on the built files.
import { rollups, sum } from 'd3-array';
import { singleFile, takeLongTasks, timeDownload, watchedPage } from './support/app.mjs';
import { withChromium, withPage } from './support/browser.mjs';
import { atMost, figures } from './support/report.mjs';
import { peakMegabytes, withFile } from './support/system.mjs';
import { tableRows, writers } from './support/tables.mjs';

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
  const log = (window.log = { shown: [], states: {} });
  let began;
  addEventListener('change', () => (began ??= performance.now()), true);
  const now = () => performance.now() - began;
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

/** The megabytes that the browser's pages and their workers hold. */
async function megabytes(browser) {
  const session = await browser.newBrowserCDPSession();
  const { processInfo } = await session.send('SystemInfo.getProcessInfo');
  const renderers = processInfo.filter(({ type }) => type === 'renderer');
  return sum(await Promise.all(renderers.map(({ id }) => peakMegabytes(id))));
}

async function throughPage(browser, file) {
  const page = await watchedPage(browser);
  await page.goto(`${singleFile}#/your-data`);
  await page.locator('[data-state=empty]').waitFor();
  await page.evaluate(record);
  const before = await megabytes(browser);
  const input = await page.getByLabel('Choose a table').elementHandle();
  await takeLongTasks(page);
  await input.setInputFiles(file);
  await page.waitForFunction(() => 'done' in window.log.states, null, { timeout: 0, polling: 500 });
  const longTasks = await takeLongTasks(page);
  const growth = (await megabytes(browser)) - before;
  const log = await page.evaluate(async () => {
    const { dataset, model } = document.querySelector('mixwell-your-data').analysis;
    const labelsOf = async (labeller) => [...(await labeller.predict(dataset.plotted))];
    const { states } = window.log;
    const result = { states, rowsFitted: model.rowCount, k: model.k, shown: [] };
    for (const { model, time } of window.log.shown)
      result.shown.push({ time, labels: await labelsOf(model) });
    return { ...result, labels: await labelsOf(model) };
  });
  const download = await timeDownload(page, 'Download results');
  await page.close();
  return {
    ...log,
    growth,
    download: download.milliseconds,
    longTasks: [...longTasks, ...download.longTasks],
  };
}

/** Papa Parse alone, making strings and not numbers. */
async function parserAlone(page) {
  await page.addScriptTag({ url: '/node_modules/papaparse/papaparse.min.js' });
  return page.evaluate(async () => {
    const began = performance.now();
    window.Papa.parse(await document.querySelector('input').files[0].text(), { skipEmptyLines: true });
    return performance.now() - began;
  });
}

function libraryAlone(page) {
  return page.evaluate(async () => {
    const [{ createMixture, fit }, { readTable }] = await Promise.all([
      import('/dist/index.js'),
      import('/dist/table.js'),
    ]);
    // As on the page, the engine has loaded by the time the file is read.
    await createMixture({ means: [[0]], covariances: [[[1]]] });
    const table = await readTable(document.querySelector('input').files[0]);
    const began = performance.now();
    await fit(table, { transform: 'auto' });
    return performance.now() - began;
  });
}

async function measure(browser, file) {
  const { states, shown, labels, longTasks, growth, download, rowsFitted, k } = await throughPage(
    browser,
    file,
  );
  const parser = await withPage(browser, file, parserAlone);
  const library = await withPage(browser, file, libraryAlone);
  // The first model on screen that agrees with the final one on the plotted rows.
  const first = shown.find((early) => adjustedRandIndex(early.labels, labels) >= 0.9)?.time ?? states.done;
  const finalFit = states.labelling - states.fitting;
  return {
    'Rows fitted': rowsFitted,
    'Clusters found': k,
    'Papa Parse alone, ms': parser,
    'Reading, ms': states.fitting,
    'First clustering, ms': first,
    'First clustering, × Papa Parse': atMost(3, first / parser),
    'The library alone, ms': library,
    'Final fit, ms': finalFit,
    'Final fit, × the library': atMost(1.25, finalFit / library),
    'Labelling, ms': states.done - states.labelling,
    'Download results, ms': download,
    'Main-thread tasks over 50 ms': atMost(0, longTasks.length),
    'Peak memory, MB': growth,
  };
}

export async function page({ scale }) {
  const text = writers.CSV(tableRows(scale({ n: 1_000_000 }).n));
  const results = await withFile('table.csv', text, (file) =>
    withChromium((browser) => measure(browser, file)),
  );
  return figures({ 'The file, MB': text.length / 2 ** 20, ...results });
}
