import { type Text, textIn } from './messages/index.js';

/** A failure that the page words itself, and so can show in any of its languages. */
export class Refusal extends Error {
  readonly wording: Parameters<Text>;

  constructor(...wording: Parameters<Text>) {
    super(textIn('en')(...wording));
    this.name = wording[0];
    this.wording = wording;
  }
}
