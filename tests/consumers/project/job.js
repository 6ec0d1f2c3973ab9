// The job that every consumer does: read a table, fit it with both modules, and have a mistake refused.
import { fit, MixwellError } from 'mixwell';
import { fitHmm } from 'mixwell/models';
import { readTable } from 'mixwell/table';

// Mixwell computes on the calling thread if a worker fails to start, which must not hide a spoilt bundle.
let instancesHere = 0;
const { instantiate } = WebAssembly;
WebAssembly.instantiate = (...parameters) => {
  instancesHere++;
  return instantiate(...parameters);
};

export async function job(csv) {
  const table = await readTable(csv);
  const models = await Promise.all([fit(table, { k: 2 }), fitHmm(table, { k: 1 })]);
  const refusals = await Promise.all(
    [fit(table, { k: -1 }), fitHmm(table, { k: -1 }), readTable('')].map((call) =>
      call.catch((error) => error),
    ),
  );
  return {
    logLikelihoods: models.map((model) => model.logLikelihood),
    refused: refusals.map((error) => error instanceof MixwellError),
    instancesHere,
  };
}
