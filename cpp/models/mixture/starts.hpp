#pragma once

#include "models/mixture/settings.hpp"
#include "numeric/random.hpp"

namespace mixwell {

/// Makes starts by k-means++ (Arthur and Vassilvitskii 2007), in metrics that follow the columns' units.
class Seeder {
 public:
  /// The recipes take this many metrics in turn.
  static constexpr int metrics = 3;

  /// Seeds are picked among the first rows of `sample`. `settings` must outlive the seeder.
  Seeder(const Records& sample, const Settings& settings);

  /// The statistics of a partition of `rows`. Each `recipe`, from 0, uses another metric, so that
  /// starts differ in kind as well as by chance. With noise, rows far from every seed are set aside.
  Task<MixtureStatistics> partition(const Candidate& candidate, int recipe, Seed seed,
                                    const Rows& rows) const;

  /// The same for given means: each row goes to the nearest.
  Task<MixtureStatistics> partitionAround(const Matrix& means, const Rows& rows) const;

 private:
  struct Seeds {
    Matrix means;
    /// Squared distances of the rows from their nearest seed.
    Vector distances;
  };

  [[nodiscard]] Gaussians metric(int recipe) const;
  Task<Seeds> plant(int count, const Gaussians& metric, double trusted, Random& random) const;

  const Settings& settings_;
  /// A row for each row, about the frame's centre.
  Matrix points_;
  Vector weights_;
  /// The labelled rows of each component.
  Moments labelled_;
};

/// Gives each component a few rows' worth of the pooled scatter, so that none starts out singular.
void steady(Moments& moments, double pseudoRows);

}  // namespace mixwell
