#pragma once

#include <vector>

#include "data/shortlist.hpp"

namespace mixwell {

/// How the rows are cut up. It depends only on the data's shape, so sums never depend on the workers.
struct Layout {
  /// Rows arrive in chunks of this many, and chunk i belongs to shard i mod `shards`.
  int chunkRows = 0;
  int shards = 1;

  /// Rows that must stay in order are one shard.
  static Layout of(double rows, int width, bool inOrder);
};

/// What one worker holds of a table.
struct Store {
  int width = 0;
  /// Those of other workers are empty.
  std::vector<Rows> shards;
};

}  // namespace mixwell
