import { distance } from 'fastest-levenshtein';

const lettersOf = (word: string): string => [...word.toLowerCase()].sort().join('');

/**
 * The name that `word` seems to be a slip for: one that is an edit away, or two if it is long, or has the same letters
 * in another order, or begins with the word. Two edits in a short name would take `height` for `weights`.
 */
export function intendedName(word: string, names: readonly string[]): string | undefined {
  const typed = word.toLowerCase();
  const edits = (name: string): number => distance(typed, name.toLowerCase());
  const isNear = (name: string): boolean =>
    edits(name) <= (name.length < 8 ? 1 : 2) ||
    lettersOf(name) === lettersOf(typed) ||
    (typed.length > 2 && name.startsWith(typed));
  return names.filter(isNear).sort((one, other) => edits(one) - edits(other))[0];
}
