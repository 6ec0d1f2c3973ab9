#pragma once

#include "numeric/linalg.hpp"

namespace mixwell {

/// One component's sums, for a model with a linear predictor x · β. Its part of Q is, or is near to, a
/// constant plus b · β − βᵀ G β / 2, with G = Σ w x xᵀ. That is weighted least squares (Nelder and Wedderburn
/// 1972).
struct Quadratic {
  /// The places of the single sums: the rows' weight, the constant, and two that are the family's own.
  enum Place : int { rows, level, squares, tails, singles };

  Vector sums;
  Index terms = 0;

  static Index sizeFor(Index terms) { return singles + terms + terms * terms; }
  [[nodiscard]] double& operator[](Place place) { return sums[place]; }
  [[nodiscard]] double operator[](Place place) const { return sums[place]; }
  [[nodiscard]] auto b() { return sums.segment(singles, terms); }
  [[nodiscard]] auto b() const { return sums.segment(singles, terms); }
  [[nodiscard]] auto gram() { return Square(&sums[singles + terms], terms, terms); }
  [[nodiscard]] auto gram() const { return ConstSquare(&sums[singles + terms], terms, terms); }

  [[nodiscard]] Vector slopeAt(const Vector& beta) const { return b() - gram().lazyProduct(beta); }
  [[nodiscard]] double valueAt(const Vector& beta) const { return (b() + slopeAt(beta)).dot(beta) / 2; }
  /// Newton's step from `beta`. It does not move along a direction that the rows say nothing of.
  [[nodiscard]] Vector stepFrom(const Vector& beta) const {
    Matrix ridged = gram();
    ridged.diagonal().array() += 1e-11 * ridged.trace() + 1e-200;
    const auto inverse = invertPositive(ridged);
    if (!inverse) return Vector::Zero(terms);
    return inverse->whitener.lazyProduct(Vector(inverse->whitener.transpose().lazyProduct(slopeAt(beta))));
  }
};

}  // namespace mixwell
