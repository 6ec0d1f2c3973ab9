import { models } from '../../engine/models.js';
import { matchByKinds } from '../data/coded.js';
import type { Features } from '../data/features.js';
import { allocate } from '../data/matrix.js';
import { CodedRows } from '../data/rows.js';
import { asMatrix, copyPlaces, placesFrom } from '../driver/answers.js';
import { FittedModel } from '../driver/fitted.js';
import { fitToEnd } from '../driver/fitting.js';
import type { Kind } from '../driver/kind.js';
import { startRun } from '../driver/stepper.js';
import type { Data } from '../types/data.js';
import type { Hmm, HmmOptions, HmmParameters, ModelRun, Sequences } from '../types/models.js';
import type { ComputeOptions } from '../types/options.js';
import { ModelStepper, tableProblem } from './problem.js';

class HmmMethods extends FittedModel<Hmm> {
  declare readonly columns: string[];

  decode(data: Data, options: ComputeOptions & Sequences = {}): Promise<Int32Array> {
    return this.askWhole({ name: 'decode', data, options, allowed: ['lengths'] }, ({ length }) => {
      const result = allocate(Int32Array, length);
      return { result, put: (chunk, first) => result.set(chunk, first) };
    });
  }

  posterior(data: Data, options: ComputeOptions & Sequences = {}): ReturnType<Hmm['posterior']> {
    return this.askWhole({ name: 'posterior', data, options, allowed: ['lengths'] }, asMatrix);
  }

  sample(count: number, options: ComputeOptions & { seed?: number } = {}): ReturnType<Hmm['sample']> {
    const { columns } = this;
    const question = { name: 'sample', data: [], options, allowed: ['seed'], extra: { count } };
    return this.askWhole(question, ({ width, length }) => {
      const values = allocate(Float64Array, length, columns.length);
      const labels = allocate(Int32Array, length);
      return {
        result: Object.assign(new CodedRows(values, this.saved), { labels }),
        put(chunk, first) {
          copyPlaces(chunk, width, placesFrom(0, columns.length), values, first);
          copyPlaces(chunk, width, [columns.length], labels, first);
        },
      };
    });
  }

  protected override featuresOf(data: Data): Promise<Features> {
    return matchByKinds(data, this.saved);
  }
}

export const hmm: Kind<Hmm> = { pool: models, name: 'hmm', Methods: HmmMethods };

/** Fits a hidden Markov model with Gaussian emissions. */
export const fitHmm = (series: Data, options: HmmOptions = {}): Promise<Hmm> =>
  fitToEnd(tableProblem(hmm, series, options));

/** Begins one run of `fitHmm` that the caller steps through. */
export const startHmm = (series: Data, options: HmmOptions = {}): Promise<ModelRun<HmmParameters, Hmm>> =>
  startRun(tableProblem(hmm, series, options), ModelStepper<HmmParameters, Hmm>);
