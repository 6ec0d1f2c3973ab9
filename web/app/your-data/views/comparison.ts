import { range, sort } from 'd3-array';
import { type TemplateResult, html } from 'lit';
import { ref } from 'lit/directives/ref.js';
import type { Candidate, Mixture } from '../../../lib/types/mixture.js';
import type { CovarianceCode } from '../../../lib/types/options.js';
import { type Look, count, describeStructure, structuresFor } from './common.js';
import { wideTable } from './table.js';

/** A cell is shaded by how many of these its BIC lies within, from the best. */
const SHADES = [0, 10, 50, 250];

/** From here on, the search tries only a few counts. */
const FIRST_PROBED_K = 10;

/** Where rows are copies, the search chose as for fewer, and the table must compare as it did. */
function countingCopiesOnce(candidates: readonly Candidate[], { warnings, rowCount }: Mixture): Candidate[] {
  const rows = warnings.find(({ code }) => code === 'repeated-rows')?.count;
  if (rows === undefined) return [...candidates];
  return candidates.map((candidate) => ({
    ...candidate,
    bic: (-2 * candidate.logLikelihood * rows) / rowCount + candidate.parameterCount * Math.log(rows),
  }));
}

/** Where the table is wider than the page, it scrolls sideways to the cell. The page itself stays still. */
function reveal(cell?: Element): void {
  requestAnimationFrame(() => {
    const scroller = cell?.closest('.scroller');
    if (!cell || !scroller) return;
    const beyond =
      cell.getBoundingClientRect().right + cell.clientWidth - scroller.getBoundingClientRect().right;
    if (beyond > 0) scroller.scrollLeft += beyond;
  });
}

/** BIC by k and structure, with a dot where the search has no score. With `choose`, each cell is a button. */
export function comparisonView(
  candidates: readonly Candidate[],
  shown: Mixture,
  { text, isOnPaper }: Look,
  choose?: (k: number, covariance: CovarianceCode) => void,
): TemplateResult[] {
  const structures = structuresFor(shown.columns.length);
  const ranked = countingCopiesOnce(candidates, shown).sort((a, b) => a.bic - b.bic);
  const [best] = ranked;
  const cell = (k: number, covariance: CovarianceCode): TemplateResult => {
    const candidate = ranked.find((other) => other.k === k && other.covariance === covariance);
    const gap = candidate ? candidate.bic - best.bic : Infinity;
    const figure = !candidate
      ? '·'
      : candidate === best
        ? text('best')
        : Math.abs(gap) < 10
          ? gap.toFixed(1)
          : count(gap);
    const kind = `shade-${SHADES.filter((bound) => gap <= bound).length} ${candidate?.converged ? '' : 'estimate'}`;
    const isShown = k === shown.k && covariance === shown.covariance;
    const label = `${figure}; k = ${k}, ${describeStructure(covariance, text)}; ${candidate ? `BIC ${count(candidate.bic)}` : text('unscored')}`;
    return html`<td class="${kind} ${isShown ? 'shown' : ''}" ${ref(isShown ? reveal : undefined)}>
      ${
        choose
          ? html`<button
              aria-label=${label}
              title=${label}
              aria-pressed=${isShown}
              @click=${() => choose(k, covariance)}
            >
              ${figure}
            </button>`
          : figure
      }
    </td>`;
  };
  const scored = candidates.map(({ k }) => k);
  // A small count between two that have scores keeps its row, so that it can be chosen.
  const between = choose ? range(Math.min(...scored), Math.min(Math.max(...scored), FIRST_PROBED_K)) : [];
  const rows = sort(new Set([...scored, ...between])).map((k) => [
    html`<th scope="row">${k}</th>`,
    ...structures.map((covariance) => cell(k, covariance)),
  ]);
  const head = structures.map((code) => html`<abbr title=${describeStructure(code, text)}>${code}</abbr>`);
  // All fourteen structures fit across the paper while no figure has more than five digits.
  const columnsOnPaper = ranked[ranked.length - 1].bic - best.bic < 1e5 ? 14 : 7;
  return wideTable(
    { label: text('bic'), kind: 'comparison', head: ['k', ...head], rows, stubWidth: 1, columnsOnPaper },
    isOnPaper,
  );
}
