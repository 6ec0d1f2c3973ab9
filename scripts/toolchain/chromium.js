import { existsSync } from 'node:fs';
import which from 'which';
import { runPackage, TaskError } from '../shell.js';

const usualPlaces = [
  'chromium',
  'chromium-browser',
  'google-chrome',
  '/Applications/Google Chrome.app/Contents/MacOS/Google Chrome',
];

/** The browser for the tests: the one named by MIXWELL_CHROMIUM, an installed one, or Playwright's download. */
export async function chromiumPath() {
  const installed =
    process.env.MIXWELL_CHROMIUM ||
    usualPlaces.map((place) => which.sync(place, { nothrow: true })).find(Boolean);
  if (installed) return installed;

  const downloaded = (await import('playwright-core')).chromium.executablePath();
  if (!existsSync(downloaded)) {
    await runPackage('playwright-core', ['install', '--no-shell', 'chromium']).catch(() => {
      throw new TaskError(
        'The tests need Chromium or Chrome, and it could not be downloaded. Install one ' +
          '(on Debian: apt-get install chromium), or give its path in MIXWELL_CHROMIUM.',
      );
    });
  }
  return downloaded;
}
