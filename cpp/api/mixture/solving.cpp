// How a mixture's fit finds its winner: the search, and the further runs that may follow it.

#include <algorithm>
#include <cmath>

#include "api/mixture/fitting.hpp"
#include "api/mixture/kmeans.hpp"
#include "search/further.hpp"
#include "search/labelling.hpp"

namespace mixwell {

Task<Outcome> MixtureFitting::solve() {
  if (isKMeans() && request().searches() && plan().choosesCount()) co_await chooseCountForKMeans();
  const bool partitions = isKMeans() && request().searches() && plan().restarts == 0;
  // The stages that there are have equal parts of the progress.
  const double part = 1.0 / (1 + static_cast<int>(partitions) + static_cast<int>(freshStarts_.has_value()));
  Outcome outcome = co_await findWinner(part);
  Entry& winner = outcome.winner;
  const auto listenerFrom = [&](double from) -> Runner::Listener {
    return [&winner, observe = observer(from, from + part)](double fraction) {
      if (observe) observe(fraction, winner);
    };
  };

  Runner runner(workspace(), plan(), isKMeans());
  if (partitions) co_await improvePartition(winner, runner, listenerFrom(part));
  const std::optional<Entry> smaller = co_await smallerFit(winner, runner);
  if (smaller) co_await trySplits(winner, *smaller, runner);
  if (freshStarts_) {
    const int count = freshStarts_->count > 0
                          ? freshStarts_->count
                          : runner.affordable(winner.candidate, runner.allRows(), 2, further::usualStarts);
    freshStarts_ = co_await tryFreshStarts(winner, count, runner, listenerFrom(1 - part));
  }
  // A run that climbs something else may well end at a lower likelihood.
  if (smaller && request().variant->objectiveName(winner.parameters()).empty()) {
    const double reached = winner.scores.logLikelihood;
    co_await keepUpWith(winner, *smaller, runner);
    if (freshStarts_ && winner.scores.logLikelihood > reached + runner.resolution())
      freshStarts_->reachedBest = 0;
  }
  co_return outcome;
}

Task<Outcome> MixtureFitting::findWinner(double part) {
  if (request().searches())
    co_return co_await obeyLabels(co_await search(workspace(), plan(), observer(0, part)), workspace(),
                                  plan());
  Outcome outcome;
  double done = 0;
  do {
    // While k may yet be doubled, each round stands for half of what is left.
    const double from =
        std::exchange(done, plan().maxCount > plan().counts.back() ? (part + done) / 2 : part);
    Outcome next = co_await chooseAmong(co_await firstStarts(), workspace(), plan(), observer(from, done));
    const bool late = plan().run.deadline.hasPassed();
    if (!late || from == 0 || next.winner.standing.beats(outcome.winner.standing)) outcome = std::move(next);
    if (late) break;
  } while (doubleCounts(outcome.winner));
  co_return outcome;
}

/// With equal weights and spheres, a criterion would cut up every cluster that is large or long.
Task<> MixtureFitting::chooseCountForKMeans() {
  const Shortlist& sample = workspace().sample();
  const Records rows = sample.subsample(sample.records().size(), settings().profile.survey.unit());
  const auto ordinary = co_await alone(inputForChoiceOfCount({input_, "invalid-option"}), rows, channel());
  const int k = (co_await ordinary->solve()).winner.candidate.k;
  plan().maxCount = std::max(k, plan().counts[0]);
  plan().counts = {plan().maxCount};
}

Task<std::optional<Entry>> MixtureFitting::smallerFit(const Entry& winner, Runner& runner) {
  const Field model = Field(input_, "invalid-model")["smaller"];
  const Factor& factor = *settings().factor;
  const auto isItsForm = [&](Form form) { return model["covariance"].is(factor.nameOf(form)); };
  if (!model.exists() || model["k"].integer(1) >= winner.candidate.k || !isItsForm(winner.candidate.form) ||
      std::ranges::count_if(plan().forms, isItsForm) > 1)
    co_return std::nullopt;
  Candidate candidate = winner.candidate;
  candidate.k = model["k"].integer(1);
  Entry start = Entry::from(candidate, co_await givenStart(model, candidate));
  // The variant's schedule must not begin again.
  const Variant plain;
  const RunInputs inputs{settings(), plain, workspace().onShards(candidate.form, false).pass};
  Entry scored = co_await advance(std::move(start), inputs, runner.rules(), 1);
  if (scored.status == Entry::Status::failed) co_return std::nullopt;
  if (model["converged"].flag()) scored.state.stopReason = StopReason::converged;
  co_return scored;
}

}  // namespace mixwell
