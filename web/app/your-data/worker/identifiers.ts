// Tells whole numbers that were issued, to name a row, from whole numbers that were measured or counted.
import { quantileSorted, rollup, sum } from 'd3-array';

/** What the values of a column show, before its name is looked at. */
interface Pattern {
  /** Nearly every whole number between the least and the greatest is there. */
  readonly isRun: boolean;
  /** Values repeat less often than measurements so close together would. */
  readonly avoidsRepeats: boolean;
  /** There are many values, and the middle half of them is not crowded together as a measurement's is. */
  readonly isEven: boolean;
  /** The number of digits that nearly every value has, or 0 if they differ. */
  readonly digits: number;
  /** Values of that length begin with each digit equally often. */
  readonly isLottery: boolean;
}

/** The first values are enough to show a pattern. */
const SAMPLE_SIZE = 10_000;
/** With fewer rows than this, distinct or rising values are no sign of anything. */
const TELLING_ROWS = 8;
const NEARLY_ALL = 0.9;
/** Values of one width are a possible code from the first of these, and a likely one from the second. */
const SHORT_CODE_DIGITS = 4;
const LONG_CODE_DIGITS = 10;

// These are matched against a name in lower case, with its words parted by spaces.
/** A code, which many rows may share. */
const CODE_NAME =
  /^id | id$|^id$|\b(?:uuid|key|code|zip|zipcode|postcode|postal|plz|cep|pincode|(?:tele)?(?:phone|fon)|tel|fax|isbn|ean|barcode|sku|ssn)(?: ?(?:number|nummer|num|no|nr))?$|번호$|코드$|番号$|コード$|编号$/;
/** A serial number, if the values allow it. */
const SERIAL_NAME =
  /\b(?:u|user|cust|customer|client|member|patient|employee|account|order|invoice|item|product|serial|mobile|row|obj) ?(?:id|no|num|number)$|\b(?:no|idx|serial)$|(?:nummer|nr|#)$|^(?:n[uú]m[eé]ro|n[°º]) |^unnamed|^(?:row|account)$/;
/** A serial number or a measurement: "ticket number" and "copy number", "index" and "price index". */
const AMBIGUOUS_NAME = /\b(?:number|num|index)$/;
const AMOUNT_NAME =
  /\b(?:income|salary|wage|revenue|sale|price|cost|amount|spend|balance|value|total|population|count)s?\b|소득|매출|금액|가격|収入|年収|売上|金額|価格/;

/**
 * Whether a column of whole numbers only names its rows. The values decide where they can, and the `words` of its name
 * decide the rest. `risesFirst` says that it is the table's first column, and that it rises from row to row.
 */
export function issuedNature(
  words: string,
  values: Float64Array,
  risesFirst: boolean,
): 'rowNumber' | 'identifier' | undefined {
  if (CODE_NAME.test(words)) return 'identifier';
  const sample = firstFilled(values);
  // Nearly every value is different, which allows for a few repeated rows.
  const isDistinct = new Set(sample).size > NEARLY_ALL * sample.length;
  if (!isDistinct && !SERIAL_NAME.test(words)) return undefined;
  const sorted = sample.sort();
  const { isRun, avoidsRepeats, isEven, digits, isLottery } = patternOf(sorted);
  const isTelling = sorted.length >= TELLING_ROWS;
  if (isDistinct && isRun && (isTelling || risesFirst)) return 'rowNumber';
  if (sorted[0] < 0) return undefined;
  const mayBeCodes = isEven || digits >= SHORT_CODE_DIGITS;
  if (SERIAL_NAME.test(words) && (isDistinct || mayBeCodes)) return 'identifier';
  if (!isDistinct || !isTelling || AMOUNT_NAME.test(words)) return undefined;
  // Row numbers with gaps, as a filter leaves them, are still dense. Sorted measurements are seldom so.
  if (risesFirst && sorted[sorted.length - 1] - sorted[0] < 5 * sorted.length) return 'rowNumber';
  const isIssued = avoidsRepeats || isLottery || digits >= LONG_CODE_DIGITS;
  return isIssued || (AMBIGUOUS_NAME.test(words) && mayBeCodes) ? 'identifier' : undefined;
}

function firstFilled(values: Float64Array): Float64Array {
  const filled: number[] = [];
  for (const value of values) if (!Number.isNaN(value) && filled.push(value) === SAMPLE_SIZE) break;
  return Float64Array.from(filled);
}

const countsOf = (values: Iterable<number>, keyOf: (value: number) => number): Map<number, number> =>
  rollup(values, ({ length }) => length, keyOf);

function patternOf(sorted: Float64Array): Pattern {
  const counts = countsOf(sorted, (value) => value);
  const [least, lower, median, upper, greatest] = [0, 0.25, 0.5, 0.75, 1].map(
    (share) => quantileSorted(sorted as unknown as number[], share) ?? NaN,
  );
  const width = String(Math.round(median)).length;
  const ofWidth = sorted.filter((value) => String(value).length === width);
  const digits = ofWidth.length > NEARLY_ALL * sorted.length ? width : 0;
  return {
    isRun: counts.size > NEARLY_ALL * (greatest - least + 1),
    avoidsRepeats: hasTooFewRepeats(counts),
    // The middle half of an even spread takes half of its range, and that of a bell curve about a quarter.
    isEven: counts.size >= 2 * TELLING_ROWS && upper - lower > (greatest - least) / 3,
    digits,
    isLottery: digits >= SHORT_CODE_DIGITS && hasEvenFirstDigits(ofWidth),
  };
}

/**
 * Two measurements are equal about half as often as they differ by 1, whatever their distribution. So of the pairs that
 * differ by at most 1, a third are equal. Issued numbers fall short of that by more than four standard deviations.
 */
function hasTooFewRepeats(counts: ReadonlyMap<number, number>): boolean {
  const equal = sum(counts.values(), (count) => (count * (count - 1)) / 2);
  const close = equal + sum(counts, ([value, count]) => count * (counts.get(value + 1) ?? 0));
  return close / 3 - equal > 4 * Math.sqrt((2 * close) / 9);
}

/**
 * Whether the values begin with each digit from 1 to 9 equally often, as numbers drawn by lot do and measurements do not.
 * It is Pearson's test at the level of 0.1%, which needs about ten rows for each digit to tell the two apart.
 */
function hasEvenFirstDigits(values: Float64Array): boolean {
  const criticalChiSquare = 26.12;
  const expected = values.length / 9;
  const counts = countsOf(values, (value) => Number(String(value)[0]));
  const chiSquare = sum(counts.values(), (count) => count ** 2 / expected) - values.length;
  return expected >= 10 && chiSquare < criticalChiSquare;
}
