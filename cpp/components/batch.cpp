#include "components/batch.hpp"

#include <utility>

#include "numeric/random.hpp"

namespace mixwell {
namespace {

constexpr std::size_t minBlocksInBatch = 7;

}  // namespace

MiniBatch::MiniBatch(const Rows& rows, const PassMode& mode)
    : blocks_(rows.blocks()), batches_(mode.batches), turn_(mode.stepsLeft) {}

std::size_t MiniBatch::dealt(std::size_t round) const {
  if (batches_ == 1) return round;
  return round * batches_ + (turn_ + deriveSeed(turn_ / batches_, round)) % batches_;
}

const Block* MiniBatch::next() {
  const bool dealsBlocks = batches_ == 1 || blocks_.size() >= minBlocksInBatch * batches_;
  const std::size_t place = dealsBlocks ? dealt(read_++) : read_++;
  if (place >= blocks_.size()) return nullptr;
  const Block& block = blocks_[place];
  if (dealsBlocks) return &block;

  masked_ = block;
  masked_.weights = weights_.data();
  masked_.weight = 0;
  weights_.fill(0);
  for (std::size_t r = 0; (r = dealt(round_) - place * blockRows) < blockRows; ++round_) {
    const double weight = block.weightOf(static_cast<int>(r));
    if (std::cmp_less(r, block.rows)) masked_.weight += weights_[r] = weight;
  }
  return &masked_;
}

void MiniBatch::scaleUp(ComponentStatistics& statistics) const {
  if (batches_ == 1 || statistics.rowCount() == 0) return;
  double whole = 0;
  for (const Block& block : blocks_) whole += block.weight;
  statistics *= whole / statistics.rowCount();
}

}  // namespace mixwell
