#include "models/mixture/batch.hpp"

#include "numeric/random.hpp"

namespace mixwell {
namespace {

constexpr std::size_t leastBlocksInBatch = 7;

}  // namespace

MiniBatch::MiniBatch(const Rows& rows, const Stage& stage)
    : blocks_(rows.blocks()), batches_(stage.batches), turn_(stage.stepsLeft) {}

bool MiniBatch::holds(std::size_t item) const {
  return batches_ == 1 || (item + turn_ + deriveSeed(turn_ / batches_, item / batches_)) % batches_ == 0;
}

const Block* MiniBatch::next() {
  const bool dealsBlocks = batches_ == 1 || blocks_.size() >= leastBlocksInBatch * batches_;
  while (dealsBlocks && place_ < blocks_.size() && !holds(place_)) ++place_;
  if (place_ == blocks_.size()) return nullptr;
  const Block& block = blocks_[place_++];
  if (dealsBlocks) return &block;

  masked_ = block;
  masked_.weights = weights_.data();
  masked_.weight = 0;
  for (int r = 0; r < blockRows; ++r) {
    const bool dealt = r < block.rows && holds((place_ - 1) * blockRows + r);
    masked_.weight += weights_[r] = !dealt ? 0 : (block.weights != nullptr ? block.weights[r] : 1);
  }
  return &masked_;
}

void MiniBatch::scaleUp(MixtureStatistics& statistics) const {
  if (batches_ == 1 || statistics.rowCount() == 0) return;
  double whole = 0;
  for (const Block& block : blocks_) whole += block.weight;
  statistics *= whole / statistics.rowCount();
}

}  // namespace mixwell
