#pragma once

#include <type_traits>
#include <vector>

#include "data/frame.hpp"
#include "data/rows.hpp"
#include "families/statistics.hpp"

namespace mixwell {

/// What a pass asks of a kernel.
struct KernelRules {
  /// If it is empty, the kernel chooses one near its components.
  Frame frame;
  /// Whether the statistics must say how the columns vary together.
  bool crossProducts = true;
  /// Components whose cross products a `Shortcut` will supply.
  std::vector<int> spared;

  auto fields() { return std::tie(frame, crossProducts, spared); }
};

/// A log density that stands for a density of 0, and from which others can still be subtracted.
template <class T>
inline constexpr double lowestLogDensity = std::is_same_v<T, float> ? -0x1p100 : -0x1p1000;

/// One family's part in one pass over the rows, in SIMD lanes of type T. It is called once for each block.
/// Both its arrays hold a run of `blockRows` values for each component.
template <class T>
class Kernel {
 public:
  virtual ~Kernel() = default;

  /// Writes log₂ of each component's weight times its density at each row's observed cells. The values are
  /// relative to `baseline` and `shifts`, which lets them stay small enough for 32 bits.
  virtual void evaluate(const Block& block, T* logDensities) = 0;
  /// Returns to a block for `accumulate` alone, and need not write its densities.
  virtual void revisit(const Block& block, T* scratch) { evaluate(block, scratch); }
  /// Adds the last block to the statistics. The rows' weights are multiplied into the responsibilities, which
  /// are 0 after the last row.
  virtual void accumulate(const Block& block, const T* responsibilities) = 0;
  /// Nothing is returned if the sums have overflowed in 32 bits.
  virtual SharedStatistics finish() = 0;

  /// What rounding the parameters to T has taken from the log-likelihood of rows with these counts.
  [[nodiscard]] virtual double bias(const Vector& /*counts*/) const { return 0; }
  /// Any error of 32 bits in the log-likelihood of that many rows, beyond that of adding them up.
  [[nodiscard]] virtual double rounding(double /*rows*/) const { return 0; }

  /// A natural logarithm to add to every value.
  double baseline = 0;
  /// One more for each row of the last block, or null.
  const double* shifts = nullptr;
};

/// Where a new kernel goes, in whichever precision is wanted. A virtual function cannot be a template.
class KernelSlot {
 public:
  KernelSlot(std::unique_ptr<Kernel<float>>& kernel) : single_(&kernel) {}
  KernelSlot(std::unique_ptr<Kernel<double>>& kernel) : double_(&kernel) {}

  template <template <class> class Derived, class... Arguments>
  void emplace(const Arguments&... arguments) const {
    if (single_ != nullptr) {
      *single_ = std::make_unique<Derived<float>>(arguments...);
    } else {
      *double_ = std::make_unique<Derived<double>>(arguments...);
    }
  }

 private:
  std::unique_ptr<Kernel<float>>* single_ = nullptr;
  std::unique_ptr<Kernel<double>>* double_ = nullptr;
};

}  // namespace mixwell
