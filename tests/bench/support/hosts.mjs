// Takes a measure where the library has not run before: in a new Node process, or a new page of Chromium.
import { fileURLToPath } from 'node:url';
import { withPage } from './browser.mjs';
import { runOnFile, withFile } from './system.mjs';

const child = fileURLToPath(new URL('child.mjs', import.meta.url));

/** `measure` names a function of measures.mjs. */
export const inNode = (measure, { values, width }, options) =>
  runOnFile([process.execPath, child, measure, width, JSON.stringify(options)], values);

async function takeInPage({ measure, width, options }) {
  const values = new Float64Array(await document.querySelector('input').files[0].arrayBuffer());
  const measures = await import('/tests/bench/support/measures.mjs');
  return measures[measure]({ values, width }, options);
}

export const inChromium = (browser, measure, { values, width }, options) =>
  withFile('values', values, (file) =>
    withPage(browser, file, (page) => page.evaluate(takeInPage, { measure, width, options })),
  );
