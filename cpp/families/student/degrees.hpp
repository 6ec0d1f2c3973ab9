#pragma once

#include "families/factor.hpp"
#include "families/student/tails.hpp"

namespace mixwell {

/// The `degreesOfFreedom` of k components.
Vector readDegrees(const Field& parameters, int k);

/// How a fit treats the ν of its Student-t components: it holds them at the caller's value, or estimates
/// them.
class DegreesRule {
 public:
  explicit DegreesRule(const Field& options);

  [[nodiscard]] int parameterCount(int k) const { return estimates_ ? k : 0; }
  [[nodiscard]] Vector start(Index k) const { return Vector::Constant(k, start_); }
  [[nodiscard]] Vector startFrom(const Field& parameters, int k) const;
  /// Whether the step is to be PX-EM's.
  [[nodiscard]] bool expands(const StepRules& rules) const { return expands_ && !rules.cautious; }
  /// The M-step.
  [[nodiscard]] Vector next(const Tails& tails, Vector degrees, const StepRules& rules) const;

  // The flat coordinate of a free ν is its logarithm.
  void flatten(const Vector& degrees, double* flat) const;
  [[nodiscard]] Vector restore(const double* flat, Vector nearby) const;
  void gradient(const Tails& tails, const Vector& degrees, double* flat) const;

 private:
  /// Tails heavy enough that outliers cannot drag the first steps.
  double start_ = 4;
  bool estimates_ = true;
  bool expands_ = true;
};

}  // namespace mixwell
