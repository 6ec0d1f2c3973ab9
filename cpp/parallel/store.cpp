#include "parallel/store.hpp"

#include <algorithm>
#include <bit>

namespace mixwell {

Layout Layout::of(double rows, int width, bool inOrder) {
  const double worthwhile = std::clamp(std::min(rows / 4096, rows * width / 32768), 1.0, 8.0);
  const auto shards = inOrder ? 1 : static_cast<int>(std::bit_floor(static_cast<unsigned>(worthwhile)));
  // Each shard gets the same number of chunks, of at most a megabyte.
  const double chunks = shards * std::ceil(rows * width / shards / (1 << 17));
  return {static_cast<int>(std::ceil(rows / chunks / blockRows)) * blockRows, shards};
}

}  // namespace mixwell
