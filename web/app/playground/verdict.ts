import { formatNumber } from '../../draw/format.js';
import type { StepRecord } from '../../lib/types/mixture.js';
import type { Text } from '../messages/index.js';

/** How one lane of a race ended. */
export interface Result {
  readonly name: string;
  /** A lane that has failed has none, since the likelihood of a collapsed component is no answer. */
  readonly last?: Pick<StepRecord, 'logLikelihood' | 'passes'>;
}

/** Two runs to one maximum each stop a little short of it, by about 0.01 at the default tolerance. */
const levelWithin = 0.05;

/** Who won, and by what. The higher log-likelihood wins, and between level ones the fewer passes do. */
export function verdictOf([first, second]: readonly Result[], text: Text): string {
  const names = (firstWins: boolean): Record<string, string> =>
    firstWins ? { winner: first.name, loser: second.name } : { winner: second.name, loser: first.name };
  if (!first.last && !second.last) return text('bothFailed');
  if (!first.last || !second.last) return text('wonByFailure', names(!second.last));

  const lead = first.last.logLikelihood - second.last.logLikelihood;
  const passes = [first.last, second.last].map((last) => Math.ceil(last.passes));
  const [fewer, more] = [Math.min(...passes), Math.max(...passes)];
  const firstIsSooner = passes[0] < passes[1];
  if (Math.abs(lead) > levelWithin) {
    const loserIsSooner = fewer < more && firstIsSooner === lead < 0;
    const gap = formatNumber(Math.abs(lead), 0.01);
    return text(loserIsSooner ? 'wonThoughLater' : 'wonByHeight', { ...names(lead > 0), gap });
  }
  return fewer === more ? text('drawn') : text('wonByPasses', { ...names(firstIsSooner), fewer, more });
}
