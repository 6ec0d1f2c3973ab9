import { html, nothing, type TemplateResult } from 'lit';
import { datasetNames } from '../../element/data/datasets.js';
import { Reader } from '../../element/settings/attributes.js';
import { readPalette } from '../../element/surroundings.js';
import { download } from '../download.js';
import { ShareDialog } from '../share/dialog.js';
import { withMargin } from '../share/subject.js';
import { playgroundHash, writeAddress } from './address.js';
import { suggestions } from './lessons.js';
import './playground.css';
import { Stage } from './stage.js';
import { stepsCsv } from './steps.js';

/** Browsers refuse a page that rewrites its address at every move of a drag. */
const addressDelay = 200;
const mostStepsSaved = 10_000;

/** The front page. Its address follows whatever the reader does. */
export class Playground extends Stage {
  /** The query that is on show, once there is one. */
  private query?: string;
  private addressTimer?: number;
  private readonly share = new ShareDialog();

  get hash(): string {
    return this.query ? `#/playground?${this.query}` : '#/playground';
  }

  override visit(query: string): void {
    if (query === this.query) return;
    clearTimeout(this.addressTimer);
    this.query = query;
    super.visit(query);
    scrollTo(0, 0);
  }

  protected override changed(): void {
    this.query = writeAddress(this.lesson);
    clearTimeout(this.addressTimer);
    this.addressTimer = window.setTimeout(() => {
      if (!this.hidden) history.replaceState(null, '', this.hash);
    }, addressDelay);
    this.requestUpdate();
  }

  protected override render(): TemplateResult {
    const { text, race } = this;
    const dataset = datasetNames.find((name) => name === this.figure.state.dataset);
    const lead = new Reader(this.figure.state).flag('half-steps') ? 'halvesLead' : (dataset ?? 'aboutOwn');
    this.share.language = this.language;
    return html`<header>
        <div>
          <h1>${text('title')}</h1>
          <p class="hint">${text(race ? 'raceLead' : lead)}</p>
        </div>
        <div class="row">
          ${race ? nothing : html`<button @click=${this.saveSteps}>${text('saveSteps')}</button>`}
          <button @click=${this.toggleRace}>${text(race ? 'endRace' : 'race')}</button>
          <button class="primary" @click=${this.openShare}>${text('share')}</button>
        </div>
      </header>
      ${this.renderStage()}${this.renderSuggestions()}${this.share}`;
  }

  private renderSuggestions(): TemplateResult {
    const { text } = this;
    const names = Object.keys(suggestions) as (keyof typeof suggestions)[];
    return html`<section class="suggestions">
      <h2>${text('try')}</h2>
      <ul>
        ${names.map(
          (name) =>
            html`<li>
              <a href=${playgroundHash(suggestions[name])}>${text(name)}</a>
              <p class="hint">${text(`${name}Note`)}</p>
            </li>`,
        )}
      </ul>
    </section>`;
  }

  private toggleRace(): void {
    this.setRace(this.race ? undefined : { lanes: ['em', 'conjugate-gradient'] });
    this.changed();
    // On a phone, the button is below the picture.
    scrollTo(0, 0);
  }

  private async saveSteps(): Promise<void> {
    const steps = stepsCsv(await this.figure.complete(mostStepsSaved));
    download(new Blob([steps], { type: 'text/csv' }), 'mixwell-steps.csv');
  }

  /** Time stands still while Share is open, so that all it gives shows the same moment. */
  private async openShare(): Promise<void> {
    const shown = this.race ?? this.figure;
    const wasPlaying = shown.playing;
    shown.pause();
    const { lesson } = this;
    const picture = withMargin(shown, readPalette(shown).background);
    await this.share.open({ picture, lesson, figures: this.race?.laneStates ?? [lesson.figure] }, wasPlaying);
    if (wasPlaying) shown.play();
  }
}
