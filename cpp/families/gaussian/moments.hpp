#pragma once

#include <tuple>
#include <vector>

#include "families/gaussian/gaussians.hpp"

namespace mixwell {

/// The sufficient statistics of k Gaussians: for each, the rows' total responsibility, their mean, and
/// their scatter Σ r (x − mean)(x − mean)ᵀ. Being centred, they lose nothing to a far origin.
struct Moments {
  Vector counts;
  Matrix means;
  Matrix scatters;

  static Moments zero(int width, int count);
  /// The moments of rows that have exactly these Gaussians' means and covariances.
  static Moments of(const Gaussians& gaussians, const Vector& counts);

  [[nodiscard]] int count() const { return static_cast<int>(means.cols()); }
  [[nodiscard]] int width() const { return static_cast<int>(means.rows()); }
  [[nodiscard]] ConstSquare scatter(int j) const { return square(scatters, j, width()); }
  Square scatter(int j) { return square(scatters, j, width()); }
  [[nodiscard]] Moments select(const std::vector<int>& which) const;
  /// The d² entries of Σⱼ Sⱼ / Σⱼ nⱼ.
  [[nodiscard]] Vector pooledCovariance() const;
  /// All the components as one.
  [[nodiscard]] Moments merged() const;

  /// Adds component `from` of `other` to component `j` (Chan, Golub and LeVeque 1979).
  void absorb(int j, const Moments& other, int from);
  void addRow(int j, const Vector& row, double weight);
  /// Takes component `j`'s scatter about `centre`, which becomes its mean.
  void recentre(int j, const Vector& centre);
  Moments& operator+=(const Moments& other);
  Moments& operator*=(double factor);

  /// Σⱼ Σᵢ rᵢⱼ log N(xᵢ | μⱼ, Σⱼ).
  [[nodiscard]] double expectedLogDensity(const Gaussians& gaussians) const;

  auto fields() { return std::tie(counts, means, scatters); }
};

}  // namespace mixwell
