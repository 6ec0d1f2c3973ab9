#pragma once

#include <algorithm>
#include <cmath>

#include "families/univariate/univariate.hpp"

namespace mixwell {

/// A double holds every count up to this exactly.
inline constexpr double maxCount = 1e15;

/// What the distributions of counts have in common. The second entry of t is the count.
class Counts : public Univariate {
 public:
  [[nodiscard]] Support support() const override { return {0, maxCount, true}; }
  /// The mean.
  [[nodiscard]] double guess(const Vector& mean) const override { return mean[1]; }

 protected:
  /// The counts that components with these means and variances are likely to draw. A longer table than the
  /// limit costs more than it saves, and part of one is worth having only where counts crowd near 0.
  [[nodiscard]] Span likelyCounts(const Vector& means, const Vector& variances) const {
    constexpr double maxSize = 2048;
    const Vector reach = 4 * variances.cwiseSqrt();
    const double first = std::max(0.0, std::floor((means - reach).minCoeff()));
    const double size = std::min(support().highest, std::floor((means + reach).maxCoeff() + 3)) + 1 - first;
    return {first, static_cast<int>(first == 0 || size <= maxSize ? std::min(size, maxSize) : 0)};
  }
  /// One number for each component.
  static Matrix readEach(const Field& list, double least, double most) {
    return list.vector(list.size(), least, most).transpose();
  }
};

}  // namespace mixwell
