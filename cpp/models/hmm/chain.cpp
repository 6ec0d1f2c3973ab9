#include "models/hmm/chain.hpp"

#include <algorithm>
#include <cmath>

#include "models/hmm/passes.hpp"

namespace mixwell {
namespace {

/// The states always keep some of the rows.
constexpr double maxNoise = 0.999;

/// With weights in proportion to the states' `counts`.
ComponentParameters chainWith(Matrix transitions, const Vector& counts, double noise) {
  return {.weights = (counts / counts.sum()).cwiseMax(minWeight) * (1 - noise),
          .noise = noise,
          .transitions = std::move(transitions)};
}

/// The moves out of each state, shared out by the chain's own probabilities.
Matrix foreseenMoves(const ComponentStatistics& statistics, const ComponentParameters& parameters) {
  return parameters.transitions * statistics.transitions.colwise().sum().asDiagonal();
}

/// What the log-likelihood of counts gains when two of their kinds become one.
double gainOfPooling(double a, double b) {
  const auto term = [](double count) { return count > 0 ? count * std::log(count) : 0; };
  return term(a + b) - term(a) - term(b);
}

/// The same for the moves, Σ nᵢⱼ log(nᵢⱼ / nᵢ), when two states do.
double gainOfMerging(const Matrix& moves, int a, int b) {
  double gain = -gainOfPooling(moves.col(a).sum(), moves.col(b).sum());
  for (Index from = 0; from < moves.cols(); ++from) gain += gainOfPooling(moves(a, from), moves(b, from));
  for (Index to = 0; to < moves.rows(); ++to) {
    if (to != a && to != b) gain += gainOfPooling(moves(to, a), moves(to, b));
  }
  return gain + gainOfPooling(moves(a, a) + moves(b, a), moves(a, b) + moves(b, b));
}

}  // namespace

Matrix evenChain(int k, double persistence) {
  Matrix chain = Matrix::Constant(k, k + 1, (1 - persistence) / k);
  chain.diagonal().array() += persistence;
  chain.col(k).setConstant(1.0 / k);
  return chain;
}

Vector MarkovChain::readProbabilities(const Field& field, int k) {
  const Vector given = field.vector(k, 0, 1);
  const double excess = std::abs(given.sum() - 1);
  if (excess > 1e-6) field.refuse({"probabilities that sum to 1, not to ", given.sum()});
  // Probabilities that sum to 1 already are kept to the bit.
  return (given.array() > 0).select((given / (excess > 1e-12 ? given.sum() : 1)).cwiseMax(minTransition), 0);
}

Matrix MarkovChain::readTransitions(const Field& parameters, int k, bool whole) {
  Matrix chain = evenChain(k, 0);
  const Field transition = parameters["transition"];
  for (int i = 0; (whole || transition.exists()) && i < transition.size(k); ++i)
    chain.col(i) = readProbabilities(transition[i], k);
  if (whole || parameters["initial"].exists()) chain.col(k) = readProbabilities(parameters["initial"], k);
  return chain;
}

ComponentParameters MarkovChain::read(const Field& parameters, int k, bool whole) {
  const double noise = parameters["noise"].exists() ? parameters["noise"].number(0, 1) : 0;
  if (noise == 1) parameters["noise"].refuse({"below 1"});
  return chainWith(readTransitions(parameters, k, whole), Vector::Ones(k), noise);
}

ComponentParameters MarkovChain::startFrom(const Field& parameters, const Candidate& candidate) const {
  constexpr double firstNoise = 0.01;
  const ComponentParameters given = read(parameters, candidate.k, false);
  const double noise = given.noise > 0 ? std::min(given.noise, maxNoise) : firstNoise;
  return chainWith(given.transitions, given.weights, candidate.noise ? noise : 0);
}

int MarkovChain::parameterCount(const Candidate& candidate) const {
  const int k = candidate.k;
  return static_cast<int>(masked(Matrix::Ones(k, k + 1)).sum()) - (k + 1) + (candidate.noise ? 2 : 0);
}

Task<ComponentStatistics> MarkovChain::expect(const ComponentParameters& parameters, const PassRules& rules,
                                              const Rows& rows) const {
  return forwardBackward(parameters, rules.kernel, rows);
}

Matrix MarkovChain::masked(Matrix moves) const {
  if (allowed_.size() > 0) moves.array() *= allowed_.array();
  return moves;
}

Matrix MarkovChain::normalized(const Matrix& moves) const {
  // A state that is never left goes anywhere alike.
  Matrix chain = masked(moves.cwiseMax(minWeight));
  for (auto column : chain.colwise()) column /= column.sum();
  return masked(chain.cwiseMax(minTransition));
}

ComponentParameters MarkovChain::estimate(const ComponentStatistics& statistics, const Candidate& candidate,
                                          const ComponentParameters* previous, double /*stepSize*/) const {
  // No probability starts at 0, from which EM could not raise it.
  const double extra = previous == nullptr ? 0.1 : 0;
  const double noise =
      std::clamp((statistics.noiseCount + extra) / statistics.rowCount(), minTransition, maxNoise);
  return chainWith(normalized(statistics.transitions.array() + extra), statistics.counts(),
                   candidate.noise ? noise : 0);
}

double MarkovChain::expectedLogProbability(const ComponentStatistics& statistics,
                                           const ComponentParameters& parameters) const {
  const Matrix logProbabilities =
      parameters.transitions.unaryExpr([](double p) { return p > 0 ? std::log(p) : 0; });
  const double total = statistics.transitions.cwiseProduct(logProbabilities).sum();
  if (parameters.noise == 0) return total;
  return total + statistics.counts().sum() * std::log1p(-parameters.noise) +
         statistics.noiseCount * std::log(parameters.noise);
}

/// EM multiplies each probability by a factor. One that has sunk near 0 and is now growing would take many
/// steps to matter, and the run would seem to have converged. So it is given half a move at once.
std::optional<ComponentParameters> MarkovChain::escape(const ComponentModel& /*model*/,
                                                       const ComponentStatistics& statistics,
                                                       const ComponentParameters& parameters) const {
  const Matrix moves = masked(statistics.transitions);
  const Matrix foreseen = foreseenMoves(statistics, parameters);
  const auto growing = moves.array() < 0.01 && moves.array() > 1.01 * foreseen.array();
  if (!growing.any()) return std::nullopt;
  ComponentParameters raised = parameters;
  raised.transitions = normalized(growing.select(0.5, moves));
  return raised;
}

void MarkovChain::flatten(const ComponentParameters& parameters, double* flat) const {
  const Matrix& transitions = parameters.transitions;
  Square(flat, transitions.rows(), transitions.cols()) = transitions.cwiseSqrt();
  if (parameters.box.exists()) flat[transitions.size()] = std::log(parameters.noise / (1 - parameters.noise));
}

std::optional<ComponentParameters> MarkovChain::restore(const double* flat,
                                                        const ComponentParameters& nearby) const {
  const ConstSquare roots(flat, nearby.count(), nearby.count() + 1);
  const double noise =
      nearby.box.exists() ? std::max(minTransition, 1 / (1 + std::exp(-flat[roots.size()]))) : 0;
  if (noise > maxNoise || !std::isfinite(roots.squaredNorm())) return std::nullopt;
  return chainWith(normalized(roots.cwiseAbs2()), nearby.weights, noise);
}

void MarkovChain::gradient(const ComponentStatistics& statistics, const ComponentParameters& parameters,
                           double* flat) const {
  const Matrix excess = masked(statistics.transitions - foreseenMoves(statistics, parameters));
  Square(flat, excess.rows(), excess.cols()) =
      2 * excess.cwiseQuotient(parameters.transitions.cwiseMax(minTransition).cwiseSqrt());
  if (parameters.box.exists())
    flat[excess.size()] = statistics.noiseCount - statistics.rowCount() * parameters.noise;
}

/// Every other start has states that last.
void MarkovChain::completeStart(ComponentStatistics& statistics, int recipe) const {
  const int k = statistics.count();
  statistics.transitions = evenChain(k, recipe % 2 == 0 ? 0 : 0.9);
  statistics.transitions.leftCols(k) *= statistics.rowCount() / k;
}

void MarkovChain::addMergeCosts(const ComponentStatistics& statistics, Matrix& costs) const {
  for (int b = 0; b < statistics.count(); ++b) {
    for (int a = 0; a < b; ++a) costs(a, b) -= gainOfMerging(statistics.transitions, a, b);
  }
}

/// Halves that differ by much take turns at random, as they do on entry. Those that differ slightly, or only
/// in their spread, can be told apart only if each lasts about as long as the state did.
void MarkovChain::separate(ComponentStatistics& statistics, int a, int b, Cut cut) const {
  if (cut != Cut::slight && cut != Cut::core) return;
  Matrix& moves = statistics.transitions;
  const double stays = 2 * moves(a, a);
  const double crossings = std::min((moves.col(a).sum() - stays) / 2, stays / 20);
  moves(a, b) = moves(b, a) = crossings;
  moves(a, a) = moves(b, b) = stays - crossings;
}

}  // namespace mixwell
