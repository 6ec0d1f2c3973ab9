import { range } from 'd3-array';
import { writeRows, type Attributes } from '../settings/attributes.js';
import faithful from './faithful.csv?raw';
import galaxies from './galaxies.csv?raw';
import iris from './iris.csv?raw';

interface Measured {
  readonly k: number;
  readonly csv: string;
  readonly unit: string;
  readonly credit: string;
}

/** Drawn from a mixture, which is written as the element's attributes would give it. */
interface Generated {
  readonly k: number;
  readonly size: number;
  readonly truth: Attributes;
  readonly degreesOfFreedom?: readonly number[];
}

const circle = range(0, 2 * Math.PI - 0.01, Math.PI / 24).map((angle) => [
  4 * Math.cos(angle),
  4 * Math.sin(angle),
]);

const table = {
  faithful: { k: 2, csv: faithful, unit: 'min', credit: 'Azzalini & Bowman (1990); Härdle (1991)' },
  iris: { k: 3, csv: iris, unit: 'cm', credit: 'Anderson (1935); Fisher (1936)' },
  galaxies: { k: 3, csv: galaxies, unit: 'km/s', credit: 'Postman, Huchra & Geller (1986); Roeder (1990)' },
  blobs: {
    k: 3,
    size: 300,
    truth: { means: '-4 -1; 0 3; 4 -2', covariances: '1 .4 .4 .8; 1.2 0 0 .5; .8 -.4 -.4 1' },
  },
  overlapping: {
    k: 3,
    size: 500,
    truth: { means: '-1.8 -.6; 0 1.5; 1.8 -.6', covariances: '1 .4 .4 .8; 1.2 0 0 .6; .8 -.4 -.4 1' },
  },
  unequal: {
    k: 3,
    size: 500,
    truth: { weights: '16 3 1', means: '-1 0; 4.5 2; 5 -2.5', sds: '1.7 .55 .25' },
  },
  stretched: {
    k: 3,
    size: 450,
    truth: { means: '-1 2; 0 0; 1 -2', covariances: '6 2.6 2.6 1.3; 6 2.6 2.6 1.3; 6 2.6 2.6 1.3' },
  },
  ring: { k: 6, size: 600, truth: { means: writeRows(circle), sds: '.35 '.repeat(circle.length) } },
  outliers: {
    k: 2,
    size: 330,
    truth: { weights: '10 10 2', means: '-3 -1; 3 1.5; 0 0', sds: '.8 .7; .9 .6; 5.5 3.5' },
  },
  'heavy-tails': { k: 2, size: 400, truth: { means: '-3 -1; 3 1', sds: '.8 .8' }, degreesOfFreedom: [3, 3] },
  humps: { k: 2, size: 300, truth: { weights: '2 3', means: '-2 2', sds: '.8 1' } },
  slow: { k: 2, size: 600, truth: { weights: '3 2', means: '0 1.8', sds: '1 1' } },
} satisfies Record<string, Measured | Generated>;

export type DatasetName = keyof typeof table;
export const datasets: Readonly<Record<DatasetName, Measured | Generated>> = table;
export const datasetNames = Object.keys(table) as DatasetName[];
