import { html, nothing } from 'lit';
import '../../element/index.js';
import type { MessageKey } from '../messages/index.js';
import { Part } from '../shell/page.js';
import { readAddress, type Lesson } from './address.js';
import type { Contest } from './contestants.js';
import { opening } from './lessons.js';
import { Race } from './race.js';

/** Shows the figure or the race that an address describes, or else the opening one and the reason. */
export abstract class Stage extends Part {
  protected figure = document.createElement('mixwell-demo');
  protected race?: Race;
  private fault?: { readonly key: MessageKey; readonly reason?: string };

  /** The reader has changed `lesson`. */
  protected changed?(): void;

  get lesson(): Lesson {
    return { figure: this.figure.state, race: this.race?.contest };
  }

  visit(query: string): void {
    const lesson = query ? readAddress(query) : opening;
    this.fault = typeof lesson === 'string' ? { key: lesson } : undefined;
    this.show(typeof lesson === 'string' ? opening : lesson);
  }

  protected setRace(contest?: Contest): void {
    this.figure.hidden = Boolean(contest);
    this.race = contest && new Race(this.figure);
    this.race?.addEventListener('contest', () => this.changed?.());
    if (contest) void this.race?.begin(contest);
    this.requestUpdate();
  }

  protected renderStage(): unknown {
    const { fault } = this;
    return html`${fault ? html`<p class="notice" role="alert">${this.text(fault.key, { reason: fault.reason ?? '' })}</p>` : nothing}
    ${this.figure}${this.race}`;
  }

  private show(lesson: Lesson): void {
    const figure = (this.figure = document.createElement('mixwell-demo'));
    let isFromAddress = lesson !== opening;
    figure.addEventListener('change', () => {
      isFromAddress = false;
      this.changed?.();
    });
    figure.addEventListener('error', (event: Event) => {
      const { detail } = event as CustomEvent<Error>;
      // A run that fails on its way, as by collapsing, is worth a link. The figure tells that story itself.
      if (!isFromAddress || figure.snapshot || figure !== this.figure) return;
      this.fault = { key: 'refused', reason: detail.message };
      this.show(opening);
    });
    figure.state = lesson.figure;
    this.setRace(lesson.race);
  }
}
