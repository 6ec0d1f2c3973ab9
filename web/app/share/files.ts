import { Reader } from '../../element/settings/attributes.js';
import { pageOf } from './markup.js';
import { makePng } from './raster.js';
import type { Subject } from './subject.js';

interface Order extends Subject {
  readonly language: string;
  readonly title: string;
  readonly signal: AbortSignal;
}

interface FileKind {
  readonly label: string;
  readonly name: string;
  make(order: Order): Promise<Blob>;
}

const embedSource = async (): Promise<string> => (await import('virtual:embed-source')).default;

/** What Share can save, by the key of its message. The larger writers load when they are first needed. */
export const files = {
  gif: {
    label: 'GIF',
    name: 'mixwell.gif',
    async make({ picture, figures: [figure], signal }) {
      return (await import('./gif.js')).makeGif(picture, new Reader(figure).flag('half-steps'), signal);
    },
  },
  png: { label: 'PNG', name: 'mixwell.png', make: ({ picture }) => makePng(picture) },
  svg: {
    label: 'SVG',
    name: 'mixwell.svg',
    make: async ({ picture, title }) => (await import('./svg.js')).makeSvg(picture, title),
  },
  html: {
    label: 'HTML',
    name: 'mixwell-figure.html',
    make: async ({ figures, language, title }) =>
      new Blob([pageOf(figures, language, title, await embedSource())], { type: 'text/html' }),
  },
  script: {
    label: 'embed.js',
    name: 'embed.js',
    make: async () => new Blob([await embedSource()], { type: 'text/javascript' }),
  },
} satisfies Record<string, FileKind>;
