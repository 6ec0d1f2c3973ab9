import { sum } from 'd3-array';
import { gunzipSync } from 'fflate';
import { decompress as decompressZstd } from 'fzstd';
import { type ColumnData, type FileMetaData, parquetMetadata, parquetRead, parquetSchema } from 'hyparquet';
import { MixwellError } from '../../engine/errors.js';
import { type Grid, walkAcross } from './grid.js';
import { LIMITS, checkLimit, tableError } from './messages.js';

/**
 * A gzip stream ends with the length of what it holds. The decoder ignores bytes after the stream, and hyparquet
 * never returns from a page whose header has lost its size, so this is checked first.
 */
function gunzipPage(page: Uint8Array, length: number): Uint8Array {
  const stated = new DataView(page.buffer, page.byteOffset).getUint32(page.length - 4, true);
  if (stated !== length) throw new Error('a compressed page is damaged');
  return gunzipSync(page);
}

/** Snappy is built in. Polars writes Zstandard by default. */
const compressors = {
  GZIP: gunzipPage,
  ZSTD: (input: Uint8Array): Uint8Array => decompressZstd(input),
};

/** pandas lists its index's columns by name. A plain range is described there instead, and has no column. */
function pandasIndex(metadata: FileMetaData, names: readonly string[]): number[] {
  const described = metadata.key_value_metadata?.find(({ key }) => key === 'pandas')?.value ?? '{}';
  const { index_columns: index = [] } = JSON.parse(described) as { index_columns?: unknown[] };
  return [...names.keys()].filter((at) => index.includes(names[at]));
}

export async function parquetGrid(file: ArrayBuffer): Promise<Grid> {
  try {
    const metadata = parquetMetadata(file);
    const names = parquetSchema(metadata).children.map(({ element }) => element.name);
    const count = Number(metadata.num_rows);
    checkLimit(count * names.length, LIMITS.cells, 'cells');
    const columns = names.map(() => Array<unknown>(count));
    const chunks: ColumnData[] = [];
    await parquetRead({ file, metadata, compressors, onChunk: (chunk) => chunks.push(chunk) });
    for (const { columnName, columnData, rowStart } of chunks) {
      const column = columns[names.indexOf(columnName)];
      for (let row = 0; row < columnData.length; row++) column[rowStart + row] = columnData[row];
    }
    if (sum(chunks, ({ columnData }) => columnData.length) !== count * names.length)
      throw new Error('its rows are miscounted');
    return {
      unit: 'row',
      names,
      index: pandasIndex(metadata, names),
      remarks: [],
      walk: walkAcross(columns, count),
    };
  } catch (error) {
    if (error instanceof MixwellError) throw error;
    throw tableError(
      `The Parquet file cannot be read (${(error as Error).message}). Write it again, with Snappy, gzip or Zstandard compression.`,
      error,
    );
  }
}
