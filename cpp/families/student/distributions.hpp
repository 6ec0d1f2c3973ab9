#pragma once

#include "families/gaussian/distributions.hpp"
#include "families/gaussian/statistics.hpp"
#include "families/student/radius.hpp"
#include "families/student/tails.hpp"

namespace mixwell {

class StudentStatistics final : public GaussianStatistics {
 public:
  StudentStatistics(Moments weighted, Tails own)
      : GaussianStatistics(std::move(weighted)), tails(std::move(own)) {}

  [[nodiscard]] const Vector& counts() const override { return tails.counts; }
  [[nodiscard]] std::shared_ptr<FactorStatistics> select(const std::vector<int>& which) const override {
    return std::make_shared<StudentStatistics>(moments.select(which),
                                               Tails{tails.counts(which), selectColumns(tails.sums, which)});
  }
  void add(int j, const FactorStatistics& other, int from) override {
    GaussianStatistics::add(j, other, from);
    tails.counts[j] += other.counts()[from];
    tails.sums.col(j) += as<StudentStatistics>(other).tails.sums.col(from);
  }
  void scale(int j, double factor) override {
    GaussianStatistics::scale(j, factor);
    tails.counts[j] *= factor;
    tails.sums.col(j) *= factor;
  }
  void archive(Archive& archive) override {
    archive(moments);
    archive(tails);
  }

  Tails tails;
};

/// Student-t components. `gaussians` holds their centres and scale matrices.
class StudentDistributions final : public GaussianDistributions {
 public:
  StudentDistributions(Gaussians scales, Vector nu)
      : GaussianDistributions(std::move(scales)), degrees(std::move(nu)) {}

  [[nodiscard]] SharedDistributions select(const std::vector<int>& which) const override;
  void pack(Archive& archive) const override;
  void describe(const Schema& schema, Value& record) const override;

  void makeKernel(const Vector& logWeights, const KernelRules& rules, KernelSlot slot) const override;
  [[nodiscard]] double roundingGrowth(const Frame& frame) const override;
  [[nodiscard]] double expectedLogDensity(const FactorStatistics& statistics) const override;

  [[nodiscard]] SharedDistributions conditional(const std::vector<int>& missing,
                                                const Records& row) const override;
  void writeVariances(Matrix& variances) const override;
  [[nodiscard]] int minStrata() const override { return StudentRadius::minShells; }

  [[nodiscard]] SharedDistributions with(Gaussians other) const override;
  [[nodiscard]] double falloff(int j, double distance) const override { return radius(j).falloff(distance); }

  /// ν, for each component.
  Vector degrees;

 private:
  [[nodiscard]] StudentRadius radius(int j) const { return {degrees[j], gaussians.width()}; }
  [[nodiscard]] double distanceAt(int j, double level) const override { return radius(j).distanceAt(level); }
  [[nodiscard]] double probabilityBeyond(int j, double distance) const override {
    return radius(j).probabilityBeyond(distance);
  }
  [[nodiscard]] std::vector<Shell> shells(int total) const override {
    return studentShells(degrees, gaussians.width(), total);
  }
  [[nodiscard]] double drawStretch(int j, Random& random) const override {
    return radius(j).drawStretch(random);
  }
  [[nodiscard]] bool hasExponentialMoments() const override { return false; }
};

}  // namespace mixwell
