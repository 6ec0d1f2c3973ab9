import { html, nothing } from 'lit';
import '../../element/index.js';
import type { MessageKey } from '../messages/index.js';
import { Part } from '../shell/page.js';
import { readAddress, type Lesson } from './address.js';
import type { Contest } from './contestants.js';
import { opening } from './lessons.js';
import { OpenRace } from './open-race.js';
import { whenStopped } from './stopping.js';

/** Shows the figure or the race that an address describes, or else the opening one and the reason. */
export abstract class Stage extends Part {
  protected figure = document.createElement('mixwell-demo');
  protected race?: OpenRace;
  /** It stays until the reader changes something. */
  private notice?: { readonly key: MessageKey; readonly reason?: string };
  /** Resolves when the latest press on the figure has ended. */
  private dragged: Promise<unknown> = Promise.resolve();

  /** `lesson` has changed. */
  protected changed?(): void;

  get lesson(): Lesson {
    return { figure: this.figure.state, race: this.race?.contest };
  }

  visit(query: string | undefined): void {
    const lesson = query === undefined ? 'noSuchPage' : query ? readAddress(query) : opening;
    this.notice = typeof lesson === 'string' ? { key: lesson } : undefined;
    this.show(typeof lesson === 'string' ? opening : lesson);
  }

  protected setRace(contest?: Contest): void {
    this.figure.hidden = Boolean(contest);
    this.race?.close();
    this.race = undefined;
    if (contest) {
      this.race = new OpenRace();
      this.race.addEventListener('contest', () => this.readerActed());
      whenStopped(this.race, () => this.stopped());
      void this.race.begin(this.figure, contest);
    }
    this.requestUpdate();
  }

  protected tell(key: MessageKey): void {
    this.notice = { key };
    this.requestUpdate();
  }

  protected readerActed(): void {
    this.changed?.();
    if (!this.notice) return;
    // The figure moves up as the notice goes, which must not happen under the reader's hand.
    void this.dragged.then(() => {
      this.notice = undefined;
      this.requestUpdate();
    });
  }

  protected renderStage(): unknown {
    const { notice } = this;
    return html`${notice ? html`<p class="notice" role="alert">${this.text(notice.key, { reason: notice.reason ?? '' })}</p>` : nothing}
    ${this.figure}${this.race}`;
  }

  /** A bad address is left for the reader to mend, though the default view plays to its end. */
  private stopped(): void {
    if (!this.notice) this.changed?.();
  }

  private show(lesson: Lesson): void {
    const figure = (this.figure = document.createElement('mixwell-demo'));
    let isFromAddress = lesson !== opening;
    figure.addEventListener('change', () => {
      isFromAddress = false;
      this.readerActed();
    });
    figure.addEventListener('error', (event: Event) => {
      const { detail } = event as CustomEvent<Error>;
      // A run that fails on its way, as by collapsing, is worth a link. The figure tells that story itself.
      if (!isFromAddress || figure.snapshot || figure !== this.figure) return;
      this.notice = { key: 'refused', reason: detail.message };
      this.show(opening);
    });
    figure.addEventListener('pointerdown', (event) => this.followDrag(event), { capture: true });
    whenStopped(figure, () => this.stopped());
    figure.state = lesson.figure;
    this.setRace(lesson.race);
  }

  private followDrag(event: PointerEvent): void {
    // A menu that opens swallows the pointer's lifting.
    if (event.button !== 0 || (event.composedPath()[0] as Element).closest('select')) return;
    this.dragged = new Promise((resolve) => {
      for (const type of ['pointerup', 'pointercancel']) addEventListener(type, resolve, { once: true });
    });
  }
}
