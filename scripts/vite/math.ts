import { readFile } from 'node:fs/promises';
import temml from 'temml';
import type { Plugin } from 'vite';

const equation = /\\\((.+?)\\\)|\\\[(.+?)\\\]/gs;

/** Serves `page.html?math`: the file's text, with the TeX in \( \) and \[ \] turned into MathML. */
export function math(): Plugin {
  // Under a name that ends in .html, Vite would take the module for a page of the site.
  const suffix = '.math.js';
  return {
    name: 'mixwell:math',
    enforce: 'pre',
    resolveId: {
      filter: { id: /\.html\?math$/ },
      async handler(id, importer) {
        const file = await this.resolve(id.replace(/\?math$/, ''), importer);
        return file && `\0${file.id}${suffix}`;
      },
    },
    load: {
      filter: { id: /^\0.*\.html\.math\.js$/ },
      async handler(id) {
        const file = id.slice(1, -suffix.length);
        this.addWatchFile(file);
        const html = (await readFile(file, 'utf8')).replace(equation, (_, inline?: string, block?: string) =>
          temml.renderToString(inline ?? block ?? '', { displayMode: !inline, throwOnError: true }),
        );
        return `export default ${JSON.stringify(html)};`;
      },
    },
  };
}
