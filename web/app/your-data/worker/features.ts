import type { TableColumn } from '../../../lib/types/data.js';
import { holdsDates, isDateText } from './dates.js';
import { issuedNature } from './identifiers.js';

/** What a column seems to be. Only a `measurement` is a feature, until the user says otherwise. */
export type Nature =
  | 'measurement'
  | 'text'
  | 'date'
  | 'identifier'
  | 'rowNumber'
  | 'index'
  | 'flag'
  | 'category'
  | 'constant'
  | 'empty'
  | 'result';

export interface ColumnProfile {
  readonly name: string;
  readonly nature: Nature;
  readonly missing: number;
  /** Whether it has few enough distinct values for a cross-table. */
  readonly isCategorical: boolean;
  /** Of a column of numbers. */
  readonly range?: readonly [least: number, greatest: number];
}

interface Tally {
  readonly count: number;
  readonly least: number;
  readonly greatest: number;
  readonly isWhole: boolean;
  readonly isRising: boolean;
}

const MOST_CATEGORIES = 40;

// These are matched against a name in lower case, with its words parted by spaces.
const RESULT_NAME = /^(?:cluster|cluster name|probability (?:\d+|noise)|log density)(?: \d+)?$/;
const CATEGORY_NAME = /\b(?:class|label|group|category|type|segment|species|target|truth|region|status)$/;
const FLAG_TEXT = /^(?:yes|no|y|n|true|false|t|f|ja|nein|oui|non|sí|si|예|아니오|はい|いいえ)$/i;

/** Judges each column by its values, and then by its name. A padded length shows that its numbers have leading zeros. */
export function profileColumns(
  columns: readonly TableColumn[],
  paddedLengths: readonly number[],
): ColumnProfile[] {
  const numericCount = columns.filter(({ kind }) => kind === 'number').length;
  return columns.map((column, position) => {
    const { name, values } = column;
    const levels = levelCount(values, MOST_CATEGORIES + 1);
    const isCategorical = levels > 1 && levels <= MOST_CATEGORIES && levels < values.length;
    const words = name
      .replace(/([a-z])([A-Z])/g, '$1 $2')
      .replace(/[\s_.-]+/g, ' ')
      .trim()
      .toLowerCase();
    if (column.kind === 'text') {
      const filled = column.values.filter((text) => text !== '');
      return {
        name,
        nature: column.role ?? natureOfText(filled),
        missing: values.length - filled.length,
        isCategorical,
      };
    }
    const tally = tallyOf(column.values);
    const leads = position === 0 && numericCount > 1;
    let nature: Nature;
    if (column.role === 'index') nature = 'index';
    else if (levels <= 1) nature = levels === 0 ? 'empty' : 'constant';
    else if (RESULT_NAME.test(words)) nature = 'result';
    else if (holdsDates(words, column.values)) nature = 'date';
    else if (levels === 2 && tally.count > 2) nature = 'flag';
    else if (!tally.isWhole) nature = 'measurement';
    else if (paddedLengths[position] > 0) nature = 'identifier';
    else if (isCategorical && CATEGORY_NAME.test(words)) nature = 'category';
    else nature = issuedNature(words, column.values, leads && tally.isRising) ?? 'measurement';
    return {
      name,
      nature,
      missing: values.length - tally.count,
      isCategorical: isCategorical && tally.isWhole,
      range: tally.count > 0 ? [tally.least, tally.greatest] : undefined,
    };
  });
}

/** The number of distinct values that are not missing, counted no further than `limit`. */
function levelCount(values: Iterable<string | number>, limit: number): number {
  const levels = new Set<string | number>();
  for (const value of values) {
    if (value !== '' && !Number.isNaN(value) && levels.add(value).size >= limit) break;
  }
  return levels.size;
}

function tallyOf(values: Float64Array): Tally {
  const tally = { count: 0, least: Infinity, greatest: -Infinity, isWhole: true, isRising: true };
  for (const value of values) {
    if (Number.isNaN(value)) continue;
    tally.count++;
    tally.isWhole &&= Number.isInteger(value);
    tally.isRising &&= value > tally.greatest;
    tally.least = Math.min(tally.least, value);
    tally.greatest = Math.max(tally.greatest, value);
  }
  return tally;
}

function natureOfText(filled: readonly string[]): Nature {
  const first = filled.slice(0, 100);
  if (first.every(isDateText)) return 'date';
  return first.every((text) => FLAG_TEXT.test(text)) ? 'flag' : 'text';
}
