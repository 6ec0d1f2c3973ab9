#include "models/censored/window.hpp"

#include <cmath>
#include <numbers>

#include "numeric/linalg.hpp"

namespace mixwell {
namespace {

/// From here out, this many terms of the continued fraction give every digit.
constexpr double farOut = 5;
constexpr int fractionTerms = 40;
/// A limit below this cuts off less than a double can hold.
constexpr double harmless = -39;

}  // namespace

Window Window::above(double low) {
  Window tail;
  if (low < harmless) return tail;
  std::array<double, 5>& moments = tail.moments_;
  const double logDensity = -0.5 * (low * low + logTwoPi);
  if (low < farOut) {
    // By parts, E[zᵏ⁺¹] = k E[zᵏ⁻¹] + lowᵏ E[z].
    const double mass = std::erfc(low / std::numbers::sqrt2) / 2;
    tail.logMass_ = std::log(mass);
    double edge = moments[1] = std::exp(logDensity) / mass;
    for (int k = 1; k < 4; ++k) moments[k + 1] = k * moments[k - 1] + (edge *= low);
    return tail;
  }
  // Laplace's continued fraction. The ratios of successive moments of z − low obey rₖ = k / (low + rₖ₊₁).
  double ratio = 0;
  for (int k = fractionTerms; k > 0; --k) {
    ratio = k / (low + ratio);
    if (k <= 4) moments[k] = ratio;
  }
  for (int k = 2; k <= 4; ++k) moments[k] *= moments[k - 1];
  tail.origin_ = low;
  tail.logMass_ = logDensity - std::log(tail.mean());
  return tail;
}

Window Window::between(double low, double high) {
  // The window is one upper tail less another, on the side where those are small.
  const bool mirrored = high < -low;
  const double near = mirrored ? -high : low;
  const double far = mirrored ? -low : high;
  Window window = above(near);
  if (std::isfinite(far)) {
    Window beyond = above(far);
    const double logShare = beyond.logMass_ - window.logMass_;
    const double share = std::exp(logShare);
    const double kept = -std::expm1(logShare);
    beyond.moveOrigin(window.origin_);
    for (int k = 1; k <= 4 && share > 0; ++k)
      window.moments_[k] = (window.moments_[k] - share * beyond.moments_[k]) / kept;
    window.logMass_ += std::log(kept);
  }
  if (mirrored) window.reflect();
  return window;
}

void Window::reflect() {
  for (double* odd : {&origin_, &moments_[1], &moments_[3]}) *odd = -*odd;
}

/// The binomial theorem, by Pascal's triangle.
void Window::moveOrigin(double origin) {
  for (int lowest = 1; lowest <= 4; ++lowest) {
    for (int k = 4; k >= lowest; --k) moments_[k] += (origin_ - origin) * moments_[k - 1];
  }
  origin_ = origin;
}

double Window::covarianceWithSquare() const {
  return 2 * origin_ * variance() + moments_[3] - moments_[1] * moments_[2];
}

double Window::varianceOfSquare() const {
  return 4 * origin_ * (covarianceWithSquare() - origin_ * variance()) + moments_[4] -
         moments_[2] * moments_[2];
}

}  // namespace mixwell
