import { max, min, sum } from 'd3-array';
import { type TemplateResult, html, nothing, svg } from 'lit';
import { live } from 'lit/directives/live.js';
import { formatNumber } from '../../../draw/format.js';
import { namesOf } from '../cluster-names.js';
import type { Outcome } from '../outcome.js';
import type { Profiles } from '../profiles.js';
import type { CrossTable } from '../worker/assignment.js';
import { type Look, clusterLabel, colorOf, count, percent, swatch } from './common.js';
import { wideTable } from './table.js';

/** Each cluster's size and profile. With `rename`, the names can be edited. */
export function clustersView(
  outcome: Outcome,
  look: Look,
  rename?: (cluster: number, name: string) => void,
): TemplateResult {
  const { text } = look;
  const { model, findings, intervals, observed, naming } = outcome;
  const names = namesOf(naming);
  const total = sum(findings.sizes);
  const weightOf = (cluster: number): number => (cluster < model.k ? model.weights[cluster] : model.noise);
  const nameCell = (cluster: number): TemplateResult =>
    rename && cluster < model.k
      ? html`${swatch(colorOf(cluster, outcome, look))}<span class="number">${cluster + 1}</span
          ><input
            type="text"
            aria-label=${text('nameOf', { number: cluster + 1 })}
            placeholder=${text('addName')}
            .value=${live(names[cluster])}
            @input=${(event: Event) => rename(cluster, (event.target as HTMLInputElement).value)}
          />`
      : clusterLabel(cluster, outcome, look);
  const sizeCell = (size: number, cluster: number): TemplateResult =>
    html`${count(size)}<small>${percent(size / total)}</small>
      ${observed ? html`<small>${text('inModel', { value: percent(weightOf(cluster)) })}</small>` : nothing}`;
  const weightCell = (cluster: number): TemplateResult => {
    const bounds = intervals && cluster < model.k && [intervals.weights.lower, intervals.weights.upper];
    return html`${percent(weightOf(cluster), 1)}
    ${bounds ? html`<small>[${bounds.map((weights) => percent(weights[cluster], 1)).join(', ')}]</small>` : nothing}`;
  };
  const rows = findings.sizes.map((size, cluster) => [
    html`<th scope="row">${nameCell(cluster)}</th>`,
    ...[
      sizeCell(size, cluster),
      ...(intervals ? [weightCell(cluster)] : []),
      ...model.columns.map((_, column) =>
        cluster < model.k ? profileCell(outcome, cluster, column, look) : nothing,
      ),
    ].map((content) => html`<td>${content}</td>`),
  ]);
  const head = [
    text('clusterHeading'),
    text('rows'),
    ...(intervals ? [text('weight')] : []),
    ...model.columns,
  ];
  return html`<p class="hint">
      ${text(observed ? 'observedHelp' : 'profileHelp')} ${model.noise > 0 ? text('noiseHelp') : nothing}
      ${intervals ? text('intervalHelp') : nothing}
    </p>
    ${wideTable(
      {
        label: text('clusters'),
        kind: 'profiles',
        head,
        rows,
        stubWidth: 1,
        columnsOnPaper: intervals ? 4 : 5,
      },
      look.isOnPaper,
    )}
    ${
      rename && naming.unplaced.length > 0
        ? html`<p class="hint">${text('unplacedNames', { names: naming.unplaced.join(', ') })}</p>`
        : nothing
    }`;
}

/** The span of a column's bars, and the last digit that the model's narrowest cluster makes worth showing. */
function scaleOf(
  { profiles, observed = profiles }: Outcome,
  column: number,
): { least: number; span: number; resolution: number } {
  const { lower, upper } = profiles;
  const least = min([...lower, ...observed.lower], (values) => values[column])!;
  const span = max([...upper, ...observed.upper], (values) => values[column])! - least || 1;
  const narrowest = min(upper, (values, cluster) => values[column] - lower[cluster][column])!;
  return { least, span, resolution: Math.max(narrowest / 20, span / 1e4) };
}

function profileCell(outcome: Outcome, cluster: number, column: number, look: Look): TemplateResult {
  const { profiles, observed, intervals } = outcome;
  const { least, span, resolution } = scaleOf(outcome, column);
  const x = (value: number): string => (4 + (80 * (value - least)) / span).toFixed(1);
  const show = (value: number): string =>
    resolution >= 1 && Math.abs(value) < 1e15
      ? count(value).replace('-', '−')
      : formatNumber(value, resolution);
  const bar = (of: Profiles, color: string): TemplateResult => {
    const [lower, centre, upper] = [of.lower, of.centres, of.upper].map((values) => values[cluster][column]);
    const isKnown = !Number.isNaN(centre);
    const marks = svg`<path d="M${x(lower)} 4H${x(upper)}" stroke=${color} stroke-width="4" stroke-linecap="round" opacity="0.45" />
      <circle cx=${x(centre)} cy="4" r="3.5" fill=${color} />`;
    return html`<svg
      class="bar"
      viewBox="0 0 88 8"
      role="img"
      aria-label=${isKnown ? `${show(lower)} – ${show(upper)}` : look.text('none')}
    >
      <path d="M4 4H84" stroke=${look.palette.grid} stroke-width="2" />
      ${isKnown ? marks : nothing}
    </svg>`;
  };
  const centre = (observed ?? profiles).centres[cluster][column];
  const interval =
    intervals &&
    [intervals.centres.lower, intervals.centres.upper].map((values) => show(values[cluster][column]));
  return html`${Number.isNaN(centre) ? '–' : show(centre)}
  ${bar(observed ?? profiles, colorOf(cluster, outcome, look))}
  ${
    observed
      ? html`${bar(profiles, look.palette.noise)}
          <small>${look.text('inModel', { value: show(profiles.centres[cluster][column]) })}</small>`
      : nothing
  }
  ${interval ? html`<small>[${interval.join(', ')}]</small>` : nothing}`;
}

export function crossTableView(
  { column, levels, counts }: CrossTable,
  outcome: Outcome,
  look: Look,
): TemplateResult[] {
  const { text } = look;
  const rows = counts.map((row, cluster) => {
    const most = Math.max(...row, 1);
    return [
      html`<th scope="row">${clusterLabel(cluster, outcome, look)}</th>`,
      ...row.map(
        (rows) => html`<td class=${rows === most ? 'most' : rows === 0 ? 'zero' : ''}>${count(rows)}</td>`,
      ),
    ];
  });
  const head = [column, ...levels.map((level) => level || text('blank'))];
  return wideTable(
    { label: text('crossTable'), kind: 'counts', head, rows, stubWidth: 1, columnsOnPaper: 6 },
    look.isOnPaper,
  );
}
