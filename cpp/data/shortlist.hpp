#pragma once

#include <cstdint>
#include <tuple>
#include <vector>

#include "data/rows.hpp"
#include "numeric/random.hpp"

namespace mixwell {

/// The rows with the least keys, out of any number that are offered.
class Shortlist {
 public:
  Shortlist() = default;
  Shortlist(int width, int capacity) : records_{.width = width}, capacity_(capacity) {}

  enum class Unit : std::uint8_t {
    row,
    labelledRow,
    /// Whole blocks, from all along the rows, so that the sample of a series keeps its order in time.
    block,
  };

  /// A priority sample (Duffield, Lund and Thorup 2007): a row's key is a uniform number over its weight.
  /// Each of its prefixes is a sample too, and none misses a very heavy row.
  static Shortlist draw(const Rows& rows, int width, int capacity, Seed seed, Unit unit = Unit::row);

  /// The block must last until the list is pruned, which is when rows are copied.
  void offer(double key, const Block& block, int row) {
    if (key < bar_) take(key, block, row);
  }
  /// Joins two lists, up to the lower of their bars, so that no row with a lesser key is absent.
  /// The result is yet to be pruned.
  Shortlist& operator+=(const Shortlist& other);
  /// Sorts the rows by key, and cuts them to the capacity.
  void prune();

  [[nodiscard]] const Records& records() const { return records_; }
  /// The first `count` rows of a priority sample, weighted as a data set of about that size in which a
  /// row weighs `unit`.
  [[nodiscard]] Records subsample(int count, double unit) const;

  auto fields() { return std::tie(records_, keys_, capacity_, bar_); }

 private:
  struct Offer {
    const Block* block;
    int row;
  };

  void take(double key, const Block& block, int row);
  /// Sorts the keys, and cuts them to the capacity. Returns the places that those left had.
  std::vector<int> cut();

  std::vector<Offer> offers_;
  Records records_;
  std::vector<double> keys_;
  int capacity_ = 0;
  /// The least key that was turned away.
  double bar_ = infinity;
};

}  // namespace mixwell
