// The links and HTML that Share hands out. They point only at the site that made them.
import type { Attributes } from '../../element/index.js';
import { playgroundHash, writeAddress, type Lesson } from '../playground/address.js';

/** Whether nobody else can open this copy's address. */
export const isOnDevice = (): boolean =>
  location.protocol === 'file:' || ['localhost', '127.0.0.1', '[::1]'].includes(location.hostname);

/** The browser does the escaping, in a document where nothing loads or runs. */
function element(name: string, attributes: Readonly<Record<string, string>>): string {
  const node = document.implementation.createHTMLDocument().createElement(name);
  for (const [key, value] of Object.entries(attributes)) node.setAttribute(key, value);
  return node.outerHTML;
}

const here = (hash: string): string => Object.assign(new URL(location.href), { search: '', hash }).href;

export const linkTo = (lesson: Lesson): string => here(playgroundHash(lesson));

export const frameOf = (lesson: Lesson, title: string): string =>
  element('iframe', {
    src: here(`#/figure?${writeAddress(lesson)}`),
    title,
    width: '100%',
    height: '760',
    style: 'border: 0',
    loading: 'lazy',
  });

const elementsOf = (figures: readonly Attributes[], language: string): string =>
  figures
    .map((figure) => element('mixwell-demo', { ...figure, ...(language !== 'en' && { lang: language }) }))
    .join('\n');

/** The single file has no embed.js beside it, so its tag looks for one beside the author's page. */
export function tagOf(figures: readonly Attributes[], language: string): string {
  const src = import.meta.env.MODE === 'single' ? 'embed.js' : new URL('embed.js', location.href).href;
  return `${element('script', { src })}\n${elementsOf(figures, language)}`;
}

/** A whole page that needs nothing else. `script` is the text of embed.js. */
export function pageOf(
  figures: readonly Attributes[],
  language: string,
  title: string,
  script: string,
): string {
  // Inside a script, the HTML parser would act on these.
  const inline = script.replace(/<(?=\/script|!--)/gi, '\\x3C');
  return `<!doctype html>
<html lang="${language}">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="color-scheme" content="light dark">
<title>${title}</title>
<style>
main { display: flex; flex-wrap: wrap; gap: 24px; max-width: 1100px; margin: 24px auto; }
mixwell-demo { flex: 1 1 280px; }
</style>
<main>
${elementsOf(figures, 'en')}
</main>
<script>${inline}</script>
</html>
`;
}
