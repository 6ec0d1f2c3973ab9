import type { Remark } from '../types/data.js';
import { type Grid, type RawCell, toCell, walkAcross, walkOver } from './grid.js';
import { LIMITS, checkLimit, tableError } from './messages.js';

type JsonObject = Record<string, unknown>;

/** Reads JSON (records, rows, or columns) and JSON Lines. */
export function jsonGrid(typed: string): Grid {
  const text = tidy(typed);
  // JSON Lines begin with a whole record or row, and go on after it.
  const [, first = '', next] = /^\s*([^\r\n]*)\s*(\S?)/.exec(text) ?? [];
  if (!next || !/^(?:\{.*\}|\[.*\])\s*$/s.test(first)) return documentGrid(parse(text, 1), []);
  const lines = text.split(/\r\n?|\n/);
  const filled = [...lines.keys()].filter((index) => lines[index].trim() !== '');
  const items = filled.map((index) => parse(lines[index], index + 1));
  return { ...listGrid(items, (index) => filled[index] + 1), unit: 'line' };
}

/**
 * Keeps the digits of long identifiers, which `JSON.parse` would round, and admits what people and Python write:
 * `NaN`, a comma after the last item, and lines that are comments or a Markdown fence. No line moves.
 */
function tidy(typed: string): string {
  const text = typed.replace(/^[ \t]*(?:\/\/|```).*/gm, '');
  if (!/[:,[]\s*-?(?:\d{16}|NaN|Infinity)|,\s*[\]}]/.test(text)) return text;
  // Strings are matched too, so that nothing within them is.
  return text.replace(
    /"[^"\\\n]*(?:\\.[^"\\\n]*)*"?|-?(?:\d[\d.eE+-]*|NaN|Infinity)|,(?=\s*[\]}])/g,
    (token) => {
      if (token === ',') return ' ';
      return /^-?(?:\d{16,}|NaN|Infinity)$/.test(token) ? `"${token}"` : token;
    },
  );
}

function parse(text: string, firstLine: number): unknown {
  try {
    return JSON.parse(text);
  } catch (error) {
    const message = (error as SyntaxError).message.replace(/\s+/g, ' ');
    // Engines give a position for most faults, and otherwise quote the text around the fault.
    const position = text.includes('\n') ? /position (\d+)/.exec(message)?.[1] : '0';
    const line = position && firstLine + text.slice(0, Number(position)).split('\n').length - 1;
    throw tableError(
      `${line ? `Line ${line}` : 'The file'} is not valid JSON (${message}). Mend it, or export it again.`,
      error,
    );
  }
}

function isObject(value: unknown): value is JsonObject {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

function isList(value: unknown): value is unknown[] {
  return Array.isArray(value);
}

function documentGrid(value: unknown, remarks: Remark[]): Grid {
  if (isList(value)) return { ...listGrid(value), remarks };
  if (!isObject(value)) throw tableError('The JSON holds no table. Give a list of records or rows.');
  // pandas' "split" layout.
  if (isList(value.columns) && isList(value.data) && value.data.every(isList)) {
    return listGrid(
      value.data,
      undefined,
      value.columns.map((name) => String(toCell(name))),
    );
  }
  const members = Object.entries(value);
  const tables = members.filter(
    ([, member]) =>
      isList(member) && member.length > 0 && member.every((item) => isObject(item) || isList(item)),
  );
  if (tables.length > 1) {
    const names = tables.map(([name]) => `"${name}"`).join(', ');
    throw tableError(`The JSON holds several tables: ${names}. Save the one to read as a file of its own.`);
  }
  if (tables.length === 1) {
    const [text, table] = tables[0];
    return documentGrid(table, [
      { code: 'chosen-member', message: `Read only the JSON's member "${text}".`, text },
    ]);
  }
  const isColumns = members.length > 0 && members.every(([, member]) => isList(member) || isObject(member));
  return isColumns ? columnsGrid(value as Record<string, JsonObject>) : listGrid([value]);
}

/** `{ x: [1, 2] }`, or `{ x: { "0": 1, "1": 2 } }` as pandas writes by default. */
function columnsGrid(byName: Record<string, JsonObject>): Grid {
  const names = Object.keys(byName);
  const columns = Object.values(byName);
  const keys = isList(columns[0]) ? [...columns[0].keys()] : Object.keys(columns[0]);
  const uneven = columns.findIndex(
    (column) => Object.values(column).length !== keys.length || !keys.every((key) => key in column),
  );
  if (uneven >= 0) {
    throw tableError(
      `The JSON's column "${names[uneven]}" does not have the same rows as "${names[0]}". Fill its gaps with null.`,
    );
  }
  const walk = walkOver(keys.length, (row) => columns.map((column) => toCell(column[keys[row]])));
  return { unit: 'record', names, remarks: [], walk };
}

function listGrid(
  items: readonly unknown[],
  lineAt = (index: number): number => index + 1,
  header?: string[],
): Grid {
  const shapeOf = (item: unknown): string =>
    isList(item) ? `a list of ${item.length}` : isObject(item) ? 'an object' : 'one value';
  const shape = shapeOf(header ?? items[0]);
  const odd = items.findIndex((item) => shapeOf(item) !== shape);
  if (odd >= 0) {
    throw tableError(
      `Record ${lineAt(odd)} is ${shapeOf(items[odd])}, but the first is ${shape}. Give them all one shape.`,
    );
  }
  if (isObject(items[0])) return recordsGrid(items as JsonObject[], lineAt);
  const cellsOf = (item: unknown): RawCell[] => (isList(item) ? item.map(toCell) : [toCell(item)]);
  const walk = walkOver(items.length, (index) => cellsOf(items[index]), lineAt);
  return { unit: 'record', names: header ?? (isList(items[0]) ? undefined : ['']), remarks: [], walk };
}

/** Any record may bring a new name, so all are sorted into columns first. A nested value is named `address.city`. */
function recordsGrid(records: readonly JsonObject[], lineAt: (index: number) => number): Grid {
  const byName = new Map<string, unknown[]>();
  const take = (record: JsonObject, row: number, prefix: string): void => {
    for (const key in record) {
      const value = record[key];
      if (isObject(value)) take(value, row, `${prefix}${key}.`);
      else columnOf(prefix + key)[row] = value;
    }
  };
  const columnOf = (name: string): unknown[] => {
    const known = byName.get(name);
    if (known) return known;
    checkLimit(byName.size + 1, LIMITS.columns, 'columns');
    checkLimit((byName.size + 1) * records.length, LIMITS.cells, 'cells');
    return byName.set(name, Array<unknown>(records.length)).get(name)!;
  };
  records.forEach((record, row) => take(record, row, ''));
  return {
    unit: 'record',
    names: [...byName.keys()],
    remarks: [],
    walk: walkAcross([...byName.values()], records.length, lineAt),
  };
}
