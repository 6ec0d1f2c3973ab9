import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import sirv from 'sirv';
import { root } from '../../../scripts/shell.js';

/** What `npm run build` makes. */
export const built = {
  site: join(root, 'build/site'),
  dist: join(root, 'dist'),
  embed: join(root, 'dist/embed.js'),
  singleFile: join(root, 'dist/mixwell.html'),
};

interface ServeOptions {
  /** Further files by name, as text. They may be changed while the server runs. */
  pages?: Record<string, string>;
  /** Sent with every response, such as a content security policy. */
  headers?: Record<string, string>;
}

const subPath = '/some/sub-path/';
const types: Record<string, string> = { html: 'text/html', js: 'text/javascript', css: 'text/css' };

/** Serves a folder on the loopback address, under a sub-path. The `url` ends in a slash. */
export async function serve(folder: string, { pages = {}, headers = {} }: ServeOptions = {}) {
  const files = sirv(folder, { dev: true });
  const server = createServer((request, response) => {
    const { pathname } = new URL(request.url!, 'http://127.0.0.1');
    if (!pathname.startsWith(subPath)) {
      // Browsers ask any site's root for an icon, and log an error if there is none.
      return response.writeHead(pathname === '/favicon.ico' ? 204 : 404).end();
    }
    response.setHeaders(new Headers(headers));
    const name = pathname.slice(subPath.length);
    if (name in pages) {
      const type = types[name.split('.').at(-1)!] ?? 'text/plain';
      return response.setHeader('Content-Type', `${type}; charset=utf-8`).end(pages[name]);
    }
    request.url = `/${name}`;
    files(request, response);
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');

  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}${subPath}`,
    async close() {
      server.close().closeAllConnections();
      await once(server, 'close');
    },
  };
}
