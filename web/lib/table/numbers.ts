import type { RawCell } from './grid.js';

export type DecimalMark = '.' | ',';

/** What a cell is worth under each decimal mark: `NaN` where it is no number. `1,200` has two values. */
export interface Spelling {
  readonly point: number;
  readonly comma: number;
  /** Its currency or percent sign, if any. */
  readonly unit: string;
  /** Whether the number is only a limit, as in `<1` or `≥100`. */
  readonly bound?: 'below' | 'above';
}

const PLAIN = /^[+-]?(?:\d+(?:[.,]\d*)?|[.,]\d+)(?:e[+-]?\d+)?$/i;
const MISSING = /^(?:|na|n\/a|n\.a\.|#n\/a|<na>|[+-]?nan|null|none|\\n|[-–—.?]|--)$/i;
const BOUNDED = /^(?:([<≤≦＜])|[>≥≧＞])=?\s*(.+)/;
const UNIT = /(?:US|R|A|C|HK|NT)?\$|\p{Sc}|%|USD|EUR|GBP|JPY|KRW|CHF|원|円|元/u;
/** These currencies are written with a decimal point, so `$1,200` is not ambiguous. */
const POINT_CURRENCY = /^(?:\$|US\$|£|¥|₩|₹|원|円|元)$/;
/** A number has digits, and is short: this spares long text the slower tests. */
const LONGEST_NUMBER = 400;
/** What words, dates and times have, and no number has. The last is for 10², which NFKC would turn into 102. */
const NEVER_IN_NUMBER = /[a-df-z/:]|\d-\d|\p{No}/u;
/** A whole number of so many digits is exact, as are these powers. So their quotient is rightly rounded. */
const EXACT_DIGITS = 15;
const POWERS_OF_TEN = Array.from({ length: EXACT_DIGITS + 1 }, (_, power) => Number(`1e${power}`));

/** Digits grouped in threes, or in the Indian manner, by one mark throughout. */
function grouped(marks: string, decimal: string): RegExp {
  const whole = String.raw`[1-9]\d{0,2}([${marks}])(?:(?:\d{3}\1)*|(?:\d{2}\1)+)\d{3}`;
  return new RegExp(String.raw`^(?:${whole}|\d*)(?:[${decimal}]\d*)?(?:e[+-]?\d+)?$`, 'i');
}
const WITH_POINT = grouped(", '’", '.');
const WITH_COMMA = grouped(". '’", ',');

export function isMissing(text: string): boolean {
  return MISSING.test(text);
}

/** Reads trimmed text as people and spreadsheets write numbers. Text that is no number gives `undefined`. */
export function spell(text: string): Spelling | undefined {
  if (text.length > LONGEST_NUMBER) return undefined;
  const short = text.length <= EXACT_DIGITS && spellShort(text);
  if (short) return short;
  if (PLAIN.test(text)) return spellLong(text);
  if (!/[\d０-９]/.test(text) || NEVER_IN_NUMBER.test(text)) return undefined;
  const [, below, limit] = BOUNDED.exec(text) ?? [];
  if (!limit) return spellFormatted(text);
  const spelling = spellFormatted(limit);
  return spelling && { ...spelling, bound: below ? 'below' : 'above' };
}

/** A few digits, with at most a sign and one mark. Most cells are such, and one pass is faster than `Number`. */
function spellShort(text: string): Spelling | undefined {
  const start = text[0] === '-' || text[0] === '+' ? 1 : 0;
  let whole = 0;
  let mark = -1;
  for (let at = start; at < text.length; at++) {
    const digit = text.charCodeAt(at) - 48;
    if (digit >= 0 && digit <= 9) whole = 10 * whole + digit;
    else if (mark < 0 && (text[at] === '.' || text[at] === ',')) mark = at;
    else return undefined;
  }
  if (text.length === start + Number(mark >= 0)) return undefined;
  if (text[0] === '-') whole = -whole;
  if (mark < 0) return { point: whole, comma: whole, unit: '' };
  const decimals = text.length - mark - 1;
  const mayBeThousands = decimals === 3 && mark > start && mark <= start + 3 && text[start] !== '0';
  const asDecimals = whole / POWERS_OF_TEN[decimals];
  const asThousands = mayBeThousands ? whole : NaN;
  return text[mark] === '.'
    ? { point: asDecimals, comma: asThousands, unit: '' }
    : { point: asThousands, comma: asDecimals, unit: '' };
}

/** With many digits or an exponent, a lone mark can only be the decimal one. */
function spellLong(text: string): Spelling | undefined {
  const hasComma = text.includes(',');
  const value = Number(hasComma ? text.replace(',', '.') : text);
  if (!Number.isFinite(value)) return undefined;
  return { point: hasComma ? NaN : value, comma: text.includes('.') ? NaN : value, unit: '' };
}

function spellFormatted(typed: string): Spelling | undefined {
  // NFKC turns full-width digits and no-break spaces into plain ones.
  const text = typed.normalize('NFKC').replace(/[−–]/g, '-');
  const unit = UNIT.exec(text);
  const [before, after] = unit
    ? [text.slice(0, unit.index), text.slice(unit.index + unit[0].length)]
    : [text, ''];
  if (/\d/.test(before) && /\d/.test(after)) return undefined;

  const signed = (before + after).trim();
  const negative = /^(?:-(.+)|\((.+)\)|(.+)-)$/.exec(signed);
  const digits = (negative ? (negative[1] ?? negative[2] ?? negative[3]) : signed.replace(/^\+/, '')).trim();
  const valueOf = (plain: string): number => {
    const value = unit?.[0] === '%' ? hundredthOf(plain) : Number(plain || NaN);
    return Number.isFinite(value) ? (negative ? -value : value) : NaN;
  };
  const point = WITH_POINT.test(digits) ? valueOf(digits.replace(/[, '’]/g, '')) : NaN;
  let comma = WITH_COMMA.test(digits) ? valueOf(digits.replace(/[. '’]/g, '').replace(',', '.')) : NaN;
  if (Number.isNaN(point) && Number.isNaN(comma)) return undefined;
  if (unit && POINT_CURRENCY.test(unit[0]) && !Number.isNaN(point) && point !== comma) comma = NaN;
  return { point, comma, unit: unit?.[0] ?? '' };
}

/** Moving the exponent makes 1.1% exactly the number 0.011, which dividing by 100 does not. */
function hundredthOf(plain: string): number {
  const [mantissa, exponent = '0'] = plain.toLowerCase().split('e');
  return Number(`${mantissa}e${Number(exponent) - 2}`);
}

export function isNumber(cell: RawCell | undefined): boolean {
  return typeof cell === 'number' || (cell !== undefined && spell(cell.trim()) !== undefined);
}

/** Neither a number nor a mark for a missing one. */
export function isWord(cell: RawCell | undefined): boolean {
  return typeof cell === 'string' && !isMissing(cell.trim()) && !isNumber(cell);
}
