// What hosts.mjs can measure, in Node and in the browser alike.
import { fastest, timed, timeIteration } from './timing.mjs';

const load = () => import('../../../dist/index.js');

export async function iteration(data, options) {
  return timeIteration((await load()).fit, data, options);
}

export async function firstCall(data, options) {
  const loading = await timed(load);
  const fit = () => loading.result.fit(data, options);
  const [first, later] = [await timed(fit), await fastest(fit)];
  return { loading: loading.milliseconds, first: first.milliseconds, later: later.milliseconds };
}

export async function oneFit(data, options) {
  const { fit } = await load();
  return { milliseconds: (await timed(() => fit(data, options))).milliseconds };
}
