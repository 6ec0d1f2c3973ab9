import { html, nothing, type TemplateResult } from 'lit';
import type { Attributes } from '../../element/index.js';
import { readSettings } from '../../element/settings/settings.js';
import { playgroundHash, usualControls } from '../playground/address.js';
import { copyField } from '../share/copy.js';
import { tagOf } from '../share/markup.js';
import { Part } from '../shell/page.js';

const authored = ({ attributes }: Element): Attributes =>
  Object.fromEntries([...attributes].map(({ name, value }) => [name, value.replace(/\s+/g, ' ').trim()]));

/** Under a figure of the article: its tag to copy, and the way to the Playground. */
export class FigureTools extends Part {
  private status?: 'copied' | 'notCopied';
  private isOpen = false;

  constructor(private readonly figure: Element) {
    super();
  }

  protected override render(): TemplateResult {
    const { text, status } = this;
    const figures = [...this.figure.querySelectorAll('mixwell-demo')].map(authored);
    // Of a pair, the second is the one that the text is about.
    const { tool, ...figure } = figures[figures.length - 1];
    const offered = new Set([...usualControls.split(' '), ...readSettings(figure).controls]);
    return html`<div class="row">
        <button @click=${this.copy}>${text('copyTag')}</button>
        <a href=${playgroundHash({ figure: { ...figure, controls: [...offered].join(' ') } })}
          >${text('openInPlayground')}</a
        >
        <span role="status">${status ? text(status) : nothing}</span>
      </div>
      ${this.isOpen ? html`<textarea readonly rows="4" aria-label=${text('tag')} .value=${tagOf(figures, this.language)}></textarea>` : nothing}`;
  }

  private async copy(): Promise<void> {
    this.isOpen = true;
    this.requestUpdate();
    await this.updateComplete;
    this.status = await copyField(this.querySelector('textarea')!);
    this.requestUpdate();
  }
}

customElements.define('mixwell-figure-tools', FigureTools);
