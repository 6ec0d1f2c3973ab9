import { readFileSync } from 'node:fs';
import 'mixwell/element'; // As a server-rendered page would.
import { job } from './job.js';

console.log(JSON.stringify(await job(readFileSync('faithful.csv', 'utf8'))));
