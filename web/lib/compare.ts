// The table of fits with several numbers of components that a paper reports.
import { MixwellError } from '../engine/errors.js';
import type { Session } from '../engine/session.js';
import { fitToEnd, openFit, type Problem } from './driver/fitting.js';
import { withoutHistory, type Saved } from './driver/saved.js';
import { problemOf } from './fit.js';
import { placementOf, refuseOption, timingOf } from './options.js';
import type { Data } from './types/data.js';
import type { Mixture } from './types/mixture.js';
import type { FitOptions } from './types/options.js';
import type { CompareOptions, Comparison } from './types/reporting.js';
import { isList, plain } from './values.js';

const usualCounts = [1, 2, 3, 4, 5, 6];
const maxCount = 256;

/** A row of the table that is slow to converge is worth waiting for. */
const maxIterations = 100_000;

function countsOf(k: unknown): number[] {
  const counts = isList(k) ? Array.from(k) : [k];
  const isCount = (count: unknown): count is number => Number.isInteger(count) && (count as number) >= 1;
  if (counts.length === 0 || !counts.every(isCount))
    refuseOption('k', 'a list of counts, such as [1, 2, 3]', k);
  if (counts.some((count) => count > maxCount)) {
    throw new MixwellError('limit-exceeded', `\`k\` has a count above the limit of ${maxCount} components.`, {
      limit: maxCount,
    });
  }
  return [...new Set(counts)].sort((one, other) => one - other);
}

function checkComparable({ init, fixed, algorithm }: FitOptions): void {
  const refuse = (option: string, reason: string): never => {
    throw new MixwellError(
      'incompatible-options',
      `\`compare\` cannot take ${option}: ${reason}. Use \`fit\`.`,
    );
  };
  if (init !== undefined || fixed !== undefined) refuse('`init` or `fixed`', 'they are for one `k`');
  if (algorithm === 'variational') refuse("`algorithm: 'variational'`", 'it chooses `k` by itself');
}

/** The problem, with further members in the message that opens it. */
const withInput = (problem: Problem<Mixture>, input: object): Problem<Mixture> => ({
  ...problem,
  async supply() {
    const supply = await problem.supply();
    return { ...supply, input: { ...supply.input, ...input } };
  },
});

const forCore = (model: Mixture): unknown => plain(withoutHistory(model.toJSON() as Saved));

/** Opens the core's likelihood ratio test, and sends it the rows. The caller closes the session. */
function openTest(data: Data, options: FitOptions, resamples: unknown): Promise<Session> {
  const problem = problemOf(data, options);
  const kind = { ...problem.kind, name: 'ratio-test' };
  return openFit(withInput({ ...problem, kind }, { test: plain({ resamples }) }));
}

function rowOf(model: Mixture, pValue?: number): Comparison {
  const { k, logLikelihood, parameterCount, aic, bic, sabic, icl, relativeEntropy } =
    model as Required<Mixture>;
  return Object.freeze({
    ...{ k, logLikelihood, parameterCount, aic, bic, sabic, icl, relativeEntropy },
    smallestShare: Math.min(...model.weights),
    ...(pValue === undefined ? {} : { pValue }),
    model,
  });
}

/** Fits each `k` to its best maximum, and gives a row for each. With `resamples`, it tests each against k − 1. */
export async function compare(data: Data, options: CompareOptions = {}): Promise<Comparison[]> {
  placementOf(options);
  const { k = usualCounts, resamples, onProgress, ...given } = options;
  const { timeLimit, calledAt } = timingOf(options);
  checkComparable(given);
  const listed = countsOf(k);
  const shared = { ...given, noise: given.noise ?? false };
  // No model has fewer components than the known labels name.
  let fewest = 1;
  for (const label of isList(given.labels) ? Array.from(given.labels) : [])
    fewest = Math.max(fewest, Number(label ?? -1) + 1);
  const tested = resamples === undefined ? [] : listed.filter((count) => count > fewest);
  const counts = countsOf([...listed, ...tested.map((count) => count - 1)]);
  const fitsPart = tested.length > 0 ? 0.1 : 1;

  const test =
    resamples === undefined ? undefined : await openTest(data, { ...shared, k: fewest }, resamples);
  try {
    const models = new Map<number, Mixture>();
    for (const [done, count] of counts.entries()) {
      const report = ({ fraction }: { fraction: number }): void =>
        onProgress?.({ fraction: (0.999 * fitsPart * (done + fraction)) / counts.length });
      const problem = problemOf(data, {
        ...shared,
        k: count,
        starts: given.starts ?? 'auto',
        maxIterations: given.maxIterations ?? maxIterations,
        timeLimit: Math.max(0, calledAt + timeLimit - Date.now()),
        onProgress: onProgress && report,
      });
      const smaller = models.get(counts[done - 1]);
      models.set(
        count,
        await fitToEnd(withInput(problem, { compared: true, smaller: smaller && forCore(smaller) })),
      );
    }

    const pValues = new Map<number, number | null>();
    for (const [done, count] of tested.entries()) {
      const [smaller, larger] = [count - 1, count].map((each) => forCore(models.get(each)!));
      const report = ({ fraction }: { fraction: number }): void =>
        onProgress?.({ fraction: fitsPart + (1 - fitsPart) * fraction });
      const input = { smaller, larger, k: count, done, tests: tested.length };
      pValues.set(count, await test!.call<number | null>('test', input, { onProgress: report }));
    }
    onProgress?.({ fraction: 1 });
    return listed.map((count) => rowOf(models.get(count)!, pValues.get(count) ?? undefined));
  } finally {
    test?.close();
  }
}
