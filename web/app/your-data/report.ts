import { type TemplateResult, html, nothing, render } from 'lit';
import { readPalette } from '../../element/surroundings.js';
import type { Mixture } from '../../lib/types/mixture.js';
import { dataAddressOf, makePng } from '../share/raster.js';
import type { Dataset } from './dataset.js';
import { type Text, textIn } from './messages/index.js';
import { selectColumns } from './model-input.js';
import type { Outcome } from './outcome.js';
import baseStyles from '../styles/base.css?inline';
import reportStyles from './report.css?inline';
import resultStyles from './results.css?inline';
import { clustersView, crossTableView } from './views/clusters.js';
import { type Look, count, describeStructure } from './views/common.js';
import { comparisonView } from './views/comparison.js';
import { defaultAxes } from './views/figures.js';
import { basisView, convergenceOf, headline, shapeOf, tableName } from './views/summary.js';
import { fitNotes, oddCellNotes, warningsView } from './views/warnings.js';
import type { Work } from './work.js';

interface Picture {
  readonly label: string;
  readonly address: string;
}

/** One HTML file with no script. Its plots are pixels, and no row or cell of the table is written out. */
export async function reportOf(
  work: Work,
  dataset: Dataset,
  outcome: Outcome,
  language: string,
): Promise<Blob> {
  const text = textIn(language);
  // Off screen, and light whatever the page's theme.
  const stage = document.body.appendChild(document.createElement('div'));
  stage.lang = language;
  stage.inert = true;
  stage.setAttribute('theme', 'light');
  stage.style.cssText = 'position: fixed; left: -200vw; top: 0; width: 800px; --mixwell-background: #fff';
  try {
    const look = { text, palette: readPalette(stage), isOnPaper: true };
    const pictures = await picturesOf(stage, dataset, outcome.model, text);
    const report = document.implementation.createHTMLDocument(
      text('reportTitle', { name: tableName(dataset, text) }),
    );
    report.documentElement.lang = language;
    report.body.className = 'your-data';
    render(reportBody(work, dataset, outcome, pictures, look), report.body);
    // Lit leaves comments as markers. The styles are joined as text, which a strict policy on this page allows.
    const markup = report.documentElement.outerHTML.replace(/<!--(?:\?lit\$\d+\$)?-->/g, '');
    const head = `<meta charset="utf-8"><meta name="viewport" content="width=device-width"><style>${baseStyles}${reportStyles}${resultStyles}</style>`;
    return new Blob(['<!doctype html>', markup.replace('<head>', () => `<head>${head}`)], {
      type: 'text/html',
    });
  } finally {
    stage.remove();
  }
}

async function picturesOf(
  stage: HTMLElement,
  { plotted }: Dataset,
  model: Mixture,
  text: Text,
): Promise<Picture[]> {
  const { columns } = model;
  const views: [label: string, axes?: string][] = [
    [defaultAxes(model) ? text('principalAxes') : columns.join(', '), defaultAxes(model)],
  ];
  // Neighbouring pairs show each of the first columns once.
  for (let first = 0; columns.length > 2 && first < Math.min(columns.length, 6); first += 2) {
    const pair = Math.min(first, columns.length - 2);
    views.push([columns.slice(pair, pair + 2).join(', '), `${pair + 1} ${pair + 2}`]);
  }
  const pictures: Picture[] = [];
  for (const [label, axes] of views) {
    const figure = document.createElement('mixwell-demo');
    figure.state = { views: 'plot', controls: '', theme: 'light', ...(axes && { axes }) };
    figure.data = selectColumns(plotted, columns);
    figure.model = model;
    stage.replaceChildren(figure);
    await figure.ready;
    pictures.push({
      label: text('plotOf', { axes: label }),
      address: await dataAddressOf(await makePng(figure)),
    });
  }
  return pictures;
}

function reportBody(
  { search, settings, opened }: Work,
  dataset: Dataset,
  outcome: Outcome,
  pictures: readonly Picture[],
  look: Look,
): TemplateResult {
  const { text } = look;
  const { model, crossTable } = outcome;
  const { notes } = dataset.numbers;
  const warnings = [...oddCellNotes(dataset, look), ...fitNotes(outcome, text)];
  if (notes.length > 0) warnings.push(text('reportNotes', { count: notes.length }));
  const how = (setting: unknown): string => (setting === 'auto' && !opened ? ` (${text('automatic')})` : '');
  const transforms = Object.entries(model.transform).map(([name, transform]) => `${transform}(${name})`);
  const scoreOf = (score: number, { rowCount }: { rowCount: number }): Record<string, string> => ({
    score: count(score),
    rows: count(rowCount),
  });
  const facts = [
    ...(opened ? [[text('savedModel'), opened.fileName]] : []),
    [text('k'), `${model.k}${how(settings.k)}`],
    [text('structure'), describeStructure(model.covariance, text) + how(settings.covariance)],
    [text('transform'), (transforms.join(', ') || text('none')) + how(settings.transform)],
    ...(opened
      ? [
          [
            text('logLikelihood'),
            text('ofThisTable', scoreOf(outcome.findings.logLikelihood, dataset.numbers)),
          ],
          [text('modelLogLikelihood'), text('ofOwnTable', scoreOf(model.logLikelihood, model))],
        ]
      : [
          [text('logLikelihood'), count(model.logLikelihood)],
          ['BIC', count(model.bic)],
        ]),
  ];
  const section = (title: string, content: unknown): TemplateResult =>
    html`<section>
      <h2>${title}</h2>
      ${content}
    </section>`;
  const images = pictures.map(({ label, address }) => html`<img alt=${label} src=${address} />`);
  return html`<main>
    <h1>${text('reportTitle', { name: tableName(dataset, text) })}</h1>
    <p class="hint">${shapeOf(dataset, text)}</p>
    ${section(headline(model, text), [basisView(dataset, model, outcome, text), warningsView([], warnings, text)])}
    ${images[0]} ${section(text('clusters'), clustersView(outcome, look))}
    ${crossTable ? section(text('crossTable'), crossTableView(crossTable, outcome, look)) : nothing}
    ${images.slice(1)}
    ${section(
      text('settings'),
      html`<dl>
          ${facts.map(
            ([name, value]) =>
              html`<dt>${name}</dt>
                <dd>${value}</dd>`,
          )}
        </dl>
        <p>${convergenceOf(outcome, text)}</p>`,
    )}
    ${
      search && !opened && search.candidates.length > 1
        ? section(text('bic'), [
            html`<p class="hint">${text('bicHelp')}</p>`,
            comparisonView(search.candidates, model, look),
          ])
        : nothing
    }
    <p class="hint">${text('reportFooter')}</p>
  </main>`;
}
