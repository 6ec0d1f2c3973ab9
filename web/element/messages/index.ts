import type { Catalog, Translate } from '../i18n.js';
import { en } from './en.js';
import { ja } from './ja.js';
import { ko } from './ko.js';

export type MessageKey = keyof typeof en;
export type Text = Translate<MessageKey>;

export const messages: Catalog<MessageKey> = { en, ko, ja };
