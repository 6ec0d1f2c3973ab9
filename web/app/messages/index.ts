import { translator, type Translate } from '../../element/i18n.js';
import { en } from './en.js';
import { ja } from './ja.js';
import { ko } from './ko.js';

export type MessageKey = keyof typeof en;
export type Text = Translate<MessageKey>;

/** The Korean and Japanese are model-made. */
export const textIn = (language: string): Text => translator({ en, ko, ja }, language);
