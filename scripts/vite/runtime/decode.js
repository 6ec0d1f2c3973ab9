// Bundled with each inlined binary. A strict content security policy forbids fetching a data: address.

// The package's own entry would bring its encoder too.
// @ts-expect-error: only its entry has types.
import { Decoder } from '../../../node_modules/lzma1/lib/decoder.js';
// @ts-expect-error: only its entry has types.
import { InputBuffer, OutputBuffer } from '../../../node_modules/lzma1/lib/streams.js';

/** @param {string} text */
export function fromBase64(text) {
  const characters = atob(text);
  const bytes = new Uint8Array(characters.length);
  for (let index = 0; index < bytes.length; index++) bytes[index] = characters.charCodeAt(index);
  return bytes;
}

/** @param {Uint8Array<ArrayBuffer>} bytes */
export const fromGzip = (bytes) =>
  new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream('gzip'))).arrayBuffer();

/**
 * LZMA packs WebAssembly a fifth tighter than the gzip that browsers have built in. Unpacking takes longer
 * than a page should be held, so this is the decoder's own loop with pauses.
 * @param {Uint8Array} bytes
 */
export async function fromLzma(bytes) {
  const output = new OutputBuffer(4 * bytes.length);
  const decoder = new Decoder();
  decoder.initDecompression(new InputBuffer(bytes), output);
  // By the clock, since the loop is many times slower until it has been compiled.
  for (let symbols = 0, due = 0; decoder.nowPos64 < decoder.outSize && !decoder.codeOneChunk(); symbols++) {
    if (symbols % 256 || performance.now() < due) continue;
    await new Promise((resolve) => setTimeout(resolve));
    due = performance.now() + 16;
  }
  decoder.flush();
  return output.toArray();
}
