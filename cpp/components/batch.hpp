#pragma once

#include <array>

#include "components/parameters.hpp"
#include "data/rows.hpp"

namespace mixwell {

/// The blocks that one pass reads: all of them, or one of online EM's batches. A batch is dealt from the
/// whole length of the rows, so that their order does not matter.
class MiniBatch {
 public:
  MiniBatch(const Rows& rows, const PassMode& mode);

  /// Null after the last. The block lasts until the next call.
  const Block* next();
  /// Makes the batch's statistics stand for all the rows.
  void scaleUp(ComponentStatistics& statistics) const;

 private:
  /// The block or row that this batch gets in one round of the deal, which begins at a random batch.
  [[nodiscard]] std::size_t dealt(std::size_t round) const;

  const std::vector<Block>& blocks_;
  std::size_t batches_;
  std::size_t turn_;
  std::size_t read_ = 0;
  /// Where blocks are too few to deal, rows are dealt, and the others get no weight.
  Block masked_;
  std::size_t round_ = 0;
  std::array<double, blockRows> weights_{};
};

}  // namespace mixwell
