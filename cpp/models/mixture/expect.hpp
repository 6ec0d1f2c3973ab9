#pragma once

#include <cstdint>
#include <tuple>

#include "gaussian/frame.hpp"
#include "models/mixture/parameters.hpp"
#include "numeric/shortlist.hpp"
#include "numeric/task.hpp"

namespace mixwell {

enum class Precision : std::uint8_t { automatic, float32, float64 };

/// How a pass is made.
struct PassRules {
  Frame frame;
  Precision precision = Precision::float64;
  /// Whether the scatter is needed off its diagonal.
  bool crossProducts = true;
  /// Each row belongs wholly to its likeliest component.
  bool hard = false;
  /// The start's labels stand in for the known ones.
  bool startLabels = false;
  /// Like `hard`, but the log-likelihood and the ambiguity are still found, and a tie goes to the first.
  bool classify = false;
  /// Components whose scatter is needed only on its diagonal, whatever `crossProducts` says.
  std::vector<int> spared;

  auto fields() { return std::tie(frame, precision, crossProducts, hard, startLabels, classify, spared); }
};

/// The E-step: one fused pass, which finds each block's densities, responsibilities and statistics while
/// the block is in cache. It is a pure function, and keeps nothing that grows with the rows.
Task<MixtureStatistics> expect(const MixtureParameters& parameters, const PassRules& rules, const Rows& rows);

/// What the E-step knows of each row, in the order stored.
struct Posterior {
  /// A column for each row. The noise component, if there is one, comes last.
  Matrix responsibilities;
  Vector logDensities;
};
Task<Posterior> posterior(const MixtureParameters& parameters, const Rows& rows);

/// The `count` rows that the components explain worst.
Task<Shortlist> findStrays(const MixtureParameters& parameters, const PassRules& rules, const Rows& rows,
                           int count);

/// About how many floating-point operations a pass spends on a row.
inline double workPerRow(int width, int count, bool diagonal) {
  return count * (30.0 + width * (diagonal ? 10.0 : 8.0 + 2 * width));
}

}  // namespace mixwell
