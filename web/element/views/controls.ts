import { range } from 'd3-array';
import { html, nothing, type TemplateResult } from 'lit';
import { datasetNames } from '../data/datasets.js';
import { countRows } from '../data/sheet.js';
import type { MessageKey } from '../messages/index.js';
import type { AttributeName, Changes } from '../settings/attributes.js';
import {
  algorithms,
  mostSampled,
  nextStart,
  structureCodes,
  structures,
  type Control,
} from '../settings/settings.js';
import { transport } from '../transport.js';
import { checkbox, iconButton, menu } from '../widgets.js';
import { addOutlier, canPaint, eraseAll } from './edits.js';
import type { View } from './view.js';

type Choices = [value: string, label: string][];

const counting = (count: number): Choices => range(1, count + 1).map((number) => [`${number}`, `${number}`]);
const button = (label: string, act: () => void): TemplateResult =>
  html`<button @click=${act}>${label}</button>`;

function axesMenus({ show: { sheet, plane }, session, text }: View): unknown {
  if (sheet.width < 3) return nothing;
  const columns: Choices = sheet.columns.map((name, column) => [`${column}`, name]);
  const [across = -1, up = -1] = plane.pair ?? [];
  const choose = (axis: number) => (value: string) => {
    const pair = plane.pair ? [across, up] : [0, 1];
    const chosen = Number(value);
    // Choosing the other axis's column swaps the two.
    if (pair[1 - axis] === chosen) pair.reverse();
    pair[axis] = chosen;
    // A number names a column only if no column has that number for its name.
    const words = pair.map((column) =>
      sheet.columns.includes(`${column + 1}`) ? sheet.columns[column] : column + 1,
    );
    session.configure({ axes: chosen < 0 ? 'principal' : words.join(', ') });
  };
  return html`${menu('x', `${across}`, [['-1', text('principal')], ...columns], choose(0))}
  ${plane.pair ? menu('y', `${up}`, columns, choose(1)) : nothing}`;
}

/** Each control but the transport's, by name. */
function controlsOf(view: View): Partial<Record<Control, () => unknown>> {
  const { session, show, text } = view;
  const { settings, sheet } = show;
  const { options, reader, views } = settings;
  const set = (changes: Changes) => (): void => session.configure(changes);
  const named = (keys: readonly MessageKey[]): Choices => keys.map((key) => [key, text(key)]);
  const select = (name: AttributeName & MessageKey, value: unknown, choices: Choices): TemplateResult =>
    menu(text(name), `${value}`, choices, (chosen) => session.configure({ [name]: chosen }));
  const flag = (name: 'noise' | 'prior' | 'half-steps') => (): TemplateResult => {
    const on = name === 'half-steps' ? !!show.playback?.halfSteps : reader.flag(name);
    return checkbox(text(name), on, set({ [name]: on ? null : '' }));
  };
  const shows = (name: 'contours' | 'table' | 'bic') => (): TemplateResult => {
    const others = views.filter((other) => other !== name);
    const on = others.length < views.length;
    return checkbox(text(name), on, set({ views: (on ? others : [...others, name]).join(' ') }));
  };
  const painting = (control: () => unknown) => (): unknown => (canPaint(view) ? control() : nothing);
  const guarded = options.regularization !== 0;
  return {
    k: () => menu('k', `${show.k}`, counting(12), (k) => session.configure({ k })),
    speed: () =>
      select(
        'speed',
        settings.speed,
        [0.25, 0.5, 1, 2, 5, 20].map((speed) => [`${speed}`, `${speed}×`]),
      ),
    dataset: () => select('dataset', settings.dataset ?? '—', named(datasetNames)),
    covariance: () =>
      select('covariance', options.covariance ?? 'full', [
        ...named(structures),
        ...(sheet.width > 1 ? structureCodes : []).map((code): Choices[0] => [code, code]),
      ]),
    algorithm: () =>
      select(
        'algorithm',
        options.algorithm ?? 'em',
        algorithms.map((name) => [name, name === 'em' ? 'EM' : name === 'alpha' ? 'α-EM' : text(name)]),
      ),
    accelerate: () =>
      select('accelerate', options.accelerate === true ? 'squarem' : options.accelerate, [
        ['false', text('none')],
        ['squarem', 'SQUAREM'],
        ...named(['conjugate-gradient']),
      ]),
    family: () =>
      checkbox(text('family'), options.family === 't', set({ family: options.family === 't' ? null : 't' })),
    noise: flag('noise'),
    prior: flag('prior'),
    'half-steps': flag('half-steps'),
    guard: () => checkbox(text('guard'), guarded, set({ regularization: guarded ? '0' : null })),
    contours: () => (show.plane.flat ? nothing : shows('contours')()),
    table: shows('table'),
    bic: shows('bic'),
    axes: () => axesMenus(view),
    tools: painting(
      () =>
        html`<div class="group tools">
          ${(['move', 'paint', 'erase'] as const).map((tool) => html`<button aria-pressed=${tool === settings.tool} @click=${set({ tool })}>${text(tool)}</button>`)}
        </div>`,
    ),
    outlier: painting(() => button(text('outlier'), () => addOutlier(view))),
    clear: painting(() => button(text('clear'), () => eraseAll(view))),
    draw: () =>
      html`<div class="group">
        ${[1, 50].map((count) =>
          button(text('draw', { count }), () => {
            const drawn = Number(session.attributes.sample ?? countRows(show.base));
            session.configure({ sample: `${Math.min(mostSampled, drawn + count)}` });
          }),
        )}
      </div>`,
  };
}

const above: readonly Control[] = ['dataset', 'tools', 'outlier', 'clear', 'axes'];
// prettier-ignore
const folded: readonly Control[] = [
  'covariance', 'algorithm', 'accelerate', 'family', 'noise', 'prior', 'guard', 'half-steps', 'contours', 'table', 'bic',
];
const below: readonly Control[] = ['draw', 'k', 'speed', ...folded];

/** The controls that belong over the plot, those under it, and the fold. */
export function renderControls(view: View): [unknown, unknown, unknown] {
  const { session, show, text } = view;
  const { controls } = show.settings;
  const all = controlsOf(view);
  const offered = (name: Control): boolean => name === 'axes' || controls.includes(name);
  const render = (names: readonly Control[]): unknown[] => names.map((name) => all[name]?.());
  const top = html`<div class="controls">${render(above.filter(offered))}</div>`;
  if (show.model) return [top, nothing, nothing];
  const shuffle = (): void => session.configure(nextStart(show.settings));
  return [
    top,
    html`<div class="controls">
      <div class="group">
        ${transport(show.playback, text, controls, session.notePlayback)}
        ${offered('shuffle') ? iconButton('shuffle', text, shuffle) : nothing}
      </div>
      <div class="controls">${render(below.filter(offered))}</div>
    </div>`,
    offered('more')
      ? html`<details>
          <summary>${text('more')}</summary>
          <div class="controls">${render(folded.filter((name) => !offered(name)))}</div>
        </details>`
      : nothing,
  ];
}
