// Prints one measure, and the memory that it took beyond the data: `child.mjs measure width options file`.
import { readFileSync } from 'node:fs';
import * as measures from './measures.mjs';
import { peakMegabytes } from './system.mjs';

const [measure, width, options, file] = process.argv.slice(2);
const { buffer, byteOffset, length } = readFileSync(file);
const data = { values: new Float64Array(buffer, byteOffset, length / 8), width: Number(width) };
const before = await peakMegabytes(process.pid);
const result = await measures[measure](data, JSON.parse(options));
console.log(JSON.stringify({ ...result, megabytes: (await peakMegabytes(process.pid)) - before }));
