#include "search/further.hpp"

#include <algorithm>

#include "search/moves.hpp"

namespace mixwell {

Task<FreshStarts> tryFreshStarts(Entry& winner, int count, Runner& runner, Runner::Listener listener) {
  // Only where each run ended is kept.
  std::vector<Entry> ends;
  const int batch = runner.affordable(winner.candidate, runner.allRows(), 2, 2 * tuning::moves);
  for (int first = 0; first < count && !runner.isOutOfTime(); first += batch) {
    const std::vector<Entry> runs =
        co_await runner.toEnd(runner.freshStarts(winner.candidate, first, std::min(batch, count - first)));
    runner.keepBest(runs, winner);
    if (runner.isOutOfTime()) break;
    for (const Entry& run : runs) {
      ends.push_back({.status = run.status, .artefact = run.artefact, .standing = run.standing});
      ends.back().state.point.objective = run.state.point.objective;
    }
    listener(static_cast<double>(ends.size()) / count);
  }
  const double margin = runner.resolution();
  const auto reachesBest = [&](const Entry& end) {
    return !runner.isBetter(winner, end, margin) && !runner.isBetter(end, winner, margin);
  };
  co_return FreshStarts{static_cast<int>(ends.size()),
                        static_cast<int>(std::ranges::count_if(ends, reachesBest))};
}

Task<> trySplits(Entry& winner, const Entry& smaller, Runner& runner) {
  if (runner.isOutOfTime()) co_return;
  Random random(deriveSeed(runner.plan().seed, 3));
  Moves moves(smaller, runner.workspace().settings(), runner.workspace().sample().records(), random);
  std::vector<Entry> starts(
      runner.affordable(winner.candidate, runner.allRows(), 1, 2 * smaller.candidate.k));
  for (int rank = 0; rank < std::ssize(starts); ++rank)
    starts[rank] = moves.grown(rank, winner.candidate.k - smaller.candidate.k);
  runner.keepBest(co_await runner.toEnd(std::move(starts)), winner);
}

Task<> keepUpWith(Entry& winner, const Entry& smaller, Runner& runner) {
  if (winner.scores.logLikelihood >= smaller.scores.logLikelihood) co_return;
  const int heaviest = ascendingOrder(smaller.parameters().weights).back();
  const int added = winner.candidate.k - smaller.candidate.k;
  std::vector<int> components = indicesBelow(smaller.candidate.k);
  components.resize(winner.candidate.k, heaviest);
  ComponentParameters repeated = smaller.parameters().select(components);
  repeated.weights[heaviest] /= 1 + added;
  repeated.weights.tail(added) /= 1 + added;

  // Plain EM keeps the copies together. Every way of parting them that was tried has led to a worse fit.
  RunRules plain = runner.rules();
  plain.run.acceleration = Acceleration::none;
  const RunInputs inputs = runner.workspace().onShards(winner.candidate.form, true);
  // One step is enough, since the smaller fit is at its maximum.
  Entry entry = co_await advance(Entry::from(winner.candidate, std::move(repeated)), inputs, plain, 2);
  if (entry.status == Entry::Status::failed || entry.scores.logLikelihood <= winner.scores.logLikelihood)
    co_return;
  entry.state.stopReason = smaller.state.stopReason;
  winner = std::move(entry);
}

Task<> improvePartition(Entry& winner, Runner& runner, Runner::Listener listener) {
  const Candidate candidate = winner.candidate;
  if (candidate.k == 1 || runner.isOutOfTime()) co_return;
  const int runs = runner.affordable(candidate, runner.sampleRows(), tuning::moves, further::partitionStarts);
  std::vector<Entry> starts = runner.freshStarts(candidate, further::maxStarts, runs);
  starts.push_back(winner.afresh());
  std::vector<Entry> ends = co_await runner.onSample(std::move(starts));
  Entry best{.status = Entry::Status::failed};
  runner.keepBest(ends, best);
  if (best.status == Entry::Status::failed) co_return;

  Random random(deriveSeed(runner.plan().seed, 4));
  const int patience = runs / tuning::moves + 1;
  for (int round = 0, failures = 0; failures < patience && round < 4 * patience && !runner.isOutOfTime();
       ++round) {
    listener(static_cast<double>(round + patience) / (5 * patience));
    Moves moves(best, runner.workspace().settings(), runner.workspace().sample().records(), random);
    std::vector<Entry> moved(tuning::moves);
    for (int i = 0; i < tuning::moves; ++i) moved[i] = moves.rearranged(failures * tuning::moves + i);
    moved = co_await runner.onSample(std::move(moved));
    const double before = best.state.point.objective;
    runner.keepBest(moved, best);
    failures = best.state.point.objective > before ? 0 : failures + 1;
    if (failures == 0) ends.push_back(best);
  }

  // The best partition of a sample may not be that of all the rows, so a few different ones go on.
  std::erase_if(ends, [](const Entry& end) { return end.status == Entry::Status::failed; });
  std::vector<double> losses(ends.size());
  std::ranges::transform(ends, losses.begin(), [](const Entry& end) { return -end.state.point.objective; });
  std::vector<Entry> finalists;
  for (const int i : ascendingOrder(losses)) {
    if (std::ssize(finalists) == (runner.isOutOfTime() ? 1 : tuning::contenders)) break;
    if (finalists.empty() || runner.isBetter(finalists.back(), ends[i], tuning::sameMaximum))
      finalists.push_back(std::move(ends[i]));
  }
  runner.keepBest(co_await runner.onAllRows(std::move(finalists)), winner);
}

}  // namespace mixwell
