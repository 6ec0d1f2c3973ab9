import { gunzipSync } from 'fflate';
import { decompress as decompressZstd } from 'fzstd';
import { parquetMetadata, parquetReadObjects, parquetSchema } from 'hyparquet';
import { MixwellError } from '../../engine/errors.js';
import { type Grid, LIMITS, checkLimit, tableError, toCell, walkOver } from './grid.js';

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

export async function parquetGrid(file: ArrayBuffer): Promise<Grid> {
  try {
    const metadata = parquetMetadata(file);
    const names = parquetSchema(metadata).children.map(({ element }) => element.name);
    checkLimit(Number(metadata.num_rows) * names.length, LIMITS.cells, 'cells');
    const records = await parquetReadObjects({ file, metadata, compressors });
    const walk = walkOver(records.length, (row) => names.map((name) => toCell(records[row][name])));
    return { unit: 'row', names, notes: [], walk };
  } catch (error) {
    if (error instanceof MixwellError) throw error;
    throw tableError(
      `The Parquet file cannot be read (${(error as Error).message}). Write it again, with Snappy, gzip or Zstandard compression.`,
      error,
    );
  }
}
