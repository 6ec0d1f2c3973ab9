#include "models/hmm/model.hpp"

#include <algorithm>
#include <cmath>

#include "models/mixture/health.hpp"
#include "numeric/error.hpp"

namespace mixwell {
namespace {

/// The states always keep some of the rows.
constexpr double mostNoise = 0.999;

Vector joined(const Matrix& chain, const Vector& emissions) {
  Vector flat(chain.size() + emissions.size());
  flat << chain.reshaped(), emissions;
  return flat;
}

/// The moves out of each state, shared out by the chain's own chances.
Matrix foreseenMoves(const HmmStatistics& statistics, const Matrix& chain) {
  return chain * statistics.moves.colwise().sum().asDiagonal();
}

}  // namespace

HmmModel::HmmModel(const Settings& settings, const Candidate& candidate, Matrix allowed)
    : settings_(settings),
      candidate_(candidate),
      mixture_(settings, candidate),
      allowed_(allowed.size() > 0 ? std::move(allowed) : Matrix::Ones(candidate.k, candidate.k + 1)) {}

MixtureParameters HmmModel::occupied(const Vector& counts, Gaussians gaussians, double noise) const {
  MixtureParameters emissions{(counts / counts.sum()).cwiseMax(leastWeight), std::move(gaussians)};
  if (!candidate_.noise) return emissions;
  emissions.noise = std::clamp(noise, leastChance, mostNoise);
  emissions.weights *= 1 - emissions.noise;
  emissions.box = settings_.box;
  return emissions;
}

Pass<HmmModel> HmmModel::passOver(const Sequences& sequences) const {
  return [&frame = settings_.profile.frame, &sequences,
          crossProducts = !candidate_.structure.diagonal()](const Parameters& parameters) {
    return forwardBackward(parameters, frame, sequences, crossProducts);
  };
}

Matrix HmmModel::chainOf(const Matrix& moves) const {
  // A state that is never left goes anywhere alike.
  Matrix chain = moves.cwiseMax(leastWeight).cwiseProduct(allowed_);
  for (auto column : chain.colwise()) column /= column.sum();
  return chain.cwiseMax(leastChance).cwiseProduct(allowed_);
}

HmmParameters HmmModel::estimate(const Statistics& statistics, const Parameters* previous) const {
  auto gaussians = estimateGaussians(statistics.emissions.moments, {candidate_.structure, settings_.floor},
                                     previous != nullptr ? &previous->emissions.gaussians : nullptr);
  if (!gaussians) {
    fail("collapsed", {"A state collapsed: its covariance is singular, so the likelihood has no maximum. "
                       "Use `regularization: 'auto'`, or a smaller `k`."});
  }
  const double noise = statistics.emissions.noiseCount / statistics.emissions.rowCount();
  return {chainOf(statistics.moves),
          occupied(statistics.emissions.moments.counts, std::move(*gaussians), noise)};
}

HmmParameters HmmModel::conform(const Parameters& given) const {
  const MixtureParameters emissions = mixture_.conform(given.emissions);
  return {given.chain,
          occupied(emissions.weights, emissions.gaussians, emissions.noise > 0 ? emissions.noise : 0.01)};
}

int HmmModel::parameterCount() const {
  const int d = settings_.profile.width();
  return static_cast<int>(allowed_.sum()) - (candidate_.k + 1) + candidate_.k * d +
         candidate_.structure.parameterCount(d, candidate_.k) + (candidate_.noise ? 2 : 0);
}

Task<HmmParameters> HmmModel::maximize(const Statistics& statistics, const Parameters& parameters,
                                       const Pass<HmmModel>& /*pass*/) const {
  co_await Checkpoint(candidate_.k * (2e4 + 4 * std::pow(settings_.profile.width(), 3)));
  co_return estimate(statistics, &parameters);
}

double HmmModel::expectedObjective(const Statistics& statistics, const Parameters& parameters) {
  const Matrix logChances =
      parameters.chain.unaryExpr([](double chance) { return chance > 0 ? std::log(chance) : 0; });
  const MixtureParameters& emissions = parameters.emissions;
  const Moments& moments = statistics.emissions.moments;
  const double total =
      statistics.moves.cwiseProduct(logChances).sum() + moments.expectedLogDensity(emissions.gaussians);
  if (emissions.noise == 0) return total;
  return total + moments.counts.sum() * std::log1p(-emissions.noise) +
         statistics.emissions.noiseCount * (std::log(emissions.noise) - emissions.box.logWidths.sum());
}

/// EM multiplies each chance by a factor. One that has sunk near 0 and is now growing would take many steps
/// to matter, and the run would seem to have converged. So it is given half a move at once.
std::optional<HmmParameters> HmmModel::escape(const Statistics& statistics,
                                              const Parameters& parameters) const {
  const auto moves = statistics.moves.array();
  const Matrix foreseen = foreseenMoves(statistics, parameters.chain);
  const auto growing = moves < 0.01 && moves * allowed_.array() > 1.01 * foreseen.array();
  if (!growing.any()) return std::nullopt;
  return Parameters{chainOf(growing.select(0.5, statistics.moves)), parameters.emissions};
}

int HmmModel::flaws(const Statistics& statistics, const Parameters& parameters) const {
  return countFlaws(parameters.emissions, statistics.emissions, candidate_.structure, settings_);
}

Vector HmmModel::flatten(const Parameters& parameters) const {
  return joined(parameters.chain.cwiseSqrt(), mixture_.flatten(parameters.emissions));
}

std::optional<HmmParameters> HmmModel::restore(const Vector& flat, const Parameters& nearby) const {
  auto emissions = mixture_.restore(flat.tail(flat.size() - allowed_.size()), nearby.emissions);
  if (!emissions || emissions->noise > mostNoise || !std::isfinite(flat.squaredNorm())) return std::nullopt;
  const Eigen::Map<const Matrix> roots(flat.data(), allowed_.rows(), allowed_.cols());
  return Parameters{chainOf(roots.cwiseAbs2()), std::move(*emissions)};
}

Vector HmmModel::gradient(const Statistics& statistics, const Parameters& parameters) const {
  const Matrix excess =
      (statistics.moves - foreseenMoves(statistics, parameters.chain)).cwiseProduct(allowed_);
  const MixtureParameters& emissions = parameters.emissions;
  Vector slopes = mixture_.gradient(statistics.emissions, emissions);
  // The weights matter only through what they leave to the noise.
  const double ofNoise = candidate_.noise ? slopes[candidate_.k] : 0;
  slopes.head(candidate_.k) = -ofNoise / (1 - emissions.noise) * emissions.weights;
  return joined(2 * excess.cwiseQuotient(parameters.chain.cwiseMax(leastChance).cwiseSqrt()), slopes);
}

}  // namespace mixwell
