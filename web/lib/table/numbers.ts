import type { RawCell } from './grid.js';

export type DecimalMark = '.' | ',';

/** What a cell is worth under each decimal mark: `NaN` where it is no number. `1,200` has two values. */
export interface Spelling {
  readonly point: number;
  readonly comma: number;
  /** Its currency or percent sign, if any. */
  readonly unit: string;
}

const PLAIN = /^[+-]?(?:\d+(?:\.\d*)?|\.\d+)(?:e[+-]?\d+)?$/i;
const MISSING = /^(?:|na|n\/a|n\.a\.|#n\/a|<na>|[+-]?nan|null|none|\\n|[-–—.?]|--)$/i;
const UNIT = /(?:US|R|A|C|HK|NT)?\$|\p{Sc}|%|USD|EUR|GBP|JPY|KRW|CHF|원|円|元/u;
/** These currencies are written with a decimal point, so `$1,200` is not ambiguous. */
const POINT_CURRENCY = /^(?:\$|US\$|£|¥|₩|₹|원|円|元)$/;
/** A number has digits, and is short: this spares long text the slower tests. */
const LONGEST_NUMBER = 400;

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
  if (!PLAIN.test(text)) return /[\d０-９]/.test(text) ? spellFormatted(text) : undefined;
  const point = Number(text);
  if (!Number.isFinite(point)) return undefined;
  const mark = text.indexOf('.');
  if (mark < 0) return { point, comma: point, unit: '' };
  const mayBeThousands = text.length - mark === 4 && /^[+-]?[1-9]\d{0,2}\.\d{3}$/.test(text);
  return { point, comma: mayBeThousands ? Number(text.replace('.', '')) : NaN, unit: '' };
}

function spellFormatted(typed: string): Spelling | undefined {
  // NFKC turns full-width digits and no-break spaces into plain ones. It would also turn 10² into 102.
  if (/\p{No}/u.test(typed)) return undefined;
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
    const [mantissa, exponent = '0'] = plain.toLowerCase().split('e');
    // Moving the exponent makes 1.1% exactly the number 0.011, which dividing by 100 does not.
    const value = Number(
      `${negative ? '-' : ''}${mantissa}e${Number(exponent) - (unit?.[0] === '%' ? 2 : 0)}`,
    );
    return Number.isFinite(value) ? value : NaN;
  };
  const point = WITH_POINT.test(digits) ? valueOf(digits.replace(/[, '’]/g, '')) : NaN;
  let comma = WITH_COMMA.test(digits) ? valueOf(digits.replace(/[. '’]/g, '').replace(',', '.')) : NaN;
  if (Number.isNaN(point) && Number.isNaN(comma)) return undefined;
  if (unit && POINT_CURRENCY.test(unit[0]) && !Number.isNaN(point) && point !== comma) comma = NaN;
  return { point, comma, unit: unit?.[0] ?? '' };
}

export function isNumber(cell: RawCell | undefined): boolean {
  return typeof cell === 'number' || (cell !== undefined && spell(cell.trim()) !== undefined);
}

/** Neither a number nor a mark for a missing one. */
export function isWord(cell: RawCell | undefined): boolean {
  return typeof cell === 'string' && !isMissing(cell.trim()) && !isNumber(cell);
}
