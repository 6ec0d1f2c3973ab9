// A workbook stores dates, times and padded codes as numbers. Only a cell's format says which it is.
import { type CellObject, SSF, utils } from '@e965/xlsx';
import { type RawCell, toCell } from './grid.js';

type Meaning = 'number' | 'date' | 'time' | 'code';

const DAY = 86_400_000;
/** Day 0 in each of the two systems of dates. The first holds from March 1900. */
const EPOCH_1900 = Date.UTC(1899, 11, 30);
const EPOCH_1904 = Date.UTC(1904, 0, 1);
/** Excel counts a 29 February 1900 that never was, so the days before this one are a day later than they seem. */
const FIRST_OF_MARCH_1900 = 61;
/** The library's name for built-in format 56, which is a time in Chinese but a date in Japanese and Korean. */
const TIME_OR_DATE = '"上午/下午 "hh"時"mm"分"ss"秒 "';

function meaningOf(format: string): Meaning {
  // Quoted and escaped text, colours and locales say nothing of the value. [h], [m] and [s] count elapsed time.
  const codes = format.split(';')[0].replace(/"[^"]*"|[\\_*].|\[(?![hms]+\])[^\]]*\]|AM\/PM|A\/P/gi, '');
  if (/^[(]?0[0 ()-]*0$/.test(codes)) return 'code';
  if (!(SSF as { is_date(format: string): boolean }).is_date(format)) return 'number';
  return /[hs[]/i.test(codes) && !/[yd]/i.test(codes) ? 'time' : 'date';
}

/** Gives a number as it is stored, a date as ISO text, and a time, a duration or a padded code as it is shown. */
export function cellReader(isFrom1904: boolean): (cell?: CellObject) => RawCell {
  const meanings = new Map<string, Meaning>();
  const dateOf = (days: number): RawCell => {
    const epoch = isFrom1904 ? EPOCH_1904 : EPOCH_1900 + (days < FIRST_OF_MARCH_1900 ? DAY : 0);
    return toCell(new Date(epoch + Math.round(days * DAY)));
  };
  return (cell) => {
    if (!cell || cell.t === 'z' || cell.t === 'e') return '';
    const { v: value, w: shown } = cell;
    if (typeof value !== 'number') return toCell(value);
    // The first cell in a regional built-in format comes without the format, but its text shows what it is.
    const format = String(cell.z ?? (shown?.includes('/') ? 'd' : shown?.includes(':') ? 'h' : ''));
    const meaning = meanings.get(format) ?? meaningOf(format);
    meanings.set(format, meaning);
    if (meaning === 'date' || (format === TIME_OR_DATE && value >= 1)) return dateOf(value);
    const isShown = meaning === 'time' || (meaning === 'code' && Number.isInteger(value) && value >= 0);
    return (isShown && utils.format_cell(cell)) || value;
  };
}
