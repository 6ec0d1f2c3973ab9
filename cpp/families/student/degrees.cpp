#include "families/student/degrees.hpp"

#include <cmath>

namespace mixwell {
namespace {

constexpr double minGivenDegrees = 0.1;
constexpr double maxGivenDegrees = 1e6;

}  // namespace

Vector readDegrees(const Field& parameters, int k) {
  return parameters["degreesOfFreedom"].vector(k, minGivenDegrees, maxGivenDegrees);
}

DegreesRule::DegreesRule(const Field& options) {
  const Field degrees = options["degreesOfFreedom"];
  const Field expansion = options["parameterExpansion"];
  estimates_ = !degrees.exists();
  if (degrees.exists()) start_ = degrees.number(minGivenDegrees, maxGivenDegrees);
  expands_ = !expansion.exists() || expansion.flag();
}

Vector DegreesRule::startFrom(const Field& parameters, int k) const {
  return estimates_ && parameters["degreesOfFreedom"].exists() ? readDegrees(parameters, k) : start(k);
}

Vector DegreesRule::next(const Tails& tails, Vector degrees, const StepRules& rules) const {
  for (int j = 0; estimates_ && j < degrees.size(); ++j) {
    const double step = rules.cautious ? tails.safeStep(j) : rules.stepSize * tails.newtonStep(j);
    degrees[j] = clampDegrees(degrees[j] * std::exp(step), degrees[j]);
  }
  return degrees;
}

void DegreesRule::flatten(const Vector& degrees, double* flat) const {
  for (int j = 0; estimates_ && j < degrees.size(); ++j) flat[j] = std::log(degrees[j]);
}

Vector DegreesRule::restore(const double* flat, Vector nearby) const {
  for (int j = 0; estimates_ && j < nearby.size(); ++j)
    nearby[j] = clampDegrees(nearby[j] * std::exp(flat[j] - std::log(nearby[j])), nearby[j]);
  return nearby;
}

void DegreesRule::gradient(const Tails& tails, const Vector& degrees, double* flat) const {
  for (int j = 0; estimates_ && j < degrees.size(); ++j) {
    // At the end of its range, ν has nothing to gain beyond it.
    const double slope = tails.sums(Tails::slope, j);
    flat[j] = (slope > 0 ? degrees[j] < maxDegrees : degrees[j] > minDegrees) ? slope : 0;
  }
}

}  // namespace mixwell
