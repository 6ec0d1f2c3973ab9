import { css, html, nothing, type CSSResultGroup } from 'lit';
import { drawConvergence } from '../../../draw/convergence.js';
import { formatNumber } from '../../../draw/format.js';
import { mix, type Surface } from '../../../draw/surface.js';
import { Figure } from '../../../element/figure.js';
import { Playback } from '../../../element/playback.js';
import { figureStyles } from '../../../element/styles.js';
import { convergenceChart, scrubber, transport } from '../../../element/transport.js';
import { geyser } from './geyser.js';
import { limit } from './limit.js';
import { textIn } from './messages.js';
import { nile } from './nile.js';
import { scenesOf, type Picture, type Scene, type Subject } from './subject.js';

const subjects = { geyser, nile, limit } satisfies Record<string, Subject>;

/** `<mixwell-model subject="nile">`: a live run of a model that is not a mixture. It plays when it is first seen. */
export class ModelFigure extends Figure {
  static override styles: CSSResultGroup = [
    figureStyles,
    css`
      :host {
        --mixwell-height: clamp(250px, 38cqw, 320px);
      }
    `,
  ];

  playback?: Playback<Scene>;
  private started?: Promise<void>;
  private failure?: unknown;

  /** Computes the run. If it is to play and has not been seen, it then waits at its end. */
  complete(): Promise<void> {
    return (this.started ??= this.start());
  }

  protected override visibilityChanged(): void {
    if (this.onScreen) void this.complete();
    if (this.playback) this.playback.suspended = !this.onScreen;
  }

  protected override renderFigure(): unknown {
    const { playback, text } = this;
    const failure = (this.failure ?? playback?.failure) as Error | undefined;
    const fit = playback ? this.subject.describe(playback.snapshot.fitted, textIn(this.language)) : '';
    const busy = playback?.playing ? 'off' : 'polite';
    return html`${failure ? html`<p class="failure" role="alert"><b>${text('failed')}</b> ${failure.message}</p>` : nothing}
      <div class="group">${transport(playback, text)}</div>
      <div class="charts">
        <canvas data-view="plot" role="img" aria-label=${fit} aria-hidden=${!playback}></canvas>
        <div class="side">${scrubber(playback, text)}</div>
      </div>
      <p class="status" role="status" aria-live=${busy}>${playback ? this.status(playback.snapshot) : ''}</p>
      <p class="status">${fit}</p>`;
  }

  protected override paintView(name: string, surface: Surface): void {
    const { playback } = this;
    if (!playback) return;
    if (name === 'convergence') return drawConvergence(surface, convergenceChart(playback, this.text));
    const glide = (half: keyof Picture): number[] =>
      playback.snapshot[half].map((to, index) =>
        mix(playback.history[playback.previous][half][index], to, playback.progress),
      );
    this.subject.draw(surface, { hidden: glide('hidden'), fitted: glide('fitted') }, textIn(this.language));
  }

  private get name(): keyof typeof subjects {
    return this.getAttribute('subject') as keyof typeof subjects;
  }

  private get subject(): Subject {
    return subjects[this.name];
  }

  /** The whole history is short, so it is worked out ahead of the screen, and the run's worker is let go. */
  private async start(): Promise<void> {
    try {
      const run = await this.subject.start();
      const playback = new Playback(scenesOf(this.subject, run), () => this.requestUpdate());
      this.playback = Object.assign(playback, { halfSteps: true, suspended: !this.onScreen });
      if (!matchMedia('(prefers-reduced-motion: reduce)').matches) playback.play();
      this.requestUpdate();
      await playback.complete(Infinity);
      run.dispose();
      if (playback.playing && !playback.position && !this.onScreen) await playback.seek(Infinity);
    } catch (error) {
      this.failure = error;
    }
    this.requestUpdate();
  }

  private status({ phase, iteration, converged, logLikelihood }: Scene): string {
    const value = `${this.text('logLikelihood')} ${formatNumber(logLikelihood, 0.01)}`;
    if (converged) return `${this.text('converged', { iteration })} ${value}`;
    if (phase === 'start') return `${this.text('atStart')} ${value}`;
    return textIn(this.language)(`${this.name}${phase === 'expect' ? 'Expect' : 'Maximize'}`);
  }
}

customElements.define('mixwell-model', ModelFigure);
