#pragma once

#include "families/gaussian/moments.hpp"
#include "families/statistics.hpp"

namespace mixwell {

class GaussianStatistics : public FactorStatistics {
 public:
  explicit GaussianStatistics(Moments own) : moments(std::move(own)) {}

  [[nodiscard]] const Vector& counts() const override { return moments.counts; }
  [[nodiscard]] std::shared_ptr<FactorStatistics> select(const std::vector<int>& which) const override {
    return std::make_shared<GaussianStatistics>(moments.select(which));
  }
  void add(int j, const FactorStatistics& other, int from) override {
    moments.absorb(j, as<GaussianStatistics>(other).moments, from);
  }
  void scale(int j, double factor) override {
    moments.counts[j] *= factor;
    moments.scatters.col(j) *= factor;
  }
  /// Only the scatters are shrunk. An empty component is given a sliver of a row.
  void shrink(const Vector& pseudoRows) override {
    const Vector pooled = moments.pooledCovariance();
    for (int j = 0; j < moments.count(); ++j) {
      const double count = moments.counts[j];
      if (pseudoRows[j] == 0) continue;
      moments.counts[j] = std::max(count, 1e-3 * pseudoRows[j]);
      moments.scatters.col(j) =
          (moments.scatters.col(j) + pseudoRows[j] * pooled) * (moments.counts[j] / (count + pseudoRows[j]));
    }
  }
  void archive(Archive& archive) override { archive(moments); }

  Moments moments;
};

inline const Moments& momentsOf(const FactorStatistics& statistics) {
  return as<GaussianStatistics>(statistics).moments;
}
inline Moments& momentsOf(FactorStatistics& statistics) { return as<GaussianStatistics>(statistics).moments; }

}  // namespace mixwell
