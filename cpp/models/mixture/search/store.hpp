#pragma once

#include <optional>
#include <vector>

#include "models/mixture/search/entry.hpp"

namespace mixwell {

/// How the rows are cut up. It depends only on the data's shape, so sums never depend on the workers.
struct Layout {
  /// Rows arrive in chunks of this many, and chunk i belongs to shard i mod `shards`.
  int chunkRows = 0;
  int shards = 1;

  static Layout of(double rows, int width);
};

/// What one worker holds of a fit: its shards of the rows, and the sample that every worker searches on.
class Store {
 public:
  int width = 0;
  /// Those of other workers are empty.
  std::vector<Rows> shards;
  Settings settings;

  void setSample(Shortlist sample) {
    sample_ = std::move(sample);
    level_.reset();
  }
  [[nodiscard]] const Shortlist& sample() const { return sample_; }

  /// The first `rows` rows of the sample, for entries of one structure. It lasts until another size is asked
  /// for.
  Ground ground(int rows, const Structure& structure);

 private:
  struct Level {
    int size;
    Rows rows;
    Seeder seeder;
  };

  Shortlist sample_;
  std::optional<Level> level_;
};

}  // namespace mixwell
