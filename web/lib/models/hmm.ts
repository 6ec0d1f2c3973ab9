import { allocate, RowMajor } from '../data/matrix.js';
import type { Data } from '../types/data.js';
import type { Hmm, HmmOptions, HmmParameters, ModelRun, Sequences } from '../types/models.js';
import type { ComputeOptions } from '../types/options.js';
import { asMatrix, copyPlaces, placesFrom } from './answers.js';
import { Methods } from './fitted.js';
import { begin, solve, type Kind } from './solving.js';

class HmmMethods extends Methods {
  declare readonly columns: string[];

  decode(data: Data, options: ComputeOptions & Sequences = {}): Promise<Int32Array> {
    return this.ask({ name: 'decode', data, options, allowed: ['lengths'] }, ({ length }) => {
      const result = allocate(Int32Array, length);
      return { result, put: (chunk, first) => result.set(chunk, first) };
    });
  }

  posterior(data: Data, options: ComputeOptions & Sequences = {}): ReturnType<Hmm['posterior']> {
    return this.ask({ name: 'posterior', data, options, allowed: ['lengths'] }, asMatrix);
  }

  sample(count: number, options: ComputeOptions & { seed?: number } = {}): ReturnType<Hmm['sample']> {
    const { columns } = this;
    const question = { name: 'sample', data: [], options, allowed: ['seed'], extra: { count } };
    return this.ask(question, ({ width, length }) => {
      const values = allocate(Float64Array, length, columns.length);
      const labels = allocate(Int32Array, length);
      return {
        result: Object.assign(new RowMajor(values, columns.length, columns), { labels }),
        put(chunk, first) {
          copyPlaces(chunk, width, placesFrom(0, columns.length), values, first);
          copyPlaces(chunk, width, [columns.length], labels, first);
        },
      };
    });
  }
}

export const hmm: Kind<Hmm> = { name: 'hmm', revive: (saved) => new HmmMethods(saved) as HmmMethods & Hmm };

/** Fits a hidden Markov model with Gaussian emissions. */
export const fitHmm = (series: Data, options: HmmOptions = {}): Promise<Hmm> =>
  solve({ kind: hmm, data: series, options });

/** Begins one run of `fitHmm` that the caller steps through. */
export const startHmm = (series: Data, options: HmmOptions = {}): Promise<ModelRun<HmmParameters, Hmm>> =>
  begin({ kind: hmm, data: series, options });
