#include "models/mixture/health.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "models/mixture/search/tuning.hpp"
#include "numeric/random.hpp"
#include "numeric/special.hpp"

namespace mixwell {
namespace {

/// The facts about a fit that the rule looks at.
class Examination {
 public:
  Examination(const MixtureParameters& parameters, const MixtureStatistics& statistics,
              const Settings& settings)
      : gaussians_(parameters.gaussians),
        weights_(parameters.weights),
        repeats_(settings.profile.repeats.rows),
        unit_(settings.profile.observationWeightIn(statistics.rowCount())),
        counts_(statistics.moments.counts / unit_),
        noiseCount_(statistics.noiseCount / unit_),
        pooled_(gaussians_.pooledCovariance(parameters.weights)),
        width_(gaussians_.width()) {}

  [[nodiscard]] double count(int j) const { return counts_[j]; }

  /// Far thinner in some direction than components are on average, without the rows to prove it.
  [[nodiscard]] bool isThin(int j) const {
    const bool held = gaussians_.held[j] != 0;
    if (!held && counts_[j] >= 10 * (width_ + 1)) return false;
    const double limit = held ? 20 : 1000;
    // The trace is cheap, and bounds the greatest eigenvalue.
    return gaussians_.precision(j).cwiseProduct(pooled_).sum() > limit &&
           spectrum(congruence(pooled_, gaussians_.whitener(j))).values.maxCoeff() > limit;
  }

  /// Nearly all of it is one repeated row, which lies among others.
  [[nodiscard]] bool isSpike(int j) const {
    for (int i = 0; i < repeats_.size() && gaussians_.count() > 1; ++i) {
      const double share = repeats_.weights[i] / weights_[j];
      if (share > 0.8 && share < 1.25 && gaussians_.distance(j, repeats_.row(i)) < 0.5) return true;
    }
    return false;
  }

  /// A compact group of rows, where the other components would put next to none.
  [[nodiscard, gnu::noinline]] bool isIsolated(int j) const {
    if (counts_[j] < 1.5 || counts_[j] < noiseCount_) return false;
    const auto typical = invertPositive(pooled_);
    if (!typical) return false;
    const ConstSquare typicalPrecision(typical->inverse.data(), width_, width_);
    const double size = typicalPrecision.cwiseProduct(gaussians_.covariance(j)).sum();
    double intruders = 0;
    for (int other = 0; other < gaussians_.count(); ++other) {
      if (other == j) continue;
      // A thin neighbour would put everything far away, so its distance is at most a typical component's.
      const Vector offset = gaussians_.means.col(j) - gaussians_.means.col(other);
      double apart = std::min(quadraticForm(gaussians_.precision(other), offset),
                              quadraticForm(typicalPrecision, offset));
      // Two parts of one small group are far apart only in directions that neither has rows to span.
      if (counts_[other] <= width_ + 1)
        apart = std::min(apart, offset.cwiseAbs2().cwiseQuotient(pooled_.diagonal()).sum());
      const double spread =
          std::min(size, gaussians_.precision(other).cwiseProduct(gaussians_.covariance(j)).sum());
      if (spread > std::max(3.0 * width_, apart / 50)) return false;
      intruders += counts_[other] * chiSquaredTail(apart + spread, width_);
    }
    return intruders < 0.01 * counts_[j];
  }

 private:
  const Gaussians& gaussians_;
  const Vector& weights_;
  const Records& repeats_;
  double unit_;
  /// In independent observations.
  Vector counts_;
  double noiseCount_;
  Matrix pooled_;
  int width_;
};

double logNoiseLevel(const MixtureParameters& parameters) {
  return parameters.box.exists() ? std::log(parameters.noise) - parameters.box.logWidths.sum() : -infinity;
}

double logDensityAt(const MixtureParameters& parameters, const Vector& row) {
  double total = logNoiseLevel(parameters);
  for (int j = 0; j < parameters.count(); ++j) {
    const double term = parameters.logWeight(j) + parameters.gaussians.logPeak(j) +
                        parameters.falloff(j).at(parameters.gaussians.distance(j, row));
    total = logSum(total, term);
  }
  return total;
}

/// Whether the noise's rows are spread through its box. Those in the tails of clusters crowd next to the
/// components, which then have a greater share in them than in points drawn from the box.
bool fillsItsBox(const MixtureParameters& parameters, const MixtureStatistics& statistics) {
  const int draws = tuning::firstRows;
  const NoiseBox& box = parameters.box;
  Random random(0);
  Vector point(parameters.width());
  double expected = 0;
  for (int i = 0; i < draws; ++i) {
    for (int c = 0; c < point.size(); ++c)
      point[c] = std::lerp(box.lowest[c], box.highest[c], random.uniform());
    expected -= std::expm1(logNoiseLevel(parameters) - logDensityAt(parameters, point)) / draws;
  }
  return 1 - statistics.noiseSquares / statistics.noiseCount < expected + tuning::unevenness;
}

}  // namespace

double leastRows(const Structure& structure, int width) {
  if (structure.spansAlone()) return width + 1 + std::min(width + 1, 6);
  return structure.has(Sharing::variable) ? 4 : 1.5;
}

std::vector<Health> diagnose(const MixtureParameters& parameters, const MixtureStatistics& statistics,
                             const Structure& structure, const Settings& settings) {
  const Examination examination(parameters, statistics, settings);
  std::vector<Health> health(parameters.count(), Health::sound);
  for (int j = 0; j < parameters.count(); ++j) {
    if (examination.isSpike(j)) {
      health[j] = Health::collapsed;
    } else if (examination.count(j) < leastRows(structure, parameters.width()) || examination.isThin(j)) {
      health[j] = examination.isIsolated(j) ? Health::isolated : Health::collapsed;
    }
  }
  return health;
}

bool holdsOutliers(const MixtureParameters& parameters, const MixtureStatistics& statistics) {
  if (parameters.noise > tuning::mostNoise || statistics.noiseSquares < 0.5 * statistics.noiseCount ||
      statistics.noiseCount == 0)
    return false;
  // Noise takes over where a component's density falls to its level. That must be out in the tails.
  const double level = logNoiseLevel(parameters);
  double beyond = 0;
  for (int j = 0; j < parameters.count(); ++j) {
    const Falloff falloff = parameters.falloff(j);
    const double boundary =
        falloff.distanceAt(level - std::log(parameters.weights[j]) - parameters.gaussians.logPeak(j));
    beyond += parameters.weights[j] * falloff.shareBeyond(boundary);
  }
  return beyond < std::max(tuning::leastTail, tuning::tailShare * parameters.noise);
}

bool noisePays(double gain, const MixtureParameters& parameters, const MixtureStatistics& statistics,
               const Settings& settings) {
  const double count = statistics.noiseCount / settings.profile.observationWeightIn(statistics.rowCount());
  if (gain > tuning::noisePrice * (1 + count)) return true;
  return gain > tuning::noisePrice && count > tuning::evenRows && fillsItsBox(parameters, statistics);
}

double roundingExcess(const MixtureParameters& parameters, const MixtureStatistics& statistics,
                      const Settings& settings) {
  double excess = 0;
  for (int c = 0; c < settings.floor.size(); ++c) {
    const double squaredStep = settings.profile.step[c] * settings.profile.step[c];
    // A floor of the user's own may be lower, and then spikes are meant.
    if (squaredStep == 0 || settings.floor[c] < 0.15 * squaredStep) continue;
    for (int j = 0; j < parameters.count(); ++j) {
      // By Poisson summation, the sum is at most about 1 + 2 exp(−2π² σ² / step²). Two thirds of the
      // exponent leaves a margin for scales that are also cut off at their ends.
      const double exponent = 4.0 / 3 * std::numbers::pi * std::numbers::pi /
                              (parameters.gaussians.precision(j)(c, c) * squaredStep);
      if (exponent < 30) excess += statistics.moments.counts[j] * std::log1p(2 * std::exp(-exponent));
    }
  }
  return excess;
}

double repeatsExcess(const MixtureParameters& parameters, const MixtureStatistics& statistics,
                     const Settings& settings) {
  const auto& [repeats, surplus] = settings.profile.repeats;
  double excess = 0;
  const double once = settings.profile.observationWeightIn(statistics.rowCount());
  for (const int i : surplus) {
    excess += (repeats.weights[i] * statistics.rowCount() - once) * logDensityAt(parameters, repeats.row(i));
  }
  return excess;
}

int countFlaws(const MixtureParameters& parameters, const MixtureStatistics& statistics,
               const Structure& structure, const Settings& settings, bool choosing) {
  const std::vector<Health> health = diagnose(parameters, statistics, structure, settings);
  const double unit = settings.profile.observationWeightIn(statistics.rowCount());
  const double rows = statistics.rowCount() / unit;
  double inSmallGroups = 0;
  for (int j = 0; j < parameters.count(); ++j) {
    const double count = statistics.moments.counts[j] / unit;
    if (count < leastRows(structure, parameters.width())) inSmallGroups += count;
  }
  // Small groups are isolated only next to proper clusters, and shared axes need rows of their own.
  const bool fragmented = inSmallGroups > rows / (choosing && !structure.diagonal() ? 5 : 2);
  const bool underdetermined = !structure.diagonal() && rows < parameters.count() + parameters.width() + 2;
  return 2 * static_cast<int>(std::ranges::count(health, Health::collapsed)) +
         (fragmented || underdetermined ? 1 : 0);
}

}  // namespace mixwell
