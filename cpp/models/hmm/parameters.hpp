#pragma once

#include <cstdint>
#include <vector>

#include "models/mixture/parameters.hpp"
#include "numeric/rows.hpp"

namespace mixwell {

/// No chance is estimated lower than this. So a move that was never seen stays possible, and no weight that
/// matters can underflow.
inline constexpr double leastChance = 1e-100;

/// A mixture whose component at each row depends on that at the row before.
struct HmmParameters {
  /// k × (k + 1). Column i has the chances of the state that follows state i; the last, of a sequence's
  /// first. A chance of 0 forbids its move.
  Matrix chain;
  /// Its weights, the states' shares of the rows, play no part in the likelihood. Its noise is every
  /// state's chance of emitting an outlier.
  MixtureParameters emissions;

  [[nodiscard]] int count() const { return emissions.count(); }
};

struct HmmStatistics {
  /// How often each entry of the chain is expected to have been taken.
  Matrix moves;
  MixtureStatistics emissions;
  double logLikelihood = 0;
  double rounding = 0;
};

/// Sequences laid end to end, as a view of blocks whose rows are in the order given.
struct Sequences {
  std::vector<Block> blocks;
  /// For each block, a bit for each row that begins a sequence.
  std::vector<std::uint64_t> beginnings;
  int rows = 0;

  /// `lengths` sum to the number of rows. Every block but the last must be full.
  static Sequences of(const Rows& rows, const std::vector<int>& lengths);
  /// `count` blocks, evenly spaced, each as the beginning of a sequence.
  [[nodiscard]] Sequences excerpt(int count) const;
};

static_assert(blockRows == 64, "A block's beginnings are the bits of one word.");

inline bool begins(std::uint64_t beginnings, int row) { return (beginnings >> row & 1U) != 0; }

}  // namespace mixwell
