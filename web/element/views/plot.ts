import { range } from 'd3-array';
import { html, nothing, type TemplateResult } from 'lit';
import type { Frame } from '../../draw/axes.js';
import { formatNumber } from '../../draw/format.js';
import { plotFrame, pointAt } from '../../draw/plot.js';
import { clamp, type Point } from '../../draw/surface.js';
import { countRows, rowAt } from '../data/sheet.js';
import { arrowStep, dragHandler, localPoint } from '../widgets.js';
import { stageOf } from './charts.js';
import { addPoints, brushRadius, dataAt, erasePoints, release, toolOf } from './edits.js';
import { dragHandle, edgeUnder, handlesOf, renderHandle } from './handles.js';
import { componentName } from './tables.js';
import type { View } from './view.js';

const frameOf = (view: View): Frame | undefined =>
  view.touch.size && plotFrame(view.touch.size, stageOf(view));

function brushOf(view: View): 'paint' | 'erase' | undefined {
  const tool = toolOf(view);
  return tool === 'paint' || tool === 'erase' ? tool : undefined;
}

/** The drawn point nearest to the cursor, if one is near. */
export function pointUnderCursor(view: View): number | undefined {
  const { touch, show, moment, controller } = view;
  const frame = frameOf(view);
  if (!touch.cursor || !frame || !moment.scene || controller.held || brushOf(view)) return undefined;
  let nearest: number | undefined;
  let least = (touch.keyboard ? 40 : 16) ** 2;
  for (let index = 0; index < show.plane.shown.length; index++) {
    const [x, y] = pointAt(frame, show.plane, index);
    const across = (x - touch.cursor[0]) ** 2;
    const distance = across + (show.plane.flat && touch.keyboard ? 0 : (y - touch.cursor[1]) ** 2);
    if (distance < least) [nearest, least] = [index, distance];
  }
  return nearest;
}

function renderTip(view: View, frame: Frame, point: number): TemplateResult {
  const { show, moment, text } = view;
  const shares = moment.scene ? rowAt(moment.scene.shares, point) : [];
  const likeliest = range(shares.length)
    .sort((a, b) => shares[b] - shares[a])
    .slice(0, 4);
  const [x, y] = pointAt(frame, show.plane, point);
  const side = (place: number, middle: number): string =>
    `calc(${place}px + ${place > middle ? '-100% - 10px' : '10px'})`;
  return html`<div class="tip" .style=${`translate:${side(x, frame.right / 2)} ${side(y, frame.bottom / 2)}`}>
    <p class="note">${text('responsibility')} · #${show.plane.shown[point] + 1}</p>
    ${likeliest.sort((a, b) => a - b).map((index) => html`<p>${componentName(view, index)} <b>${formatNumber(shares[index], 0.001)}</b></p>`)}
  </div>`;
}

/** A press leaves one point just there. A stroke sprays a few around it. */
function applyBrush(view: View, frame: Frame, at: Point, stroking: boolean): void {
  view.controller.hold(true);
  if (brushOf(view) === 'erase') return erasePoints(view, frame, at);
  const scatter = (centre: number): number =>
    centre + brushRadius * (Math.random() + Math.random() - 1) * 1.4;
  const pixels = stroking ? range(2).map((): Point => [scatter(at[0]), scatter(at[1])]) : [at];
  addPoints(
    view,
    pixels.map((pixel) => dataAt(frame, pixel)),
  );
}

export function renderPlot(view: View, point?: number): TemplateResult {
  const { show, touch, text, redraw } = view;
  const frame = frameOf(view);
  const brush = brushOf(view);
  const look = (cursor?: Point, keyboard = false): void => {
    Object.assign(touch, { cursor, keyboard });
    redraw();
  };
  const hover = (event: PointerEvent): void => look(localPoint(event, event.currentTarget as Element));
  const press = (down: PointerEvent): void => {
    hover(down);
    if (!frame || !touch.cursor || down.button) return;
    const edge = down.pointerType === 'mouse' && edgeUnder(view, frame, touch.cursor);
    if (edge) return dragHandle(view, edge, down);
    if (!brush) return;
    let last: Point | undefined;
    const stroke = (event: PointerEvent, canvas: HTMLElement): void => {
      const at = localPoint(event, canvas);
      if (last && Math.hypot(at[0] - last[0], at[1] - last[1]) < 5) return;
      touch.stroke = down;
      applyBrush(view, frame, at, !!last);
      last = at;
    };
    dragHandler(stroke, () => {
      touch.stroke = undefined;
      release(view);
    })(down);
  };
  const type = (event: KeyboardEvent): void => {
    if (!frame) return;
    const { left, right, top, bottom } = frame;
    const [x, y] = touch.cursor ?? [(left + right) / 2, (top + bottom) / 2];
    const step = arrowStep(event);
    if (step) look([clamp(x + 10 * step[0], left, right), clamp(y + 10 * step[1], top, bottom)], true);
    else if (event.key === 'Escape') look();
    else if (brush && (event.key === 'Enter' || event.key === ' ')) {
      event.preventDefault();
      look([x, y], true);
      applyBrush(view, frame, [x, y], false);
      release(view);
    }
  };
  const { cursor, keyboard } = touch;
  const { x, y } = stageOf(view);
  const counts = { rows: countRows(show.sheet), k: view.moment.scene?.mixture.k ?? 0 };
  const grabs = frame && cursor && edgeUnder(view, frame, cursor);
  return html`<div class="plot ${show.plane.flat ? 'flat' : ''}">
    <canvas
      data-view="plot"
      role="img"
      tabindex="0"
      class=${brush ? 'brush' : grabs ? 'grab' : ''}
      aria-label="${x.label}, ${y.label}: ${text('described', counts)} ${text('cursorHint')}"
      @pointerdown=${press}
      @pointermove=${hover}
      @pointerleave=${(event: PointerEvent) => event.pointerType === 'touch' || look()}
      @pointercancel=${() => look()}
      @blur=${() => look()}
      @keydown=${type}
    ></canvas>
    ${frame ? handlesOf(view, frame).map((handle) => renderHandle(view, frame, handle)) : nothing}
    ${cursor && (keyboard || brush) ? html`<i class="cursor" .style=${`translate:${cursor[0]}px ${cursor[1]}px`}></i>` : nothing}
    <div aria-live=${keyboard ? 'polite' : 'off'}>
      ${frame && point !== undefined ? renderTip(view, frame, point) : nothing}
    </div>
  </div>`;
}
