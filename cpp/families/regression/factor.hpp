#pragma once

#include "families/linear/factor.hpp"
#include "families/regression/distributions.hpp"

namespace mixwell {

/// The regressions of one response. The comment over each group of members names its file.
class RegressionFactor final : public LinearFactor {
 public:
  // family.cpp
  explicit RegressionFactor(const FactorRequest& request);
  [[nodiscard]] int checkStart(const Field& parameters) const override;
  void prepare(const Profile& profile, int soleCount) override;
  [[nodiscard]] NoiseBox noiseBox() const override;
  [[nodiscard]] double possibleRows() const override {
    return response_.link == Response::Link::logit ? response_.trials + 1 : infinity;
  }
  [[nodiscard]] int parameterCount(Form form, int k) const override;
  [[nodiscard]] bool fixesAny() const override { return LinearFactor::fixesAny() || !fixedSigmas_.empty(); }
  Task<SharedDistributions> startFrom(const Field& parameters, Form form,
                                      const Partitioner& partition) const override;
  [[nodiscard]] SharedDistributions unpack(Archive& archive) const override;

  // maximize.cpp
  [[nodiscard]] SharedDistributions estimate(const FactorStatistics& statistics, Form form,
                                             const Distributions* like) const override;
  [[nodiscard]] SharedDistributions maximize(const FactorStatistics& statistics,
                                             const Distributions& previous, Form form,
                                             const StepRules& rules) const override;
  [[nodiscard]] bool mayOvershoot() const override { return !response_.isNumeric(); }
  [[nodiscard]] Index flatSize(Form /*form*/, int k) const override { return k * flatRows(); }
  void flatten(const Distributions& distributions, Form form, double* flat) const override;
  [[nodiscard]] SharedDistributions restore(const double* flat, const Vector& weights,
                                            const Distributions& nearby, Form form) const override;
  void gradient(const FactorStatistics& statistics, const Distributions& distributions, Form form,
                double* flat) const override;

  // moves.cpp
  [[nodiscard]] SharedStatistics summarize(const Records& rows, const std::vector<int>& labels,
                                           int k) const override;
  [[nodiscard]] Matrix coordinates(const Records& rows, Metric metric) const override;
  [[nodiscard]] SharedDistributions centredOn(const FactorStatistics& statistics,
                                              Metric metric) const override;
  [[nodiscard]] Vector logWidths(Metric metric) const override;
  [[nodiscard]] Matrix mergeCosts(const FactorStatistics& statistics) const override;
  [[nodiscard]] Vector heterogeneity(const FactorStatistics& statistics) const override;
  void separate(FactorStatistics& statistics, int a, int b, Cut cut, Random& random) const override;
  [[nodiscard]] std::vector<Health> diagnose(const FitView& fit) const override;
  void warnOfComponents(const FitView& fit, Value& warnings) const override;

 private:
  [[nodiscard]] std::shared_ptr<Regressions> regressionsWith(Matrix coefficients, const Vector& sigmas) const;
  /// A component has its coefficients, any log σ, and any log ν that is free.
  [[nodiscard]] Index flatRows() const {
    return design_.size() + (response_.isNumeric() ? 1 : 0) + (estimatesDegrees_ ? 1 : 0);
  }
  [[nodiscard]] bool hasFixedSigma(int j) const { return std::ranges::count(fixedSigmas_, j) > 0; }
  /// The coefficients that are best for these sums, and a numeric response's σ at any.
  [[nodiscard]] Vector solve(const Quadratic& sums) const { return pooled_ + sums.stepFrom(pooled_); }
  [[nodiscard]] double sigmaAt(const Quadratic& sums, const Vector& beta) const;
  [[nodiscard]] double greatestQ(const Quadratic& sums) const;
  /// A row's weight and working response in a model that fits it all but exactly.
  [[nodiscard]] std::pair<double, double> saturated(const double* row) const;
  [[nodiscard]] Quadratic ownSums(const FactorStatistics& statistics, int j) const {
    return {sumsOf(statistics)[0].col(j), design_.size()};
  }

  Response response_;
  bool heavyTails_ = false;
  bool estimatesDegrees_ = false;
  /// Those of a start, unless they are given.
  double degrees_ = 8;
  std::vector<int> fixedSigmas_;
  /// One regression of all the rows.
  Vector pooled_;
  double pooledSigma_ = 1;
  /// The least variance in the response's own unit, if the caller has given one, and then the least σ.
  std::optional<double> regularization_;
  double minSigma_ = 0;
};

inline const Regressions& regressionsOf(const Distributions& distributions) {
  return as<Regressions>(distributions);
}

}  // namespace mixwell
