import { leastIndex } from 'd3-array';
import { html, nothing, type TemplateResult } from 'lit';
import { convergenceFrame, placeOf, timeOf, type ConvergenceChart } from '../draw/convergence.js';
import { formatNumber } from '../draw/format.js';
import { clamp } from '../draw/surface.js';
import type { ObjectiveName, StepRecord } from '../lib/types/mixture.js';
import type { Text } from './messages/index.js';
import type { Playback } from './playback.js';
import { dragHandler, iconButton, localPoint, sizeOf, sliderTarget } from './widgets.js';

type AnyPlayback = Playback<StepRecord> | undefined;

/** The buttons among `play`, `step`, `expect`, `maximize` and `restart`. `used` hears when one has done its work. */
export function transport(
  playback: AnyPlayback,
  text: Text,
  names: readonly string[] = ['play', 'expect', 'maximize', 'restart'],
  used?: () => void,
  restart = (): void => void playback?.seek(0).then(used),
): TemplateResult {
  const playing = playback?.playing;
  const toggle = (): void => {
    if (playing) playback.pause();
    else playback?.play();
    used?.();
  };
  const expected = playback?.snapshot.phase === 'expect';
  const due = playback?.halfSteps && !playback.atEnd && (expected ? 'maximize' : 'expect');
  const steps = (['step', 'expect', 'maximize'] as const).filter((name) => names.includes(name));
  return html`${names.includes('play') ? iconButton(playing ? 'pause' : 'play', text, toggle, 'play') : nothing}
  ${steps.map(
    (name) =>
      html`<button
        class=${name === due ? 'due' : ''}
        aria-disabled=${!playback || playback.atEnd}
        title=${playback?.atEnd ? text('noStepLeft') : nothing}
        @click=${() => playback?.[name]().then(used)}
      >
        ${text(name)}
      </button>`,
  )}
  ${names.includes('restart') ? iconButton('restart', text, restart) : nothing}`;
}

/**
 * What a run is judged by. A tempered objective changes its meaning at each step, so it is shown only beside its
 * lower bound.
 */
export function measureOf(
  playback: AnyPlayback,
): [name: ObjectiveName, value: 'objectiveValue' | 'logLikelihood'] {
  const name = playback?.history[0].objective ?? 'logLikelihood';
  return name === 'temperedLogLikelihood' && !playback?.halfSteps
    ? ['logLikelihood', 'logLikelihood']
    : [name, 'objectiveValue'];
}

/** One run's chart, labelled. */
export function convergenceChart(playback: AnyPlayback, text: Text): ConvergenceChart {
  const [name, value] = measureOf(playback);
  return {
    value,
    series: playback ? [playback.series] : [],
    xLabel: text('iteration'),
    yLabel: text(name),
    boundLabel: playback?.halfSteps ? text('lowerBound') : undefined,
  };
}

/** The canvas of the view `convergence`, as a slider through time. Paint it with `drawConvergence`. */
export function scrubber(
  playback: AnyPlayback,
  text: Text,
  chart = convergenceChart(playback, text),
  used?: () => void,
): TemplateResult {
  const stops = (): StepRecord[] =>
    playback?.history.filter((state) => playback.halfSteps || state.phase !== 'expect') ?? [];
  const go = (state?: StepRecord): void => {
    playback?.pause();
    if (state) void playback?.seek(timeOf(state)).then(used);
  };
  const drag = dragHandler((event, canvas) => {
    const place = convergenceFrame(sizeOf(canvas), chart).x.invert(localPoint(event, canvas)[0]);
    const all = stops();
    go(all[leastIndex(all, (state) => Math.abs(placeOf(chart, state) - place)) ?? 0]);
  });
  const press = (event: KeyboardEvent): void => {
    const all = stops();
    const index = playback && sliderTarget(event, all.indexOf(playback.snapshot));
    if (index !== undefined) go(all[clamp(index, 0, all.length - 1)]);
  };
  const state = playback?.snapshot;
  const [now, end] = [state, playback?.history.at(-1)].map((record) => (record ? placeOf(chart, record) : 0));
  const value =
    state && chart.series.length === 1 && formatNumber(state[chart.value ?? 'objectiveValue'], 0.001);
  return html`<canvas
    data-view="convergence"
    role="slider"
    tabindex="0"
    aria-label=${chart.xLabel}
    aria-valuemin="0"
    aria-valuemax=${end}
    aria-valuenow=${now}
    aria-valuetext=${value ? `${now}, ${chart.yLabel} ${value}` : nothing}
    @pointerdown=${drag}
    @keydown=${press}
  ></canvas>`;
}
