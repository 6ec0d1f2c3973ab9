import { type Translate, translator } from '../../../element/i18n.js';
import { en } from './en.js';
import { ja } from './ja.js';
import { ko } from './ko.js';

export type Text = Translate<keyof typeof en>;

export const textIn = (language: string): Text => translator({ en, ko, ja }, language);
