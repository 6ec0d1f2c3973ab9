import { type TemplateResult, html } from 'lit';
import { modelNamesOf } from '../column-names.js';
import type { Dataset } from '../dataset.js';
import type { Outcome } from '../outcome.js';
import type { ListedRow } from '../worker/assignment.js';
import { type Look, clusterLabel, count, percent } from './common.js';
import { table } from './table.js';

/** Of a wider table, only the model's columns are shown, and the first few, which may name the row. */
const MOST_COLUMNS = 40;
const LEADING_COLUMNS = 3;

/** The rows that deserve a second look: the least certain, and the most unusual. */
export function rowsView({ profiles }: Dataset, outcome: Outcome, look: Look): TemplateResult {
  const { text } = look;
  const { leastCertain, outliers } = outcome.findings;
  const used = modelNamesOf(profiles, outcome.model.columns);
  const shown = [...profiles.keys()]
    .filter((at) => profiles.length <= MOST_COLUMNS || at < LEADING_COLUMNS || used.has(profiles[at].name))
    .slice(0, MOST_COLUMNS);
  const chance = (cluster: number, probability: number): TemplateResult =>
    html`${clusterLabel(cluster, outcome, look)} <span class="hint">${percent(probability)}</span>`;
  const list = (
    label: string,
    rows: readonly ListedRow[],
    heading: string,
    detail: (row: ListedRow) => unknown,
  ): TemplateResult =>
    table(
      label,
      [text('row'), text('clusterHeading'), heading, ...shown.map((at) => profiles[at].name)],
      rows.map(
        (row) =>
          html`<tr>
            <th scope="row">${count(row.row)}</th>
            <td>${chance(row.cluster, row.probability)}</td>
            <td>${detail(row)}</td>
            ${shown.map((at) => html`<td class="values">${row.cells[at]}</td>`)}
          </tr>`,
      ),
    );
  return html`<section>
      <h2>${text('leastCertain')}</h2>
      ${
        leastCertain.length > 0
          ? list(text('leastCertain'), leastCertain, text('runnerUp'), (row) =>
              chance(row.runnerUp, row.runnerUpProbability),
            )
          : html`<p class="hint">${text('allCertain')}</p>`
      }
    </section>
    <section>
      <h2>${text('outliers')}</h2>
      <p class="hint">${text('outlierHelp')}</p>
      ${list(text('outliers'), outliers, text('score'), (row) => percent(row.outlierScore, 2))}
    </section>`;
}
