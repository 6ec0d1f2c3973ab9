import { LitElement } from 'lit';
import { textIn, type Text } from '../messages/index.js';

/** A part of the app that takes the site's styles, and speaks the language that its parent gives it. */
export abstract class Part extends LitElement {
  static override properties: typeof LitElement.properties = { language: { attribute: false } };

  language = 'en';

  protected get text(): Text {
    return textIn(this.language);
  }

  protected override createRenderRoot(): HTMLElement {
    return this;
  }
}

/** What the shell asks of a page, all of it optional. */
export interface Page extends HTMLElement {
  language?: string;
  /** The hash that leads back to the page as the reader left it. */
  readonly hash?: string;
  /** The reader has arrived. `detail` is what follows the page's name in the address, unless that names no page. */
  visit?(detail: string | undefined): void;
  /** The reader is leaving this address, and the page is still as it was. */
  leave?(): void;
}
