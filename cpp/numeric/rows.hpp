#pragma once

#include <functional>
#include <span>
#include <tuple>
#include <vector>

#include "numeric/linalg.hpp"

namespace mixwell {

/// Rows as they arrive and travel: row-major, with NaN for a missing cell. The last three may be empty.
struct Records {
  int width = 0;
  std::vector<double> values;
  std::vector<double> weights;
  /// Known components, or −1.
  std::vector<int> labels;
  /// Components for a first M-step.
  std::vector<int> startLabels;

  [[nodiscard]] int size() const { return width == 0 ? 0 : static_cast<int>(values.size()) / width; }
  [[nodiscard]] Eigen::Map<const Vector> row(int i) const {
    return {values.data() + static_cast<Index>(i) * width, width};
  }
  [[nodiscard]] double weight(int i) const { return weights.empty() ? 1 : weights[i]; }
  /// Adds row `i` of `from`.
  void add(const Records& from, int i);
  [[nodiscard]] Records first(int count) const;
  /// The rows in `wider` columns, with each of their own at its place and the others missing.
  [[nodiscard]] Records widened(int wider, const std::vector<int>& places) const;

  auto fields() { return std::tie(width, values, weights, labels, startLabels); }
};

/// Few enough rows that a block, and its responsibilities, stay in the first-level cache.
inline constexpr int blockRows = 64;

/// Neighbouring rows of a block, `first` to `last` − 1, that lack the same columns.
struct Gap {
  int first = 0;
  int last = 0;
  std::vector<int> columns;
};

/// Up to `blockRows` rows, stored by column so that each row takes one SIMD lane.
struct Block {
  int rows = 0;
  const double* cells = nullptr;
  /// Each is null if the data has none.
  const double* weights = nullptr;
  const int* labels = nullptr;
  const int* startLabels = nullptr;
  std::span<const Gap> gaps;
  /// The sum of the rows' weights.
  double weight = 0;

  /// Kernels work in strides of 16 rows, and give the rest no weight.
  [[nodiscard]] int paddedRows() const { return (rows + 15) / 16 * 16; }
  [[nodiscard]] const double* column(Index c) const { return cells + c * blockRows; }
  /// Adds row `r` to `records`.
  void copyRow(int r, Records& records) const;
};

/// Data held for passes: appended in slices, and read as blocks.
class Rows {
 public:
  /// Rows that lack the same cells share their conditional densities, so it pays to bring them together.
  enum class Order : bool { byPattern, asGiven };

  Rows() = default;
  explicit Rows(const Records& records, Order order = Order::byPattern) { append(records, order); }
  Rows(Rows&&) = default;
  Rows& operator=(Rows&&) = default;
  Rows(const Rows&) = delete;
  Rows& operator=(const Rows&) = delete;
  ~Rows() = default;

  /// Returns, for each stored row, its index in `records`; or nothing if the order is unchanged.
  std::vector<int> append(const Records& records, Order order = Order::byPattern);

  [[nodiscard]] int width() const { return width_; }
  [[nodiscard]] int size() const { return size_; }
  [[nodiscard]] const std::vector<Block>& blocks() const { return blocks_; }

  /// The cells of one column of a block, to be changed in place. Missing cells must stay missing.
  std::span<double> editColumn(std::size_t block, int column);
  /// Multiplies the weights that the rows arrived with.
  void scaleWeights(double factor);
  /// Gives a block's rows new weights, each drawn from the weight that the row arrived with.
  void reweigh(std::size_t block, const std::function<double(double)>& draw);

 private:
  /// One block's storage. Blocks are allocated singly, so growth never copies the data.
  struct Storage {
    std::vector<double> cells;
    std::vector<double> weights;
    std::vector<int> labels;
    std::vector<int> startLabels;
    std::vector<Gap> gaps;
    std::vector<double> drawnWeights;
  };

  void addBlock(const Records& records, int first, std::span<const int> order, bool incomplete);

  int width_ = 0;
  int size_ = 0;
  std::vector<Storage> storage_;
  std::vector<Block> blocks_;
};

}  // namespace mixwell
