import { html, unsafeCSS, type CSSResultGroup } from 'lit';
import { drawConvergence, type ConvergenceChart } from '../../draw/convergence.js';
import { formatNumber } from '../../draw/format.js';
import { mix, type Pen, type Size, type Surface } from '../../draw/surface.js';
import { drawText } from '../../draw/text.js';
import { datasetNames } from '../../element/data/datasets.js';
import { Figure } from '../../element/figure.js';
import type { Attributes, Changes, MixwellDemo, PaintOptions } from '../../element/index.js';
import { Playback } from '../../element/playback.js';
import { applyChanges } from '../../element/settings/changes.js';
import { writeParameters } from '../../element/settings/parameters.js';
import { nextStart, readSettings } from '../../element/settings/settings.js';
import { figureStyles } from '../../element/styles.js';
import { scrubber, transport } from '../../element/transport.js';
import { iconButton, menu, sizeOf } from '../../element/widgets.js';
import type { StepRecord } from '../../lib/types/mixture.js';
import { textIn } from '../messages/index.js';
import { contestants, entryOf, type Contest, type Contestant } from './contestants.js';
import { indexAt, RaceClock, ticksUntil } from './race-clock.js';
import sheet from './race.css?inline';

const properNames = { em: 'EM', squarem: 'SQUAREM', alpha: 'α-EM' } as const;
const hasProperName = (name: string): name is keyof typeof properNames => name in properNames;

/**
 * Two elements that leave the start of a third, on one clock of passes over the data. It sends `contest`
 * when the reader has changed that.
 */
export class Race extends Figure {
  static override styles: CSSResultGroup = [figureStyles, unsafeCSS(sheet)];

  private names: readonly Contestant[] = [];
  private lanes: MixwellDemo[] = [];
  private clock = new RaceClock([]);
  private playback?: Playback<StepRecord>;

  /** `course` has the data, the model and the start. */
  constructor(private readonly course: MixwellDemo) {
    super();
  }

  get contest(): Contest {
    const { playback, names: lanes } = this;
    return !playback || playback.playing ? { lanes } : { lanes, passes: playback.snapshot.passes };
  }

  /** The attributes that reproduce each lane as it stands. */
  get laneStates(): Attributes[] {
    return this.lanes.map((lane) => lane.state);
  }

  get size(): Size {
    return sizeOf(this.stage);
  }

  async begin({ lanes: names, passes }: Contest): Promise<void> {
    this.playback?.close();
    this.names = names;
    await this.course.ready;
    if (names !== this.names) return;
    this.lanes = names.map((name) => this.createLane(name));
    this.clock = new RaceClock(this.lanes);
    const playback: Playback<StepRecord> = new Playback(this.clock, () => this.requestUpdate(), {
      shown: () => this.moveLanes(),
    });
    this.playback = playback;
    this.visibilityChanged();
    this.requestUpdate();
    await this.updateComplete;
    if (passes === undefined) playback.play();
    await playback.complete(1);
    if (passes) await playback.seek(ticksUntil(passes));
    this.requestUpdate();
  }

  get playing(): boolean {
    return this.playback?.playing ?? false;
  }

  play(): void {
    this.playback?.play();
    this.changed();
  }

  pause(): void {
    this.playback?.pause();
    this.changed();
  }

  /** The clock's ticks, to the end of the race. */
  async complete(): Promise<readonly StepRecord[]> {
    return (await this.playback?.complete(Infinity)) ?? [];
  }

  /** As the element's `paint`, with ticks for iterations. */
  async paint(
    pen: Pen,
    { iteration, from = iteration, progress = 1, pixelRatio = 2 }: PaintOptions = {},
  ): Promise<void> {
    const { playback, palette, size, clock } = this;
    if (!playback) return;
    const [before, now] = [from, iteration].map((tick) =>
      tick === undefined ? playback.position : 2 * tick,
    );
    const origin = this.stage.getBoundingClientRect();
    const at = async (part: Element, draw: (surface: Surface) => unknown): Promise<void> => {
      const { left, top } = part.getBoundingClientRect();
      pen.save();
      pen.translate(Math.round(left - origin.left), Math.round(top - origin.top));
      await draw({ pen, palette, pixelRatio, ...sizeOf(part) });
      pen.restore();
    };
    pen.fillStyle = palette.background;
    pen.fillRect(0, 0, size.width, size.height);
    for (const [index, lane] of this.lanes.entries()) {
      const [from, iteration] = [before, now].map(
        (tick) => clock.histories[index][this.indexIn(index, tick)]?.iteration,
      );
      await at(lane, () => lane.paint(pen, { from, iteration, progress, pixelRatio }));
      await at(lane.previousElementSibling!, (surface) => {
        const style = { align: 'left', bold: true, color: this.colorOf(index) } as const;
        drawText(surface, this.label(this.names[index]), [1, surface.height / 2], style);
      });
    }
    await at(this.canvases[0], (surface) => drawConvergence(surface, this.chart(before, now, progress)));
  }

  override disconnectedCallback(): void {
    super.disconnectedCallback();
    this.playback?.close();
  }

  protected override visibilityChanged(): void {
    if (this.playback) this.playback.suspended = !this.onScreen;
  }

  protected override renderFigure(): unknown {
    const { playback, text, changed } = this;
    const { dataset = '—' } = this.course.state;
    const shuffle = (): void => alter(nextStart(readSettings(this.course.state)));
    const alter = (changes: Changes): void => {
      this.course.configure(changes);
      this.restart(this.names);
    };
    const datasets = datasetNames.map((name) => [name, text(name)] as const);
    return html`<div class="stage">
        ${this.lanes.map((lane, index) => html`<div class="lane">${this.renderEntry(index)}${lane}</div>`)}
        ${scrubber(playback, text, this.chart(), changed)}
      </div>
      <div class="controls">
        <div class="group">
          ${transport(playback, text, ['play', 'step', 'restart'], changed)}
          ${iconButton('shuffle', text, shuffle)}
        </div>
        ${menu(text('dataset'), dataset, datasets, (chosen) => alter({ dataset: chosen }))}
      </div>`;
  }

  protected override paintView(_: string, surface: Surface): void {
    drawConvergence(surface, this.chart());
  }

  private get stage(): Element {
    return this.renderRoot.querySelector('.stage') ?? this;
  }

  private createLane(name: Contestant): MixwellDemo {
    const { state, history } = this.course;
    const lane = document.createElement('mixwell-demo');
    lane.state = applyChanges(state, {
      ...(history[0] && writeParameters(history[0])),
      ...entryOf(name),
      ...{ views: 'plot', controls: 'none', tool: 'none', probe: null },
      ...{ autoplay: null, loop: null, iteration: null, 'half-steps': null },
    });
    return lane;
  }

  private renderEntry(index: number): unknown {
    const say = textIn(this.language);
    const choices = contestants.map((name) => [name, this.label(name)] as const);
    const choose = (name: string): void => this.restart(this.names.with(index, name as Contestant));
    return html`<div class="entry">
      ${menu(say('lane', { number: index + 1 }), this.names[index], choices, choose)}
      <p role="status" aria-live=${this.playback?.playing ? 'off' : 'polite'}>${this.standing(index)}</p>
    </div>`;
  }

  private standing(lane: number): string {
    const { playback, clock } = this;
    const record = playback && clock.histories[lane][this.indexIn(lane, playback.position)];
    if (!record) return '';
    const over = playback.atEnd || clock.isOver(lane, playback.snapshot.passes);
    return textIn(this.language)(record.converged ? 'finished' : over ? 'unfinished' : 'running', {
      passes: Math.ceil(record.passes),
      value: formatNumber(record.logLikelihood, 0.01),
    });
  }

  /** A lane's place in its own history, at a place in the clock's. */
  private indexIn(lane: number, position: number): number {
    return indexAt(this.clock.histories[lane], this.passesAt(position));
  }

  private passesAt(position: number): number {
    return this.playback?.history[position].passes ?? 0;
  }

  private chart(
    previous = this.playback?.previous ?? 0,
    position = this.playback?.position ?? 0,
    progress = this.playback?.progress ?? 1,
  ): ConvergenceChart {
    const [from, to] = [previous, position].map((tick) => this.clock.rangeAt(this.passesAt(tick)));
    return {
      series: this.clock.histories.map((records, lane) => ({
        records,
        position: mix(this.indexIn(lane, previous), this.indexIn(lane, position), progress),
        color: this.colorOf(lane),
        label: this.label(this.names[lane]),
      })),
      yRange: [mix(from[0], to[0], progress), mix(from[1], to[1], progress)],
      against: 'passes',
      value: 'logLikelihood',
      xLabel: this.text('passes'),
      yLabel: this.text('logLikelihood'),
    };
  }

  private moveLanes(): void {
    const { playback, clock } = this;
    if (!playback) return;
    this.lanes.forEach((lane, index) => {
      const iteration = clock.histories[index][this.indexIn(index, playback.position)]?.iteration ?? 0;
      // A step glides, and a seek jumps.
      const glides = playback.progress < 1 && lane.snapshot?.iteration === iteration - 1;
      void (glides ? lane.step() : lane.seek(iteration));
    });
    // Running ahead of the screen keeps the chart's axes still for a while.
    const ahead = 20 * Math.ceil((playback.snapshot.iteration + 2) / 20);
    void playback.complete(ahead).then(() => this.requestUpdate());
  }

  private label(name: Contestant): string {
    return hasProperName(name) ? properNames[name] : this.text(name);
  }

  private colorOf(lane: number): string {
    return lane ? this.palette.accent : this.palette.text;
  }

  private restart(lanes: readonly Contestant[]): void {
    void this.begin({ lanes: [...lanes] }).then(this.changed);
  }

  private readonly changed = (): void => {
    this.dispatchEvent(new Event('contest'));
  };
}

customElements.define('mixwell-race', Race);
