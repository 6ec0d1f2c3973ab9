#include "models/mixture/starts.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "models/mixture/search/tuning.hpp"

namespace mixwell {
namespace {

double quantileOf(const Vector& values, double share) {
  return quantile({values.begin(), values.end()}, share);
}

/// Each point's squared distance from `seed`, where that is less than `least`.
[[gnu::noinline]] void measure(const Matrix& points, const Vector& seed, const Vector& least,
                               Vector& distances) {
  distances.setZero(points.rows());
  for (Index c = 0; c < points.cols(); ++c) distances.array() += (points.col(c).array() - seed[c]).square();
  distances = distances.cwiseMin(least);
}

/// The points in the metric's own coordinates.
[[gnu::noinline]] Matrix whitened(const Matrix& points, const Gaussians& metric) {
  if (metric.diagonal) return points * metric.whitener(0).diagonal().asDiagonal();
  return product(points, metric.whitener(0));
}

/// Equal components of one covariance, under which the likeliest is the nearest.
MixtureParameters nearestOf(const Matrix& means, const Matrix& covariance) {
  return {Vector::Ones(means.cols()), Gaussians::alike(means, covariance)};
}

}  // namespace

void steady(Moments& moments, double pseudoRows) {
  const Vector pooled = moments.pooledCovariance();
  for (int j = 0; j < moments.count(); ++j) {
    const double count = moments.counts[j];
    moments.counts[j] = std::max(count, 1e-3 * pseudoRows);
    moments.scatters.col(j) =
        (moments.scatters.col(j) + pseudoRows * pooled) * (moments.counts[j] / (count + pseudoRows));
  }
}

Seeder::Seeder(const Records& sample, const Settings& settings)
    : settings_(settings), labelled_(Moments::zero(sample.width, settings.profile.survey.labelCount)) {
  const int mostSeedRows = tuning::growth * tuning::firstRows;
  std::vector<int> usable;
  Moments one{Vector(1), Matrix(), Matrix::Zero(labelled_.scatters.rows(), 1)};
  const Vector& centre = settings.profile.frame.centre;
  for (int i = 0; i < sample.size(); ++i) {
    if (std::ssize(usable) < mostSeedRows && !std::isnan(sample.row(i).sum())) usable.push_back(i);
    if (sample.labels.empty() || sample.labels[i] < 0) continue;
    one.counts[0] = sample.weight(i);
    one.means = sample.row(i).array().isNaN().select(centre, sample.row(i));
    labelled_.absorb(sample.labels[i], one, 0);
  }
  // Complete rows make the best seeds. Where they are few, a missing cell counts as the median.
  if (2 * std::ssize(usable) < std::min(sample.size(), mostSeedRows)) {
    usable.resize(std::min(sample.size(), mostSeedRows));
    std::iota(usable.begin(), usable.end(), 0);
  }
  points_.resize(std::ssize(usable), sample.width);
  weights_.resize(points_.rows());
  for (Index i = 0; i < points_.rows(); ++i) {
    points_.row(i) = sample.row(usable[i]) - centre;
    weights_[i] = sample.weight(usable[i]);
  }
  points_ = points_.array().isNaN().select(0, points_);
}

Gaussians Seeder::metric(int recipe) const {
  const Profile& profile = settings_.profile;
  Matrix covariance =
      (recipe % metrics == 1 ? profile.frame.scale : profile.localScale).cwiseAbs2().asDiagonal();
  // Whitening finds clusters that lie side by side along their length. The ridge keeps it from magnifying
  // dust.
  if (recipe % metrics == 2)
    covariance = profile.covariance + tuning::ridge * Matrix(profile.covariance.diagonal().asDiagonal());
  return Gaussians::alike(profile.frame.centre, covariance);
}

/// Greedy k-means++: each seed is the best of 2 + log k rows, drawn by their squared distance from the seeds
/// so far. The farthest rows count as no farther than the `trusted` share of them.
Task<Seeder::Seeds> Seeder::plant(int count, const Gaussians& metric, double trusted, Random& random) const {
  const int trials = 2 + static_cast<int>(std::log(count));
  const Matrix points = whitened(points_, metric);
  Seeds seeds{Matrix(points.cols(), count), Vector::Constant(points.rows(), infinity)};
  Vector trial;

  std::vector<int> open;
  for (int j = 0; j < count; ++j) {
    if (j >= labelled_.count() || labelled_.counts[j] == 0) {
      open.push_back(j);
      continue;
    }
    seeds.means.col(j) = labelled_.means.col(j);
    measure(points, whitened((seeds.means.col(j) - metric.means).transpose(), metric).transpose(),
            seeds.distances, trial);
    seeds.distances = trial;
  }
  Vector best;
  for (const int j : open) {
    const bool first = std::isinf(seeds.distances[0]);
    const double cap = trusted < 1 && !first ? quantileOf(seeds.distances, trusted) : infinity;
    const Vector chances = first ? weights_ : Vector(weights_.cwiseProduct(seeds.distances.cwiseMin(cap)));
    double least = infinity;
    for (int t = 0; t < (first ? 1 : trials); ++t) {
      const int row = random.choose(chances);
      measure(points, points.row(row), seeds.distances, trial);
      const double potential = weights_.dot(trial.cwiseMin(cap));
      if (t > 0 && potential >= least) continue;
      least = potential;
      best = trial;
      seeds.means.col(j) = points_.row(row).transpose() + metric.means;
    }
    seeds.distances = best;
    co_await Checkpoint(6.0 * trials * static_cast<double>(points.size()));
  }
  co_return seeds;
}

Task<MixtureStatistics> Seeder::partition(const Candidate& candidate, int recipe, Seed seed,
                                          const Rows& rows) const {
  Random random(seed);
  const int d = settings_.profile.width();
  // Outliers would distort the last metric, which whitens.
  const Gaussians unit = metric(candidate.noise ? recipe % (metrics - 1) : recipe);
  const double trusted = candidate.noise ? tuning::trustedShare : 1;
  const Seeds seeds = co_await plant(candidate.k, unit, trusted, random);

  MixtureParameters nearest = nearestOf(seeds.means, unit.covariance(0));
  if (candidate.noise) {
    const double reach = std::max(2 * quantileOf(seeds.distances, trusted), 1e-6);
    nearest.noise = 1;
    nearest.box.logWidths = 0.5 * (unit.covariance(0).diagonal().array().log() + logTwoPi + reach / d);
  }
  PassRules rules = settings_.passRules(candidate.structure);
  rules.hard = true;
  // One step of k-means.
  PassRules meansOnly = rules;
  meansOnly.crossProducts = false;
  nearest.gaussians.means = (co_await expect(nearest, meansOnly, rows)).moments.means;
  MixtureStatistics statistics = co_await expect(nearest, rules, rows);
  const double rowUnit = settings_.profile.survey.unit();
  steady(statistics.moments, tuning::pseudoRows * rowUnit);
  if (candidate.noise) statistics.noiseCount = std::max(statistics.noiseCount, rowUnit);
  co_return statistics;
}

Task<MixtureStatistics> Seeder::partitionAround(const Matrix& means, const Rows& rows) const {
  const PassRules rules{.frame = settings_.profile.frame, .hard = true};
  co_return co_await expect(nearestOf(means, metric(0).covariance(0)), rules, rows);
}

}  // namespace mixwell
