import { unzipSync, zipSync } from 'fflate';
import readWorkbook from 'read-excel-file/universal';
import { MixwellError } from '../../engine/errors.js';
import { type Grid, toCell, walkOver } from './grid.js';
import { tableError } from './messages.js';

/** The reader would inflate a large sheet in a worker of its own, which Node lacks and a page may forbid. */
async function readSheets(bytes: ArrayBuffer): ReturnType<typeof readWorkbook> {
  const parts = unzipSync(new Uint8Array(bytes), { filter: ({ name }) => /\.(?:xml|rels)$/.test(name) });
  return readWorkbook(zipSync(parts, { level: 0 }).buffer, { trim: false });
}

/** Reads one sheet of an .xlsx workbook: `wanted` by name or index from 0, or else the first with a table. */
export async function excelGrid(bytes: ArrayBuffer, wanted?: string | number): Promise<Grid> {
  const workbook = await readSheets(bytes).catch((error: unknown) => {
    throw tableError(
      'The file is a ZIP archive, but not an Excel workbook that can be read. Unpack it, or save it again as .xlsx or CSV.',
      error,
    );
  });
  const sheets = workbook.map(({ sheet }) => sheet);
  const list = sheets.map((name) => `"${name}"`).join(', ');
  const chosen =
    wanted === undefined
      ? // A cover sheet has a few words, and perhaps a number or two.
        (workbook.find(
          ({ data }) => data.filter((row) => row.some((cell) => typeof cell === 'number')).length > 2,
        ) ?? workbook.reduce((best, next) => (next.data.length > best.data.length ? next : best)))
      : workbook[typeof wanted === 'number' ? wanted : sheets.indexOf(wanted)];
  if (!chosen) {
    throw new MixwellError(
      'invalid-option',
      `The workbook has no sheet ${JSON.stringify(wanted)}. Choose one of ${list}.`,
    );
  }
  const { sheet, data } = chosen;
  return {
    unit: 'row',
    workbook: { sheets, sheet },
    remarks:
      wanted === undefined && sheets.length > 1
        ? [{ code: 'chosen-sheet', message: `Read only the sheet "${sheet}", of ${list}.`, text: sheet }]
        : [],
    walk: walkOver(data.length, (row) => data[row].map(toCell)),
  };
}
