import { toLanguage, type Language } from '../../element/i18n.js';

export const languageNames: Readonly<Record<Language, string>> = {
  en: 'English',
  ko: '한국어',
  ja: '日本語',
};

const key = 'mixwell-language';

/** The reader's last choice, or else the browser's. */
export function preferredLanguage(): Language {
  try {
    return toLanguage(localStorage.getItem(key) ?? navigator.language);
  } catch {
    // A sandboxed frame, or a browser that blocks cookies, has no storage.
    return toLanguage(navigator.language);
  }
}

export function rememberLanguage(language: Language): void {
  try {
    localStorage.setItem(key, language);
  } catch {
    // The choice then lasts until the page is closed.
  }
}
