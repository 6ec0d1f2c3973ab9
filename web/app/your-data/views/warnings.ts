// What is worth knowing about a table and its fit, in the page's own terms.
import { html, nothing } from 'lit';
import type { Mixture } from '../../../lib/types/mixture.js';
import type { Dataset } from '../dataset.js';
import type { Text } from '../messages/index.js';
import type { Outcome } from '../outcome.js';
import { type Look, count } from './common.js';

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

/** A saved model's warnings are about the table that it was fitted to, and say so. */
export function fitNotes({ model, observed }: Outcome, text: Text): string[] {
  return warningsOf(model, text).map((sentence) => (observed ? text('whenFitted', { sentence }) : sentence));
}

/** The report counts these cells and does not quote them. */
export function oddCellNotes({ oddCells }: Dataset, { text, isOnPaper }: Look): string[] {
  return oddCells.map(({ column, cause, count: total, listed }) => {
    const note = text(cause === 'text' ? 'textCells' : 'outOfRangeCells', {
      name: column,
      count: count(total),
    });
    const cells = listed.map(({ row, cell }) => text('cellInRow', { row: count(row), cell }));
    return isOnPaper ? note : `${note} ${cells.join(', ')}${total > listed.length ? ', …' : '.'}`;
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
