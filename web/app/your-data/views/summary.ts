import { type TemplateResult, html, nothing } from 'lit';
import { scaledName } from '../../../element/scene/plane.js';
import type { Mixture } from '../../../lib/types/mixture.js';
import type { Outcome } from '../analysis.js';
import type { Dataset } from '../dataset.js';
import type { Text } from '../messages/index.js';
import { SURE } from '../worker/assignment.js';
import { count, describeStructure, percent } from './common.js';

export function shapeOf({ source, numbers, profiles }: Dataset, text: Text): string {
  return text('shape', {
    name: source.file.name,
    rows: text(numbers.rowCount === 1 ? 'oneRow' : 'rowCount', { count: count(numbers.rowCount) }),
    columns: text(profiles.length === 1 ? 'oneColumn' : 'columnCount', { count: count(profiles.length) }),
  });
}

export function headline({ k }: Mixture, text: Text): string {
  return k === 1 ? text('oneCluster') : text('clusterCount', { k });
}

const MOST_NAMES = 12;

/** A long list ends in a count of the rest. */
function listOf(names: readonly string[]): string {
  const rest = names.length - MOST_NAMES;
  return rest > 1 ? `${names.slice(0, MOST_NAMES).join(', ')}, … (+${count(rest)})` : names.join(', ');
}

/** Which columns the model rests on, which it leaves out and why, and how sure it is. */
export function basisView(
  dataset: Dataset,
  model: Mixture,
  outcome: Outcome | undefined,
  text: Text,
): TemplateResult {
  const used = new Set(model.columns.map((name) => name.toLowerCase()));
  const leftOut = dataset.profiles
    .filter(({ name }) => !used.has(name.toLowerCase()))
    .map(({ name, nature }) => (nature === 'measurement' ? name : `${name} (${text(nature)})`));
  const noiseRows = outcome?.findings.sizes[model.k];
  const sureShare = outcome && model.k > 1 && 1 - outcome.findings.unsureCount / dataset.numbers.rowCount;
  return html`<p>
      ${text('basis', { columns: listOf(model.columns.map((name) => scaledName(model, name))) })}
    </p>
    ${typeof sureShare === 'number' ? html`<p>${text('certainty', { share: percent(sureShare), sure: percent(SURE) })}</p>` : nothing}
    ${noiseRows ? html`<p>${text('noiseRows', { count: count(noiseRows) })}</p>` : nothing}
    ${outcome?.blankRows ? html`<p>${text('blankRows', { count: count(outcome.blankRows) })}</p>` : nothing}
    <p class="hint">${text('structure')} ${describeStructure(model.covariance, text)}.</p>
    ${leftOut.length > 0 ? html`<p class="hint">${text('leftOut', { columns: listOf(leftOut) })}</p>` : nothing}`;
}

const wordings = new Map<string, Parameters<Text>[0]>([
  ['constant-column', 'constantColumn'],
  ['collinear-columns', 'collinearColumn'],
  ['rounded-column', 'roundedColumn'],
  ['few-rows', 'fewRows'],
  ['few-distinct-rows', 'fewDistinctRows'],
  ['collapsed-component', 'collapsedCluster'],
  ['small-cluster', 'smallCluster'],
  ['variance-floor', 'flatCluster'],
  ['not-converged', 'unsettled'],
]);

/** The library advises a programmer, and counts from 0. The page advises what its own controls can do. */
export function warningsOf({ warnings }: Pick<Mixture, 'warnings'>, text: Text): string[] {
  return warnings.map(({ code, message }) => {
    const wording = wordings.get(code);
    const [, name, component] = /^(?:Column '(.*)' is |Component (\d+))/s.exec(message) ?? [];
    return wording ? text(wording, { name, number: Number(component) + 1 }) : message;
  });
}

/** The reader words its `notes` in English. */
export function warningsView(notes: readonly string[], warnings: readonly string[], text: Text): unknown {
  if (notes.length + warnings.length === 0) return nothing;
  return html`<div class="notice">
    <h3>${text('warnings')}</h3>
    <ul>
      ${notes.map((note) => html`<li lang="en">${note}</li>`)}
      ${warnings.map((warning) => html`<li>${warning}</li>`)}
    </ul>
  </div>`;
}

export function convergenceOf({ converged, iterations }: Mixture, text: Text): string {
  return text(converged ? 'converged' : 'notConverged', { iterations: count(iterations) });
}
