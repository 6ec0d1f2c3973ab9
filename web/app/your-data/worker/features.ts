import type { TableColumn } from '../../../lib/types/data.js';

/** What a column seems to be. Only a `measurement` is a feature, until the user says otherwise. */
export type Nature =
  | 'measurement'
  | 'text'
  | 'date'
  | 'identifier'
  | 'rowNumber'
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
/** With fewer rows than this, distinct or rising values are no sign of anything. */
const TELLING_ROWS = 8;

// These are matched against a name in lower case, with its words parted by spaces.
const RESULT_NAME = /^(?:cluster|cluster name|probability (?:\d+|noise)|log density)(?: \d+)?$/;
const CODE_NAME =
  /^id | id$|^id$|\b(?:uuid|key|code|zip|zipcode|postcode|postal|plz|cep|pincode|phone|telephone|tel|fax|isbn|ean|barcode|sku|ssn)$|번호$|코드$|番号$|コード$/;
const SERIAL_NAME =
  /\b(?:(?:u|user|cust|customer|order|item|product|row|obj)id|no|nr|number|index|idx|row|account|serial)$|^#$|^unnamed/;
const CATEGORY_NAME = /\b(?:class|label|group|category|type|segment|species|target|truth|region|status)$/;
const CALENDAR: readonly (readonly [name: RegExp, least: number, greatest: number])[] = [
  [/\b(?:year|yr)\b|연도|년도|^년$|^年度?$/, 1800, 2200],
  [/^(?:\S+ )?month$|^[월月]$/, 1, 12],
  [/^(?:\S+ )?day$|^day of month$|^[일日]$/, 1, 31],
  [/^(?:weekday|day of week)$/, 0, 7],
  [/^week$/, 1, 53],
  // A spreadsheet's count of days, then any later clock.
  [
    /\b(?:date|day|dob|birthday|datetime|timestamp|at|joined|created)$|^date\b|날짜|일자|日付/,
    10_000,
    Infinity,
  ],
  [/\b(?:time|ts|epoch)\b/, 1e9, Infinity],
];
const DATE_TEXT = /^\d{1,4}[-/.년年] ?\d{1,2}[-/.월月] ?\d{1,4}|^\d{1,2}[ -]\p{L}{3,9}[ -]\d{2,4}$/u;
const FLAG_TEXT = /^(?:yes|no|y|n|true|false|t|f|ja|nein|oui|non|sí|si|예|아니오|はい|いいえ)$/i;

/** Judges each column by its name and values. A padded length shows that its numbers have leading zeros. */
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
      .toLowerCase();
    if (column.kind === 'text') {
      const filled = column.values.filter((text) => text !== '');
      return { name, nature: natureOfText(filled), missing: values.length - filled.length, isCategorical };
    }
    const tally = tallyOf(column.values);
    let nature: Nature;
    if (levels <= 1) nature = levels === 0 ? 'empty' : 'constant';
    else if (RESULT_NAME.test(words)) nature = 'result';
    else if (isDate(words, column.values, tally)) nature = 'date';
    else if (levels === 2 && tally.count > 2) nature = 'flag';
    else if (!tally.isWhole) nature = 'measurement';
    else if (paddedLengths[position] > 0 || CODE_NAME.test(words)) nature = 'identifier';
    else if (isCategorical && CATEGORY_NAME.test(words)) nature = 'category';
    else nature = natureOfWholeNumbers(words, column.values, tally, position === 0 && numericCount > 1);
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
  if (first.every((text) => DATE_TEXT.test(text))) return 'date';
  return first.every((text) => FLAG_TEXT.test(text)) ? 'flag' : 'text';
}

function isDate(words: string, values: Float64Array, { least, greatest, isWhole }: Tally): boolean {
  const isNamed = CALENDAR.some(
    ([name, from, to]) => name.test(words) && least >= from && greatest <= to && (isWhole || to === Infinity),
  );
  const isYearMonthDay = (value: number): boolean =>
    Number.isNaN(value) || /^(?:19|20)\d\d(?:0[1-9]|1[0-2])(?:0[1-9]|[12]\d|3[01])$/.test(String(value));
  return isNamed || values.every(isYearMonthDay);
}

function natureOfWholeNumbers(
  words: string,
  values: Float64Array,
  tally: Tally,
  leadsOthers: boolean,
): Nature {
  const { count, least, greatest } = tally;
  const first = values.subarray(0, 10_000);
  if (count < values.length || levelCount(first, Infinity) < first.length) return 'measurement';
  if (greatest - least + 1 === count && (count >= TELLING_ROWS || (tally.isRising && leadsOthers)))
    return 'rowNumber';
  if (SERIAL_NAME.test(words)) return 'identifier';
  if (count < TELLING_ROWS) return 'measurement';
  // Row numbers with gaps, as a filter leaves them, are still dense. Sorted measurements are seldom so.
  if (tally.isRising && leadsOthers && greatest - least < 5 * count) return 'rowNumber';
  return least >= 1e9 && String(least).length === String(greatest).length ? 'identifier' : 'measurement';
}
