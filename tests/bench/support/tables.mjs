// A made-up table, in each format that `readTable` takes.
import { gzipSync } from 'node:zlib';
import { strToU8, zipSync } from 'fflate';
import { parquetWriteBuffer } from 'hyparquet-writer';
import { seeded, times } from './data.mjs';

const COLUMNS = ['a', 'b', 'c', 'd', 'e'];
const CLUSTERS = 5;

/** Five overlapping groups of unequal spread, to four decimals. */
export function tableRows(rowCount) {
  const { uniform, normal } = seeded();
  const groups = times(CLUSTERS, () => COLUMNS.map(() => [2.5 * normal(), 0.5 + uniform()]));
  return times(rowCount, () =>
    groups[Math.floor(uniform() * CLUSTERS)].map(([mean, sd]) => Number((mean + sd * normal()).toFixed(4))),
  );
}

const delimited = (separator, spell) => (rows) =>
  [COLUMNS, ...rows.map((row) => row.map(spell))].map((cells) => cells.join(separator)).join('\n');
const fixed = (value) => value.toFixed(4);
const record = (row) => Object.fromEntries(COLUMNS.map((name, column) => [name, row[column]]));
const columnsOf = (rows) => COLUMNS.map((name, column) => [name, rows.map((row) => row[column])]);

const parquet = (codec) => (rows) =>
  parquetWriteBuffer({
    columnData: columnsOf(rows).map(([name, data]) => ({ name, data, type: 'DOUBLE' })),
    codec,
    compressors: { GZIP: gzipSync },
  });

/** The fewest parts that make a workbook. */
function workbook(rows) {
  const cell = (value, place) =>
    typeof value === 'number'
      ? `<c r="${place}"><v>${value}</v></c>`
      : `<c r="${place}" t="inlineStr"><is><t>${value}</t></is></c>`;
  const row = (cells, at) =>
    `<row r="${at + 1}">${cells.map((value, column) => cell(value, `${'ABCDE'[column]}${at + 1}`)).join('')}</row>`;
  const relations = 'http://schemas.openxmlformats.org/officeDocument/2006/relationships';
  const type = 'application/vnd.openxmlformats-officedocument.spreadsheetml';
  const parts = {
    '[Content_Types].xml': `<Types xmlns="http://schemas.openxmlformats.org/package/2006/content-types"><Override PartName="/xl/workbook.xml" ContentType="${type}.sheet.main+xml"/><Override PartName="/xl/worksheets/sheet1.xml" ContentType="${type}.worksheet+xml"/></Types>`,
    'xl/workbook.xml': `<workbook xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main" xmlns:r="${relations}"><sheets><sheet name="Table" sheetId="1" r:id="a"/></sheets></workbook>`,
    'xl/_rels/workbook.xml.rels': `<Relationships><Relationship Id="a" Type="${relations}/worksheet" Target="worksheets/sheet1.xml"/></Relationships>`,
    'xl/worksheets/sheet1.xml': `<worksheet><sheetData>${[COLUMNS, ...rows].map(row).join('')}</sheetData></worksheet>`,
  };
  return zipSync(Object.fromEntries(Object.entries(parts).map(([name, xml]) => [name, strToU8(xml)])), {
    level: 1,
  });
}

/** Each makes a file's text or bytes from the rows. */
export const writers = {
  CSV: delimited(',', fixed),
  'CSV, decimal commas': delimited(';', (value) => fixed(value).replace('.', ',')),
  'CSV, 17 digits': delimited(',', (value) => value.toExponential(16)),
  'CSV, quoted money': delimited(',', (value) => `"$${fixed(value)}"`),
  TSV: delimited('\t', fixed),
  'Aligned with spaces': delimited(' ', (value) => fixed(value).padStart(9)),
  'JSON records': (rows) => JSON.stringify(rows.map(record)),
  'JSON columns': (rows) => JSON.stringify(Object.fromEntries(columnsOf(rows))),
  'JSON Lines': (rows) => rows.map((row) => JSON.stringify(record(row))).join('\n'),
  Excel: workbook,
  'Parquet, Snappy': parquet('SNAPPY'),
  'Parquet, gzip': parquet('GZIP'),
};
