import { range } from 'd3-array';
import { html, nothing, type TemplateResult } from 'lit';
import { componentColor } from '../../draw/color.js';
import { formatDigits, formatNumber } from '../../draw/format.js';
import type { Estimates } from '../../lib/types/mixture.js';
import { countRows } from '../data/sheet.js';
import { valueOf, withValue, type Parameter } from '../scene/profile.js';
import { toNumber } from '../settings/attributes.js';
import { startFrom } from './edits.js';
import { estimatesOf, type View } from './view.js';

/** A swatch and a number. The index after the last component is noise. */
export function componentName({ moment, palette, text }: View, index: number): TemplateResult {
  const noise = index === moment.scene?.mixture.k;
  const color = noise ? palette.noise : componentColor(palette, index);
  return html`<span
    ><i class="swatch" .style=${`background:${color}`}></i>${noise ? text('noise') : index + 1}</span
  >`;
}

function table(
  label: string,
  heads: readonly unknown[],
  rows: readonly (readonly unknown[])[],
): TemplateResult {
  return html`<div class="table" role="group" tabindex="0" aria-label=${label}>
    <table>
      <tr>
        ${heads.map((head) => html`<th scope="col">${head}</th>`)}
      </tr>
      ${rows.map(
        ([head, ...cells]) =>
          html`<tr>
            <th scope="row">${head}</th>
            ${cells.map((cell) => html`<td>${cell}</td>`)}
          </tr>`,
      )}
    </table>
  </div>`;
}

/** One number of the parameters, with the open range that keeps them valid. */
interface Field {
  readonly head: string;
  readonly read: (component: number) => string;
  readonly limits: readonly [number, number];
  readonly write: (component: number, value: number) => Estimates;
}

function fieldsOf({ show: { sheet }, text }: View, estimates: Estimates): Field[] {
  const sd = (component: number, column: number): number =>
    valueOf(estimates, { kind: 'sd', component, column });
  // A column's numbers end on one digit, but for those of a component too narrow to show at it.
  const resolution = (component: number, column: number): number =>
    Math.min(
      Math.max(...estimates.weights.map((_, each) => sd(each, column))) / 100,
      sd(component, column) / 5,
    );
  const field = (
    kind: Parameter['kind'] & ('weight' | 'mean' | 'sd'),
    limits: Field['limits'],
    column = 0,
  ): Field => ({
    head: text(kind) + (kind === 'weight' || sheet.width === 1 ? '' : ` ${sheet.columns[column]}`),
    limits,
    read: (component) =>
      formatNumber(
        valueOf(estimates, { kind, component, column }),
        kind === 'weight' ? 0.001 : resolution(component, column),
      ),
    write: (component, value) => withValue(estimates, { kind, component, column }, value),
  });
  const correlation: Field = {
    head: text('correlation'),
    limits: [-1, 1],
    read: (component) =>
      formatNumber(estimates.covariances[component][0][1] / sd(component, 0) / sd(component, 1), 0.001),
    write(component, value) {
      const covariances = structuredClone(estimates.covariances);
      covariances[component][0][1] = covariances[component][1][0] =
        value * sd(component, 0) * sd(component, 1);
      return { ...estimates, covariances };
    },
  };
  return [
    field('weight', [0, 1]),
    ...range(sheet.width).map((column) => field('mean', [-Infinity, Infinity], column)),
    ...range(sheet.width).map((column) => field('sd', [0, Infinity], column)),
    ...(sheet.width === 2 ? [correlation] : []),
  ];
}

function parameterInput(view: View, { head, read, limits, write }: Field, component: number): unknown {
  const { controller, show, text } = view;
  if (show.model) return read(component);
  const changed = (event: Event): void => {
    const input = event.target as HTMLInputElement;
    const value = toNumber(input.value);
    const valid = value > limits[0] && value < limits[1];
    const [low, high] = limits.map((limit) => `${limit}`.replace('Infinity', '∞'));
    input.setCustomValidity(valid ? '' : text('between', { low, high }));
    if (input.reportValidity()) startFrom(view, write(component, value));
  };
  const focused = (): void => {
    show.playback?.pause();
    controller.notePlayback();
  };
  // A value that was refused gives way to the true one.
  const left = (event: Event): void => {
    Object.assign(event.target as HTMLInputElement, { value: read(component) }).setCustomValidity('');
  };
  return html`<input
    aria-label="${head}, ${text('component')} ${component + 1}"
    .value=${read(component)}
    .style=${`width:${read(component).length + 2}ch`}
    @focus=${focused}
    @change=${changed}
    @blur=${left}
  />`;
}

export function renderParameters(view: View): unknown {
  const estimates = estimatesOf(view);
  if (!estimates) return nothing;
  const fields = fieldsOf(view, estimates);
  const { noise, degreesOfFreedom } = view.moment.scene?.mixture ?? {};
  const rows = estimates.weights.map((_, component) => [
    componentName(view, component),
    ...fields.map((field) => parameterInput(view, field, component)),
    ...(degreesOfFreedom ? [formatDigits(degreesOfFreedom[component])] : []),
  ]);
  if (noise) rows.push([componentName(view, rows.length), formatNumber(noise, 0.001)]);
  const heads = [
    view.text('component'),
    ...fields.map(({ head }) => head),
    ...(degreesOfFreedom ? ['ν'] : []),
  ];
  return table(view.text('table'), heads, rows);
}

/** Bayes' rule at the probe: each product of weight and density, as a share of their sum. */
export function renderExpectation(view: View): unknown {
  const { moment, text, show } = view;
  if (!moment.scene?.probe) return nothing;
  const { mixture, probe } = moment.scene;
  const rows = probe.shares.map((share, index) => {
    const weight = mixture.weights[index] ?? mixture.noise;
    const product = share * probe.density;
    const result = html`<b>${formatNumber(share, 0.001)}</b>`;
    return [
      componentName(view, index),
      formatNumber(weight, 0.001),
      formatDigits(product / weight),
      formatDigits(product),
      result,
    ];
  });
  const place = `x = ${show.settings.probe?.map((value) => formatDigits(value)).join(', ')}`;
  return table(
    text('expect'),
    [place, text('weight'), `×\u00a0${text('density')}`, `=\u00a0${text('product')}`, text('responsibility')],
    [...rows, [text('sum'), '1.000', '', formatDigits(probe.density), '1.000']],
  );
}

/** The objective in its parts: Q + entropy is the lower bound, and the KL gap is the rest. */
export function renderBound({ show: { playback }, text }: View): unknown {
  if (!playback) return nothing;
  const { objective, objectiveValue, lowerBound, entropy } = playback.snapshot;
  // There is no bound before the first E-step.
  const parts = [lowerBound - entropy, entropy, lowerBound, objectiveValue - lowerBound].map((part) =>
    playback.position ? formatNumber(part, 0.1) : '–',
  );
  return table(
    text('lowerBound'),
    [
      'Q',
      `+\u00a0${text('entropy')}`,
      `=\u00a0${text('lowerBound')}`,
      `+\u00a0${text('gap')}`,
      `=\u00a0${text(objective)}`,
    ],
    [[...parts, html`<b>${formatNumber(objectiveValue, 0.1)}</b>`]],
  );
}

/** One component's M-step: every new parameter is an average, weighted by the responsibilities r. */
export function renderAverages(view: View): unknown {
  const { moment, text, show } = view;
  const average = moment.scene?.average;
  if (!moment.scene || !show.settings.views.includes('averages') || !countRows(show.sheet)) return nothing;
  if (!average) return html`<p>${text('starved', { component: show.settings.component + 1 })}</p>`;
  const total = average.rowCount;
  const ratio = (name: string, formula: string, value: number, divisor = total): unknown[] => [
    name,
    formula,
    html`${formatDigits(value * divisor, 4)} / ${formatDigits(divisor, divisor === total ? 4 : 1)} =
      <b>${formatDigits(value)}</b>`,
  ];
  const count = countRows(show.sheet);
  const perColumn = (name: string, formula: string, value: (column: number) => number): unknown[][] =>
    (show.plane.pair ?? []).map((column) =>
      ratio(`${name} ${show.plane.flat ? '' : show.sheet.columns[column]}`, formula, value(column)),
    );
  return table(
    text('maximize'),
    [componentName(view, show.settings.component), text('average'), text('maximize')],
    [
      ratio(text('weight'), 'Σr / n', total / count, count),
      ...perColumn(text('mean'), 'Σr·x / Σr', (column) => average.means[0][column]),
      ...perColumn(text('variance'), 'Σr·(x−μ)² / Σr', (column) => average.covariances[0][column][column]),
    ],
  );
}
