import { fit, load, MixwellError, start, type Mixture, type Snapshot } from 'mixwell';
import 'mixwell/element';
import { fitHmm } from 'mixwell/models';
import { readTable } from 'mixwell/table';

const table = await readTable('x,y\n1,2');
const model: Mixture = await load((await fit(table, { k: 2, covariance: 'full' })).toJSON());
export const labels: Int32Array = await model.predict([[1, 2]]);
export const snapshot: Snapshot = await (await start([1, 2, 3], { k: 2 })).step();
export const stay: number = (await fitHmm([1, 2, 3], { k: 2 })).transition[0][0];
export const codeOf = (error: unknown): string => (error instanceof MixwellError ? error.code : '');
document.querySelector('mixwell-demo')?.pause();
document.body.append(document.createElement('mixwell-demo'));

// @ts-expect-error: no such structure.
await fit(table, { covariance: 'round' });
// @ts-expect-error: a model is immutable.
model.k = 3;
