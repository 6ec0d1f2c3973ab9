// The core module: mixtures.
import glue, { source } from 'virtual:glue/core';
import { compileOnce, Pool } from './pool.js';

/** A module of one function, which uses one relaxed SIMD instruction. */
// prettier-ignore
const relaxedProbe = [
  0, 97, 115, 109, 1, 0, 0, 0, 1, 5, 1, 96, 0, 1, 123, 3, 2, 1, 0, 10, 15, 1, 13, 0,
  65, 1, 253, 15, 65, 2, 253, 15, 253, 128, 2, 11,
];

async function binary(): Promise<BufferSource> {
  const { default: load } = await (__RELAXED_BUILD__ && WebAssembly.validate(new Uint8Array(relaxedProbe))
    ? import('virtual:binary/core-relaxed')
    : import('virtual:binary/core'));
  return load();
}

export const coreProgram = { compile: compileOnce(binary), glue, glueSource: source };

export const core = new Pool(coreProgram);
