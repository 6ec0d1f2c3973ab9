import { range } from 'd3-array';
import { type TemplateResult, html } from 'lit';

/** A table that scrolls by itself, by keyboard too, where the page is too narrow for it. */
export function table(
  label: string,
  head: readonly unknown[],
  rows: readonly unknown[],
  kind = '',
): TemplateResult {
  return html`<div class="scroller" tabindex="0" role="group" aria-label=${label}>
    <table class=${kind}>
      <thead>
        <tr>
          ${head.map((heading) => html`<th scope="col">${heading}</th>`)}
        </tr>
      </thead>
      <tbody>
        ${rows}
      </tbody>
    </table>
  </div>`;
}

/** A table that may have more columns than a sheet of paper has room for. */
export interface WideTable {
  readonly label: string;
  readonly kind: string;
  readonly head: readonly unknown[];
  /** Each is a list of `th` and `td` elements. */
  readonly rows: readonly (readonly unknown[])[];
  /** How many columns at the left name the row. */
  readonly stubWidth: number;
  /** How many of the other columns fit across a sheet of A4. */
  readonly columnsOnPaper: number;
}

/** On paper nothing scrolls, so there the table comes in parts of like width, each with the rows' names. */
export function wideTable(
  { label, kind, head, rows, stubWidth, columnsOnPaper }: WideTable,
  isOnPaper = false,
): TemplateResult[] {
  const width = head.length - stubWidth;
  const partWidth = isOnPaper ? Math.ceil(width / Math.ceil(width / columnsOnPaper)) : width;
  return range(stubWidth, head.length, partWidth).map((first) => {
    const partOf = (cells: readonly unknown[]): unknown[] => [
      ...cells.slice(0, stubWidth),
      ...cells.slice(first, first + partWidth),
    ];
    const parts = rows.map(
      (cells) =>
        html`<tr>
          ${partOf(cells)}
        </tr>`,
    );
    return table(label, partOf(head), parts, kind);
  });
}
