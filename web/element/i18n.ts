export type Language = 'en' | 'ko' | 'ja';

/** Looks a message up, and fills in each `{name}`. */
export type Translate<Key extends string> = (
  key: Key,
  values?: Readonly<Record<string, string | number>>,
) => string;

/** English sets the keys, and the compiler holds the other languages to them. */
export type Catalog<Key extends string> = { readonly en: Readonly<Record<Key, string>> } & Readonly<
  Record<Exclude<Language, 'en'>, Readonly<Record<NoInfer<Key>, string>>>
>;

/** The language spoken for a tag such as `ko-KR`. */
export function toLanguage(tag: string): Language {
  const primary = tag.toLowerCase().split(/[-_]/)[0];
  return primary === 'ko' || primary === 'ja' ? primary : 'en';
}

export function translator<Key extends string>(catalog: Catalog<Key>, tag: string): Translate<Key> {
  const messages = catalog[toLanguage(tag)];
  return (key, values = {}) => messages[key].replace(/\{(\w+)\}/g, (_, name: string) => String(values[name]));
}
