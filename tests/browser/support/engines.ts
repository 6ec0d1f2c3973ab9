// The three browser engines behind one small interface, since each needs another driver.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createServer, type AddressInfo } from 'node:net';
import puppeteer from 'puppeteer-core';
import { afterAll, beforeAll, expect, vi } from 'vitest';
import which from 'which';
import { launchChromium } from './chromium.js';

export type Point = readonly [x: number, y: number];

export interface Tab {
  goto(url: string): Promise<unknown>;
  reload(): Promise<unknown>;
  /** Presses the mouse at the first point, and lifts it at the last. So one point is a click. */
  drag(path: readonly Point[]): Promise<unknown>;
  /** The expression's value, awaited. */
  evaluate(expression: string): Promise<unknown>;
  close(): Promise<void>;
}

interface Engine {
  name: string;
  /** What to install, if the engine is absent. */
  missing?: string;
  open(): Promise<Tab>;
}

const find = (program: string) => which.sync(program, { nothrow: true }) ?? undefined;
const firefox = process.env.MIXWELL_FIREFOX || find('firefox-esr') || find('firefox');

export const engines: Engine[] = [
  { name: 'Chromium', open: openChromium },
  { name: 'Firefox', open: openFirefox, missing: firefox ? undefined : 'firefox-esr' },
  {
    name: 'WebKit',
    open: openWebKit,
    missing: find('WebKitWebDriver') && find('xvfb-run') ? undefined : 'webkit2gtk-driver and xvfb',
  },
];

/** One tab for the suite that calls this. `eventually` polls an expression in it. */
export function tabForSuite(open: Engine['open']) {
  const tab = {} as Tab;
  beforeAll(async () => void Object.assign(tab, await open()));
  afterAll(() => tab.close?.());
  const eventually = (expression: string) => expect.poll(() => tab.evaluate(expression), { timeout: 60_000 });
  return { tab, eventually };
}

/** What Playwright's page and Puppeteer's have in common. */
interface DrivenPage extends Omit<Tab, 'drag'> {
  mouse: { move(x: number, y: number): Promise<void>; down(): Promise<void>; up(): Promise<void> };
}

async function firstTab(browser: { newPage(): Promise<DrivenPage>; close(): Promise<void> }): Promise<Tab> {
  const page = await browser.newPage();
  return {
    goto: (url) => page.goto(url),
    reload: () => page.reload(),
    async drag([first, ...rest]) {
      await page.mouse.move(...first);
      await page.mouse.down();
      for (const point of rest) await page.mouse.move(...point);
      await page.mouse.up();
    },
    evaluate: (expression) => page.evaluate(expression),
    close: () => browser.close(),
  };
}

export async function openChromium(...flags: string[]): Promise<Tab> {
  return firstTab(await launchChromium(...flags));
}

async function openFirefox(): Promise<Tab> {
  // Puppeteer turns this off, but users have it on.
  const extraPrefsFirefox = { 'security.fileuri.strict_origin_policy': true };
  return firstTab(await puppeteer.launch({ browser: 'firefox', executablePath: firefox, extraPrefsFirefox }));
}

async function freePort(): Promise<number> {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address() as AddressInfo;
  await once(server.close(), 'close');
  return port;
}

async function openWebKit(): Promise<Tab> {
  const port = await freePort();
  const driver = spawn('xvfb-run', ['--auto-servernum', 'WebKitWebDriver', `--port=${port}`], {
    stdio: 'ignore',
    detached: true, // A process group of its own, so that the display and the browser end with it.
  });
  const stop = () => void process.kill(-driver.pid!);

  async function command(path: string, body?: object, method = body ? 'POST' : 'GET') {
    const response = await fetch(`http://127.0.0.1:${port}${path}`, { method, body: JSON.stringify(body) });
    const { value } = await response.json();
    if (!response.ok) throw new Error(`WebKit: ${value.error}: ${value.message}`);
    return value;
  }

  try {
    await vi.waitFor(() => command('/status'), { timeout: 60_000 });
    const capabilities = { alwaysMatch: { timeouts: { script: 120_000 } } };
    const session = `/session/${(await command('/session', { capabilities })).sessionId}`;
    return {
      goto: (url) => command(`${session}/url`, { url }),
      reload: () => command(`${session}/refresh`, {}),
      drag(path) {
        const [first, ...rest] = path.map(([x, y]) => ({ type: 'pointerMove', x, y }));
        const actions = [
          first,
          { type: 'pointerDown', button: 0 },
          ...rest,
          { type: 'pointerUp', button: 0 },
        ];
        return command(`${session}/actions`, { actions: [{ type: 'pointer', id: 'mouse', actions }] });
      },
      evaluate: (expression) =>
        command(`${session}/execute/sync`, { script: `return ${expression}`, args: [] }),
      close: () => command(session, undefined, 'DELETE').finally(stop),
    };
  } catch (error) {
    stop();
    throw error;
  }
}
