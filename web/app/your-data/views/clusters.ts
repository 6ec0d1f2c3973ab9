import { type TemplateResult, html, nothing } from 'lit';
import { live } from 'lit/directives/live.js';
import { formatNumber } from '../../../draw/format.js';
import type { Outcome } from '../analysis.js';
import type { Profiles } from '../profiles.js';
import type { CrossTable } from '../worker/assignment.js';
import { type Look, clusterLabel, colorOf, count, percent, swatch, table } from './common.js';

/** Each cluster's size and profile. With `rename`, the names can be edited. */
export function clustersView(
  outcome: Outcome,
  look: Look,
  rename?: (cluster: number, name: string) => void,
): TemplateResult {
  const { text } = look;
  const { model, findings, intervals, names } = outcome;
  const total = findings.sizes.reduce((sum, size) => sum + size);
  const nameCell = (cluster: number): TemplateResult =>
    rename && cluster < model.k
      ? html`${swatch(colorOf(cluster, outcome, look))}<input
            type="text"
            aria-label=${text('nameOf', { number: cluster + 1 })}
            placeholder=${text('cluster', { number: cluster + 1 })}
            .value=${live(names[cluster] ?? '')}
            @input=${(event: Event) => rename(cluster, (event.target as HTMLInputElement).value)}
          />`
      : clusterLabel(cluster, outcome, look);
  const weightCell = (cluster: number): TemplateResult =>
    cluster < model.k && intervals
      ? html`<td>
          ${percent(model.weights[cluster], 1)}<small
            >[${percent(intervals.weights.lower[cluster], 1)},
            ${percent(intervals.weights.upper[cluster], 1)}]</small
          >
        </td>`
      : html`<td>${percent(model.noise, 1)}</td>`;
  const rows = findings.sizes.map(
    (size, cluster) =>
      html`<tr>
        <th scope="row">${nameCell(cluster)}</th>
        <td>${count(size)}<small>${percent(size / total)}</small></td>
        ${intervals ? weightCell(cluster) : nothing}
        ${model.columns.map((_, column) => html`<td>${cluster < model.k ? profileCell(outcome, cluster, column, look) : nothing}</td>`)}
      </tr>`,
  );
  const head = [
    text('clusterHeading'),
    text('rows'),
    ...(intervals ? [text('weight')] : []),
    ...model.columns,
  ];
  return html`<p class="hint">
      ${text('profileHelp')} ${model.noise > 0 ? text('noiseHelp') : nothing}
      ${intervals ? text('intervalHelp') : nothing}
    </p>
    ${table(text('clusters'), head, rows, 'profiles')}`;
}

/** The span of a column's bars, and the last digit that its narrowest cluster makes worth showing. */
function scaleOf(
  { lower, upper }: Profiles,
  column: number,
): { least: number; span: number; resolution: number } {
  const least = Math.min(...lower.map((values) => values[column]));
  const span = Math.max(...upper.map((values) => values[column])) - least || 1;
  const narrowest = Math.min(...upper.map((values, cluster) => values[column] - lower[cluster][column]));
  const resolution = Math.max(narrowest / 20, span / 1e4);
  return { least, span, resolution };
}

function profileCell(outcome: Outcome, cluster: number, column: number, look: Look): TemplateResult {
  const { profiles, intervals } = outcome;
  const { least, span, resolution } = scaleOf(profiles, column);
  const [lower, centre, upper] = [profiles.lower, profiles.centres, profiles.upper].map(
    (values) => values[cluster][column],
  );
  const x = (value: number): string => (4 + (80 * (value - least)) / span).toFixed(1);
  const show = (value: number): string =>
    resolution >= 1 && Math.abs(value) < 1e15
      ? count(value).replace('-', '−')
      : formatNumber(value, resolution);
  const color = colorOf(cluster, outcome, look);
  const interval =
    intervals &&
    [intervals.centres.lower, intervals.centres.upper].map((values) => show(values[cluster][column]));
  return html`${show(centre)}
    <svg class="bar" viewBox="0 0 88 8" role="img" aria-label="${show(lower)} – ${show(upper)}">
      <path d="M4 4H84" stroke=${look.palette.grid} stroke-width="2" />
      <path
        d="M${x(lower)} 4H${x(upper)}"
        stroke=${color}
        stroke-width="4"
        stroke-linecap="round"
        opacity="0.45"
      />
      <circle cx=${x(centre)} cy="4" r="3.5" fill=${color} />
    </svg>
    ${interval ? html`<small>[${interval.join(', ')}]</small>` : nothing}`;
}

export function crossTableView(
  { column, levels, counts }: CrossTable,
  outcome: Outcome,
  look: Look,
): TemplateResult {
  const { text } = look;
  const rows = counts.map((row, cluster) => {
    const most = Math.max(...row, 1);
    return html`<tr>
      <th scope="row">${clusterLabel(cluster, outcome, look)}</th>
      ${row.map((rows) => html`<td class=${rows === most ? 'most' : rows === 0 ? 'zero' : ''}>${count(rows)}</td>`)}
    </tr>`;
  });
  return table(
    text('crossTable'),
    [column, ...levels.map((level) => level || text('blank'))],
    rows,
    'counts',
  );
}
