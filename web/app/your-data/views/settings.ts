import { type TemplateResult, html, nothing } from 'lit';
import { live } from 'lit/directives/live.js';
import { checkbox, menu } from '../../../element/widgets.js';
import type { CovarianceCode, Transform } from '../../../lib/types/options.js';
import type { Analysis } from '../analysis.js';
import { modelNamesOf } from '../column-names.js';
import type { Dataset } from '../dataset.js';
import type { Text } from '../messages/index.js';
import { DOMAINS } from '../model-input.js';
import type { ColumnProfile } from '../worker/features.js';
import { OFFERED_K, count, describeStructure, structuresFor } from './common.js';
import { readingOptions } from './source.js';
import { table } from './table.js';

/** What was read and chosen, with the controls that change it. */
export function settingsView(analysis: Analysis, dataset: Dataset, text: Text): TemplateResult {
  const { listedColumns } = analysis;
  const { settings, opened } = analysis.work;
  const used = modelNamesOf(dataset.profiles, opened?.model.columns ?? settings.columns);
  const unlisted = dataset.profiles.length - listedColumns;
  const automatic = ['auto', text('automatic')] as const;
  const counts = Array.from({ length: OFFERED_K }, (_, index) => [`${index + 1}`, `${index + 1}`] as const);
  const structures = structuresFor(settings.columns.length).map(
    (code) => [code, describeStructure(code, text)] as const,
  );
  return html`<section>
    <h2>${text('settings')}</h2>
    ${
      opened
        ? nothing
        : html`<div class="row choices">
            ${menu(text('k'), String(settings.k), [automatic, ...counts], (k) => void analysis.change({ k: k === 'auto' ? k : Number(k) }))}
            ${menu(text('structure'), settings.covariance, [automatic, ...structures], (code) => void analysis.change({ covariance: code as CovarianceCode | 'auto' }))}
            ${checkbox(text('autoTransform'), settings.transform === 'auto', () => void analysis.change({ transform: settings.transform === 'auto' ? {} : 'auto' }))}
          </div>`
    }
    ${table(
      text('settings'),
      [
        allColumnsBox(analysis, dataset, used.size, text),
        text('readAs'),
        text('transform'),
        text('missing'),
        text('firstValues'),
      ],
      dataset.profiles
        .slice(0, listedColumns)
        .map((profile, position) => columnRow(analysis, dataset, profile, position, used, text)),
      'columns',
    )}
    ${unlisted > 0 ? html`<p><button @click=${() => analysis.listMoreColumns()}>${text('moreColumns', { count: count(unlisted) })}</button></p>` : nothing}
    <details>
      <summary>${text('readingOptions')}</summary>
      ${readingOptions(analysis, [dataset.source], text)}
    </details>
  </section>`;
}

/** The heading of the list of columns, whose box ticks all of them or none. */
function allColumnsBox(
  analysis: Analysis,
  { profiles }: Dataset,
  usedCount: number,
  text: Text,
): TemplateResult {
  const usable = profiles.filter(({ range }) => range).map(({ name }) => name);
  return html`<div class="row">
    <input
      type="checkbox"
      aria-label=${text('allColumns')}
      .checked=${live(usedCount > 0)}
      .indeterminate=${live(usedCount > 0 && usedCount < usable.length)}
      ?disabled=${Boolean(analysis.work.opened) || usable.length === 0}
      @change=${() => analysis.change({ columns: usedCount > 0 ? [] : usable })}
    />${text('column')}
  </div>`;
}

function columnRow(
  analysis: Analysis,
  dataset: Dataset,
  profile: ColumnProfile,
  position: number,
  used: ReadonlyMap<string, string>,
  text: Text,
): TemplateResult {
  const { name, nature, missing, range } = profile;
  const { opened } = analysis.work;
  const modelName = used.get(name);
  const isUsed = modelName !== undefined;
  const toggle = (): void => {
    const names = dataset.profiles.map((other) => other.name);
    void analysis.change({
      columns: names.filter((other) => (other === name ? !isUsed : used.has(other))),
    });
  };
  return html`<tr class=${isUsed ? '' : 'unused'}>
    <th scope="row">
      <label
        ><input
          type="checkbox"
          .checked=${live(isUsed)}
          ?disabled=${!range || Boolean(opened)}
          @change=${toggle}
        />${name}</label
      >
    </th>
    <td>${text(nature)}</td>
    <td>${isUsed ? transformMenu(analysis, modelName, range?.[0] ?? Infinity, text) : nothing}</td>
    <td>${missing > 0 ? count(missing) : nothing}</td>
    <td class="values">${dataset.preview.map((cells) => cells[position] || '–').join(' · ')}</td>
  </tr>`;
}

function transformMenu(analysis: Analysis, name: string, least: number, text: Text): TemplateResult {
  const { settings, opened } = analysis.work;
  const model = opened?.model ?? analysis.model;
  const current = Object.entries(
    settings.transform === 'auto' || opened ? (model?.transform ?? {}) : settings.transform,
  );
  const own = current.find(([column]) => column === name)?.[1] ?? '';
  const changed = (event: Event): void => {
    const choice = (event.target as HTMLSelectElement).value as Transform | '';
    const others = current.filter(([column]) => column !== name);
    void analysis.change({ transform: Object.fromEntries(choice ? [...others, [name, choice]] : others) });
  };
  const choices = [
    '',
    ...Object.entries(DOMAINS).flatMap(([transform, bound]) =>
      // A square root is shown only for a model that was opened with one.
      (least > bound && transform !== 'sqrt') || transform === own ? [transform] : [],
    ),
  ];
  return html`<select
    aria-label=${text('transformOf', { name })}
    ?disabled=${Boolean(opened)}
    @change=${changed}
  >
    ${choices.map((choice) => html`<option value=${choice} .selected=${live(choice === own)}>${choice || text('none')}</option>`)}
  </select>`;
}
