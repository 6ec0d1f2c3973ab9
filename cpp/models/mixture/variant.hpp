#pragma once

#include <cstdint>
#include <tuple>

namespace mixwell {

enum class Algorithm : std::uint8_t { em, hard, annealed, online, variational, generalized, alpha };

/// Which member of EM's family a fit runs, and on which kind of component.
struct Variant {
  Algorithm algorithm = Algorithm::em;
  /// Where Student-t components start their degrees of freedom. 0 for Gaussians.
  double degreesOfFreedom = 0;
  bool holdsDegrees = false;
  /// Whether Student-t components take PX-EM's update, rather than EM's.
  bool expands = true;
  /// Whether variational Bayes, once it has converged, tries doing with a component fewer.
  bool merges = false;

  [[nodiscard]] bool is(Algorithm other) const { return algorithm == other; }
  [[nodiscard]] bool estimatesDegrees() const { return degreesOfFreedom > 0 && !holdsDegrees; }
  /// Its runs cannot be ranked before they end, and it has its own answer to poor starts. So it takes the
  /// place of the search.
  [[nodiscard]] bool runsAlone() const {
    return is(Algorithm::annealed) || is(Algorithm::online) || is(Algorithm::variational);
  }

  auto fields() { return std::tie(algorithm, degreesOfFreedom, holdsDegrees, expands, merges); }
};

/// Online EM's step is this many times a batch's share of the rows seen. At 1, all the rows would count
/// alike, and a poor start would hardly be forgotten. At c, the row at place i counts as i^(c − 1).
inline constexpr double forgetfulness = 6;

}  // namespace mixwell
