// Flat views of data with many columns, for drawing.
import { core } from '../engine/core.js';
import { Session } from '../engine/session.js';
import { chooseFeatures, type Features } from './data/features.js';
import { allocate, RowMajor } from './data/matrix.js';
import { mapRows } from './data/transfer.js';
import { onlyPlacement } from './options.js';
import type { Data, Matrix, PrincipalAxes, Projection } from './types/data.js';
import type { ComputeOptions } from './types/options.js';
import { frozen, plain } from './values.js';

/** The axes are found from at most this many rows, evenly spaced. */
const axisRows = 1024;

const open = ({ names }: Features, options: ComputeOptions): Session =>
  new Session(core, onlyPlacement(options), 'viewing', { columns: names });

/** The principal axes of the standardised columns, greatest first. */
export async function principalAxes(data: Data, options: ComputeOptions = {}): Promise<PrincipalAxes> {
  const features = await chooseFeatures(data);
  const rows = Math.min(features.length, axisRows);
  const width = features.names.length;
  return open(features, options).use(async (session) => {
    await session.opened;
    const values = new Float64Array(rows * width);
    for (let row = 0; row < rows; row++)
      values.set(features.read(Math.floor((row * features.length) / rows), 1), row * width);
    return frozen(await session.call<PrincipalAxes>('principalAxes', { first: 0, values }));
  });
}

/** Each row's coordinates on the projection's axes. A missing cell counts as the origin's. */
export async function project(
  data: Data,
  projection: Projection,
  options: ComputeOptions = {},
): Promise<Matrix> {
  const features = await chooseFeatures(data);
  const width = projection?.axes?.length || 1;
  const results = allocate(Float64Array, features.length, width);
  const extra = { projection: plain(projection) };
  return new RowMajor(
    await open(features, options).use((session) => mapRows(session, 'project', features, results, { extra })),
    width,
  );
}
