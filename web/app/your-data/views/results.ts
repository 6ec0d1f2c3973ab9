import { type TemplateResult, html, nothing } from 'lit';
import { guard } from 'lit/directives/guard.js';
import { menu } from '../../../element/widgets.js';
import type { CovarianceCode } from '../../../lib/types/options.js';
import type { Analysis } from '../analysis.js';
import type { Dataset } from '../dataset.js';
import type { Outcome } from '../outcome.js';
import { clustersView, crossTableView } from './clusters.js';
import type { Look } from './common.js';
import { comparisonView } from './comparison.js';
import { plotView } from './figures.js';
import { settingsView } from './settings.js';
import { sheetMenu } from './source.js';
import { basisView, headline, shapeOf } from './summary.js';
import { fitNotes, oddCellNotes, warningsView } from './warnings.js';

/** From the headline down to the settings: what shows as soon as it is known. */
export function resultsView(analysis: Analysis, dataset: Dataset, look: Look): TemplateResult {
  const { text } = look;
  const { model, outcome } = analysis;
  const { search, opened } = analysis.work;
  const candidates = opened ? [] : ((search ?? model)?.candidates ?? []);
  const warnings = outcome ? [...oddCellNotes(dataset, look), ...fitNotes(outcome, text)] : [];
  const title =
    model && (outcome || opened ? headline(model, text) : text('soFar', { headline: headline(model, text) }));
  const listed = outcome ?? analysis.outdated;
  const choose = (k: number, covariance: CovarianceCode): void => {
    void analysis.choose(k, covariance);
    document.querySelector('.your-data .overview')?.scrollIntoView({ block: 'nearest' });
  };
  return html`<section class="overview ${model || analysis.task ? 'plotted' : ''}">
      <div>
        <p class="hint">${title ? shapeOf(dataset, text) : nothing}</p>
        ${sheetMenu(analysis, text)}
        <h2 aria-live="polite">${title ?? shapeOf(dataset, text)}</h2>
        ${model ? basisView(dataset, model, outcome, text) : nothing}
        ${warningsView(dataset.numbers.notes, warnings, text)}
      </div>
      <div>${model ? plotView(dataset, model, text) : nothing}</div>
    </section>
    <div ?inert=${!outcome}>
      ${listed ? [clustersSection(analysis, listed, look), crossSection(analysis, dataset, listed, look)] : nothing}
    </div>
    ${settingsView(analysis, dataset, text)}
    ${
      model && candidates.length > 1
        ? html`<section>
            <h2>${text('bic')}</h2>
            <p class="hint">${text('bicHelp')} ${search ? text('bicChoose') : nothing}</p>
            ${guard([search, model, text], () => comparisonView(candidates, model, look, search && choose))}
          </section>`
        : nothing
    }`;
}

function clustersSection(analysis: Analysis, outcome: Outcome, look: Look): TemplateResult {
  const { text } = look;
  // An opened model was fitted to other rows, so resampling these would say nothing of its precision.
  const canResample = !outcome.intervals && !outcome.observed;
  return html`<section>
    <div class="row heading">
      <h2>${text('clusters')}</h2>
      ${
        canResample
          ? html`<button ?disabled=${Boolean(analysis.task)} @click=${() => analysis.resample()}>
              ${text('intervals')}
            </button>`
          : nothing
      }
    </div>
    ${clustersView(outcome, look, (cluster, name) => analysis.rename(cluster, name))}
  </section>`;
}

function crossSection(analysis: Analysis, { profiles }: Dataset, outcome: Outcome, look: Look): unknown {
  const { text } = look;
  const { crossTable } = outcome;
  const choices = profiles
    .filter(({ isCategorical }) => isCategorical)
    .map(({ name }) => [name, name] as const);
  if (choices.length === 0) return nothing;
  const choose = (column: string): void => {
    if (column) void analysis.crossWith(profiles.findIndex(({ name }) => name === column));
  };
  return html`<section>
    <div class="row heading">
      <h2>${text('crossTable')}</h2>
      ${menu(text('column'), crossTable?.column ?? '', crossTable ? choices : [['', text('chooseColumn')], ...choices], choose)}
    </div>
    ${crossTable ? crossTableView(crossTable, outcome, look) : nothing}
  </section>`;
}
