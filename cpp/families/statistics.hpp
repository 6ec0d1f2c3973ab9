#pragma once

#include <memory>
#include <vector>

#include "numeric/archive.hpp"

namespace mixwell {

/// The sufficient statistics of k components of one family. They add over rows, so shards, merges and online
/// EM need know nothing else of them.
class FactorStatistics {
 public:
  virtual ~FactorStatistics() = default;

  /// For each component, the sum of the rows' responsibilities.
  [[nodiscard]] virtual const Vector& counts() const = 0;
  /// The listed components, in that order. One may be listed twice.
  [[nodiscard]] virtual std::shared_ptr<FactorStatistics> select(const std::vector<int>& which) const = 0;
  /// Adds component `from` of `other`, which is of the same family, to component `j`.
  virtual void add(int j, const FactorStatistics& other, int from) = 0;
  /// Multiplies the weights of component `j`'s rows.
  virtual void scale(int j, double factor) = 0;
  /// Draws each component towards the pooled statistics, as that many typical rows would, and leaves its
  /// count as it is. A start that is made from few rows is then neither singular nor on a boundary.
  virtual void shrink(const Vector& pseudoRows) = 0;
  virtual void archive(Archive& archive) = 0;

  [[nodiscard]] int count() const { return static_cast<int>(counts().size()); }
};

/// Statistics as a value. Copies share them until one is edited.
class SharedStatistics {
 public:
  SharedStatistics() = default;
  template <std::derived_from<FactorStatistics> Derived>
  SharedStatistics(std::shared_ptr<Derived> statistics) : statistics_(std::move(statistics)) {}

  explicit operator bool() const { return statistics_ != nullptr; }
  const FactorStatistics& operator*() const { return *statistics_; }
  const FactorStatistics* operator->() const { return statistics_.get(); }

  FactorStatistics& edit() {
    if (statistics_.use_count() > 1) statistics_ = statistics_->select(indicesBelow(statistics_->count()));
    return *statistics_;
  }

 private:
  std::shared_ptr<FactorStatistics> statistics_;
};

/// A family's own view of what the interfaces hand back to it.
template <class Derived, class Base>
decltype(auto) as(Base& base) {
  return static_cast<std::conditional_t<std::is_const_v<Base>, const Derived, Derived>&>(base);
}

}  // namespace mixwell
