import { chromium, type Browser, type Page } from 'playwright-core';
import { chromiumPath } from '../../../scripts/toolchain/chromium.js';

export async function launchChromium(...flags: string[]): Promise<Browser> {
  return chromium.launch({
    executablePath: await chromiumPath(),
    args: ['--disable-gpu', '--disable-quic', ...flags],
  });
}

/** Lists that fill with a page's errors and warnings, and with the addresses it asks a server or disk for. */
export function watch(page: Page): { errors: string[]; requests: string[] } {
  const errors: string[] = [];
  const requests: string[] = [];
  page.on('pageerror', (error) => errors.push(error.message));
  page.on('console', (message) => {
    if (['error', 'warning'].includes(message.type())) errors.push(message.text());
  });
  page.on('request', (request) => {
    if (!/^(blob|data):/.test(request.url())) requests.push(request.url());
  });
  return { errors, requests };
}
