import { deviation } from 'd3-array';
import { type TemplateResult, html, nothing } from 'lit';
import { guard } from 'lit/directives/guard.js';
import { keyed } from 'lit/directives/keyed.js';
import { until } from 'lit/directives/until.js';
import '../../../element/index.js';
import { scaledName } from '../../../element/scene/plane.js';
import type { Table } from '../../../lib/types/data.js';
import type { Mixture } from '../../../lib/types/mixture.js';
import type { Dataset } from '../dataset.js';
import type { Text } from '../messages/index.js';
import { selectColumns } from '../model-input.js';
import { count } from './common.js';

export const defaultAxes = ({ columns }: Mixture): string | undefined =>
  columns.length > 2 ? 'principal' : undefined;

export function plotView(dataset: Dataset, model: Mixture, text: Text): TemplateResult {
  const { plotted, numbers } = dataset;
  const columns = JSON.stringify(model.columns);
  // The pair of axes that the user has chosen lasts as long as the columns do.
  return html`${keyed(
    columns,
    html`<mixwell-demo
      views="plot"
      controls=""
      axes=${defaultAxes(model) ?? nothing}
      .data=${guard([plotted, columns], () => selectColumns(plotted, model.columns))}
      .model=${guard([model], () => model)}
    ></mixwell-demo>`,
  )}
  ${
    plotted.rowCount < numbers.rowCount
      ? html`<p class="hint">
          ${text('plottedRows', { shown: count(plotted.rowCount), rows: count(numbers.rowCount) })}
        </p>`
      : nothing
  }`;
}

/** A run of its own with the model's k and structure. Starting at the model's means keeps each cluster's colour. */
export function replayView({ plotted }: Dataset, model: Mixture): unknown {
  const figure = async (): Promise<TemplateResult> => {
    const data = await onModelScale(plotted, model);
    const spread = data.columns.map(({ values }) => deviation(values as Float64Array) || 1).join(' ');
    return html`<mixwell-demo
      controls="play expect maximize restart speed"
      views="plot convergence status"
      autoplay
      axes=${defaultAxes(model) ?? nothing}
      covariance=${model.covariance}
      family=${model.family}
      ?noise=${model.noise > 0}
      means=${model.means.map((mean) => mean.join(' ')).join('; ')}
      sds=${model.means.map(() => spread).join('; ')}
      .data=${data}
    ></mixwell-demo>`;
  };
  return guard([plotted, model], () => keyed(model, until(figure())));
}

async function onModelScale(table: Table, model: Mixture): Promise<Table> {
  const { values, width, length } = await model.rescale(selectColumns(table, model.columns));
  const columns = model.columns.map((name, column) => ({
    name: scaledName(model, name),
    kind: 'number' as const,
    values: new Float64Array(length).map((_, row) => values[row * width + column]),
  }));
  return { rowCount: length, columns, notes: [] };
}
