// What is worth knowing about a table and its fit, in the page's own terms.
import { groups } from 'd3-array';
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
  ['piled-column', 'piledColumn'],
  ['repeated-rows', 'repeatedRows'],
  ['not-converged', 'unsettled'],
  ['search-budget', 'searchBudget'],
  ['stalled', 'stalled'],
]);

/** The library advises a programmer, and counts from 0. The page advises what its own controls can do. */
export function warningsOf({ warnings }: Pick<Mixture, 'warnings'>, text: Text): string[] {
  return warnings.map(({ code, message, column, component, value = NaN, count: rows = NaN }) => {
    const wording = wordings.get(code);
    if (!wording) return message;
    // A saved model's warnings need not have their facts as fields.
    return text(wording, {
      name: column ?? text('someColumn'),
      cluster: component === undefined ? text('someCluster') : text('cluster', { number: component + 1 }),
      value,
      count: count(rows),
    });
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
    const cells = groups(listed, ({ cell }) => cell).map(([cell, own]) =>
      text(own.length === 1 ? 'cellInRow' : 'cellInRows', {
        cell,
        rows: own.map(({ row }) => row).join(', '),
      }),
    );
    return isOnPaper ? note : `${note} ${cells.join('; ')}${total > listed.length ? ', …' : '.'}`;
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
