import { type TemplateResult, html, nothing } from 'lit';
import { formatNumber } from '../../../draw/format.js';
import { scaledName } from '../../../element/scene/plane.js';
import type { Mixture } from '../../../lib/types/mixture.js';
import { modelNamesOf } from '../column-names.js';
import type { Dataset } from '../dataset.js';
import type { Text } from '../messages/index.js';
import type { Outcome } from '../outcome.js';
import { SURE } from '../worker/assignment.js';
import { count, describeStructure, percent } from './common.js';

/** The file's name, and a workbook's sheet. */
export function tableName({ source, workbook }: Dataset, text: Text): string {
  const { name } = source.file;
  return workbook ? text('sheetOf', { name, sheet: workbook.sheet }) : name;
}

export function shapeOf(dataset: Dataset, text: Text): string {
  const { numbers, profiles } = dataset;
  return text('shape', {
    name: tableName(dataset, text),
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
  const used = modelNamesOf(dataset.profiles, model.columns);
  const leftOut = dataset.profiles
    .filter(({ name }) => !used.has(name))
    .map(({ name, nature }) => (nature === 'measurement' ? name : `${name} (${text(nature)})`));
  const noiseRows = outcome?.findings.sizes[model.k];
  const sureShare = outcome && model.k > 1 && 1 - outcome.findings.unsureCount / dataset.numbers.rowCount;
  return html`<p>
      ${text('basis', { columns: listOf(model.columns.map((name) => scaledName(model, name))) })}
    </p>
    ${typeof sureShare === 'number' ? html`<p>${text('certainty', { share: percent(sureShare), sure: percent(SURE) })}</p>` : nothing}
    ${outcome?.observed && model.rowCount > 0 ? html`<p>${agreementOf(outcome, dataset.numbers.rowCount, text)}</p>` : nothing}
    ${noiseRows ? html`<p>${text('noiseRows', { count: count(noiseRows) })}</p>` : nothing}
    ${outcome?.blankRows ? html`<p>${text('blankRows', { count: count(outcome.blankRows) })}</p>` : nothing}
    <p class="hint">${text('structure')} ${describeStructure(model.covariance, text)}.</p>
    ${leftOut.length > 0 ? html`<p class="hint">${text('leftOut', { columns: listOf(leftOut) })}</p>` : nothing}`;
}

export function convergenceOf({ model, observed }: Outcome, text: Text): string {
  const sentence = text(model.converged ? 'converged' : 'notConverged', {
    iterations: count(model.iterations),
  });
  return observed ? text('whenFitted', { sentence }) : sentence;
}

/** How well a saved model fits this table, beside how well it fitted its own. Only the figures for one row compare. */
function agreementOf({ model, findings }: Outcome, rowCount: number, text: Text): string {
  const perRow = (total: number, rows: number): string => formatNumber(total / rows, 0.01);
  const here = perRow(findings.logLikelihood, rowCount);
  return text('agreement', { here, there: perRow(model.logLikelihood, model.rowCount) });
}
