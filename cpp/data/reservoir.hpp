#pragma once

#include <cstdint>
#include <vector>

#include "data/rows.hpp"
#include "numeric/random.hpp"

namespace mixwell {

/// A bounded sample of all the rows that have gone by, which stands for them in whatever order they came.
///
/// The rows' weights are laid end to end, and cut into equal strides. A random point in each stride picks a
/// row, which takes the stride's weight. So every part of the stream has its exact share. A row that is
/// heavier than a stride is kept as it is.
class Reservoir {
 public:
  Reservoir(int width, int capacity, Seed seed);

  void add(const Records& batch);
  /// Makes room for columns that the rows so far have lacked. Each of the present ones moves to its place.
  void widen(int width, int capacity, const std::vector<int>& places);

  /// Whether it still has every row.
  [[nodiscard]] bool isWhole() const { return stride_ == 0; }
  [[nodiscard]] const Records& kept() const { return kept_; }
  /// The sum of the weights of all the rows.
  [[nodiscard]] double rowCount() const { return rowCount_; }

  /// Gives up the sample, weighted as a data set of about its own size. It has the rows with each column's
  /// least and greatest value too, so that it spans what the stream did.
  Records release();

 private:
  struct Extreme {
    double value = infinity;
    std::int64_t place = -1;
    Records row;
  };

  /// The weight with which the next row is kept: mostly 0.
  double draw(double weight);
  /// Makes room, by taking longer strides.
  void thin();
  void noteExtremes(const Records& batch);
  void keep(const Records& from, int row, double weight);

  int capacity_;
  Random random_;
  Records kept_;
  double rowCount_ = 0;
  std::int64_t seen_ = 0;
  double stride_ = 0;
  /// The next point: how far ahead it is, and what share of its stride lies before it.
  double ahead_ = 0;
  double offset_ = 0;
  /// For each column, the least of its values and of their negatives.
  std::vector<Extreme> extremes_;
};

}  // namespace mixwell
