// Mixtures with only the methods that a figure needs, and only numeric columns. A bundler cannot drop a class's unused methods, so the element
// calls these functions, and `embed.js` does without the rest, which are in whole.ts.
import { core } from '../../engine/core.js';
import { Session } from '../../engine/session.js';
import { chooseFeatures, chunksOf } from '../data/features.js';
import { allocate, RowMajor } from '../data/matrix.js';
import { FittedModel, type Question } from '../driver/fitted.js';
import { fitToEnd, type Problem } from '../driver/fitting.js';
import { modelOf, type Kind } from '../driver/kind.js';
import type { Saved } from '../driver/saved.js';
import { startRun } from '../driver/stepper.js';
import { onlyPlacement } from '../options.js';
import type { Data, Matrix, Projection } from '../types/data.js';
import type { Mixture } from '../types/mixture.js';
import type { ComputeOptions, FitOptions, AnyParameters } from '../types/options.js';
import { isRecord, plain } from '../values.js';
import { mixtureProblem, MixtureStepper } from './problem.js';

type Further =
  | 'sampleFor'
  | 'predictResponse'
  | 'predict'
  | 'scorer'
  | 'outlierScore'
  | 'impute'
  | 'rescale'
  | 'condition'
  | 'bootstrap'
  | 'outcomeMeans';

export interface BasicMixture extends Omit<Mixture, Further | 'project' | 'sample'> {
  sample(
    count: number,
    options?: ComputeOptions & { seed?: number },
  ): Promise<Matrix & { labels: Int32Array }>;
  project(projection: Projection, options?: ComputeOptions): Promise<BasicMixture>;
}

export type BasicRun = MixtureStepper<BasicMixture>;

export class BasicMethods<Model> extends FittedModel<Model> {
  declare readonly k: number;
  declare readonly noise: number;
  declare readonly columns: string[];

  async predictProba(data: Data, options: ComputeOptions = {}): Promise<Matrix> {
    const width = this.k + (this.noise > 0 ? 1 : 0);
    return new RowMajor(
      await this.score({ name: 'predictProba', data, options }, Float64Array, width),
      width,
    );
  }

  logDensity(data: Data, options: ComputeOptions = {}): Promise<Float64Array> {
    return this.score({ name: 'logDensity', data, options }, Float64Array);
  }

  async sample(
    count: number,
    options: ComputeOptions & { seed?: number } = {},
  ): ReturnType<BasicMixture['sample']> {
    const { columns } = this;
    return this.query(onlyPlacement(options, 'seed')).use(async (session) => {
      const draw = (rows: number): Promise<Record<'values' | 'labels', Float64Array>> =>
        session.call('sample', plain({ count, rows, seed: options.seed }));
      // The core checks the count before anything is allocated for it.
      await draw(0);
      const values = allocate(Float64Array, count, columns.length);
      const labels = allocate(Int32Array, count);
      for (const [first, rows] of chunksOf(count, columns.length)) {
        const chunk = await draw(rows);
        values.set(chunk.values, first * columns.length);
        labels.set(chunk.labels, first);
      }
      return Object.assign(new RowMajor(values, columns.length, columns), { labels });
    });
  }

  async project(projection: Projection, options: ComputeOptions = {}): Promise<Model> {
    return this.derive('project', plain(projection), options);
  }

  /** Asks about each row, at a cost that grows with the number of components. */
  protected score<Results extends Float64Array | Int32Array>(
    question: Question,
    Results: new (length: number) => Results,
    width = 1,
  ): Promise<Results> {
    return this.askRows(question, Results, width, this.k / 2);
  }
}

export const mixtureKind = <Model>(Methods: Kind<Model>['Methods']): Kind<Model> => ({
  pool: core,
  name: 'mixture',
  Methods,
  hidden: ['kind'],
});

const basicMixture = mixtureKind<BasicMixture>(BasicMethods);

/** The mixture with these parameters. It was fitted to no rows. */
export async function mixtureWith<Model>(
  kind: Kind<Model>,
  parameters: AnyParameters,
  options: ComputeOptions,
): Promise<Model> {
  const given = plain(parameters);
  const model = isRecord(given) ? { ...given, kind: kind.name } : given;
  const session = new Session(kind.pool, onlyPlacement(options), 'querying', { model });
  return modelOf(kind, await session.use(() => session.call<Saved>('save')));
}

type BasicOptions = Omit<FitOptions, 'onProgress' | 'kinds'>;

const problemOf = (data: Data, options: BasicOptions): Problem<BasicMixture> =>
  mixtureProblem(basicMixture, () => chooseFeatures(data, options.columns), options);

export const fit = (data: Data, options: BasicOptions): Promise<BasicMixture> =>
  fitToEnd(problemOf(data, options));

export const start = (data: Data, options: BasicOptions): Promise<BasicRun> =>
  startRun(problemOf(data, options), MixtureStepper<BasicMixture>);

export const createMixture = (parameters: AnyParameters): Promise<BasicMixture> =>
  mixtureWith(basicMixture, parameters, {});
