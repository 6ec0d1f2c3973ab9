#include "models/hmm/edits.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "models/mixture/edits.hpp"

namespace mixwell {
namespace {

/// The listed states, in that order.
HmmStatistics selectStates(const HmmStatistics& statistics, const std::vector<int>& states) {
  std::vector<int> origins = states;
  origins.push_back(static_cast<int>(statistics.moves.rows()));
  return {statistics.moves(states, origins),
          {statistics.emissions.moments.select(states), statistics.emissions.noiseCount}};
}

std::vector<int> statesOf(const HmmStatistics& statistics) {
  std::vector<int> states(statistics.moves.rows());
  std::iota(states.begin(), states.end(), 0);
  return states;
}

/// What the log-likelihood of counts gains when two of their kinds become one.
double gainOfPooling(double a, double b) {
  const auto term = [](double count) { return count > 0 ? count * std::log(count) : 0; };
  return term(a + b) - term(a) - term(b);
}

/// The same for the moves, Σ nᵢⱼ log(nᵢⱼ / nᵢ), when two states do.
double gainOfChain(const Matrix& moves, int a, int b) {
  double gain = -gainOfPooling(moves.col(a).sum(), moves.col(b).sum());
  for (Index from = 0; from < moves.cols(); ++from) gain += gainOfPooling(moves(a, from), moves(b, from));
  for (Index to = 0; to < moves.rows(); ++to) {
    if (to != a && to != b) gain += gainOfPooling(moves(to, a), moves(to, b));
  }
  return gain + gainOfPooling(moves(a, a) + moves(b, a), moves(a, b) + moves(b, b));
}

/// What the emissions lose.
double lossOfEmissions(const Moments& moments, const Gaussians& gaussians, const std::vector<int>& pair) {
  Moments both = moments.select(pair);
  const double apart = both.counts.dot(gaussians.logDeterminants(pair));
  merge(both, 0, 1);
  const auto inverse = invertPositive(both.scatter(0) / both.counts[0]);
  return inverse ? (both.counts[0] * inverse->logDeterminant - apart) / 2 : 0;
}

}  // namespace

Task<std::vector<Merger>> cheapestMergers(const HmmStatistics& statistics, const Gaussians& gaussians) {
  const Moments moments = Moments::of(gaussians, statistics.emissions.moments.counts);
  std::vector<Merger> mergers;
  for (int a = 0; a < gaussians.count(); ++a) {
    for (int b = 0; b < a; ++b) {
      mergers.push_back(
          {b, a, lossOfEmissions(moments, gaussians, {a, b}) - gainOfChain(statistics.moves, a, b)});
      co_await Checkpoint(5e3 + 300.0 * gaussians.count() + std::pow(gaussians.width(), 3));
    }
  }
  std::ranges::stable_sort(mergers, {}, &Merger::cost);
  co_return mergers;
}

HmmStatistics withStatesMerged(HmmStatistics statistics, const Merger& merger) {
  const auto [into, from, cost] = merger;
  merge(statistics.emissions.moments, into, from);
  statistics.moves.row(into) += statistics.moves.row(from);
  statistics.moves.col(into) += statistics.moves.col(from);
  std::vector<int> states = statesOf(statistics);
  std::erase(states, from);
  return selectStates(statistics, states);
}

HmmStatistics withStateSplit(const HmmStatistics& statistics, int state, const Parting& parting) {
  std::vector<int> states = statesOf(statistics);
  const auto added = static_cast<int>(states.size());
  states.push_back(state);
  HmmStatistics parted = selectStates(statistics, states);

  Moments& moments = parted.emissions.moments;
  const Vector pooled = moments.pooledCovariance();
  const Vector units = pooled(Eigen::seqN(0, moments.width(), moments.width() + 1)).cwiseSqrt();
  split(moments, state, added, parting.shift * longestAxis(moments, state, units));
  moments.scatters.col(state) *= 1 + parting.swell;
  moments.scatters.col(added) *= 1 - parting.swell;

  const double stays = parted.moves(state, state);
  const double leaves = statistics.moves.col(state).sum() - stays;
  for (const int half : {state, added}) {
    parted.moves.row(half) /= 2;
    parted.moves.col(half) /= 2;
  }
  const double crossings = parting.lasts ? std::min(leaves / 4, stays / 40) : stays / 4;
  parted.moves(state, added) = parted.moves(added, state) = crossings;
  parted.moves(state, state) = parted.moves(added, added) = stays / 2 - crossings;
  return parted;
}

}  // namespace mixwell
