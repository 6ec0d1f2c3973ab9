#pragma once

#include <optional>

#include "families/gaussian/elliptical.hpp"
#include "families/low_rank/distributions.hpp"
#include "families/low_rank/prior.hpp"
#include "families/student/degrees.hpp"

namespace mixwell {

/// A form's code is the diagonal structure of Ψ, and its rank is the number of factors. So 'factor' is VVI
/// with factors, and 'ppca' is VII with factors. The comment over each group of members names its file.
class LowRankFactor final : public EllipticalFactor {
 public:
  /// The most factors that 'auto' tries.
  static constexpr int maxChosenRank = 20;

  // family.cpp
  LowRankFactor(const FactorRequest& request, bool student);
  [[nodiscard]] int checkStart(const Field& parameters) const override;
  void prepare(const Profile& profile, int soleCount) override;
  [[nodiscard]] bool allowsForOutliers() const override { return degrees_ || isFactorAnalysis_; }
  [[nodiscard]] SharedDistributions unpack(Archive& archive) const override {
    return LowRankDistributions::unpack(archive);
  }
  Task<SharedDistributions> startFrom(const Field& parameters, Form form,
                                      const Partitioner& partition) const override;
  void useConjugatePrior(const Field& options) override;

  // forms.cpp
  /// Those that the options ask for.
  static std::vector<Form> readForms(const FactorRequest& request);
  [[nodiscard]] std::string nameOf(Form form) const override;
  [[nodiscard]] int parameterCount(Form form, int k) const override;
  [[nodiscard]] int shapeParameterCount(Form form, int k) const override { return spreadCount(form, k) - k; }
  [[nodiscard]] double workPerRow(Form form) const override { return lowRankWork(width(), form.rank); }
  [[nodiscard]] bool supports(Form form, int k, int rows) const override;
  [[nodiscard]] int distanceFrom(Form form, bool tied) const override;
  [[nodiscard]] Form withCommonSpread(Form form) const override;
  [[nodiscard]] Form withOwnShapes(Form form) const override;

  // maximize.cpp
  [[nodiscard]] SharedDistributions estimate(const FactorStatistics& statistics, Form form,
                                             const Distributions* like) const override;
  [[nodiscard]] SharedDistributions maximize(const FactorStatistics& statistics,
                                             const Distributions& previous, Form form,
                                             const StepRules& rules) const override;
  [[nodiscard]] bool mayOvershoot() const override { return degrees_.has_value(); }
  [[nodiscard]] double logPrior(const Distributions& distributions) const override;

  // coordinates.cpp
  [[nodiscard]] Index flatSize(Form form, int k) const override;
  void flatten(const Distributions& distributions, Form form, double* flat) const override;
  [[nodiscard]] SharedDistributions restore(const double* flat, const Vector& weights,
                                            const Distributions& nearby, Form form) const override;
  void gradient(const FactorStatistics& statistics, const Distributions& distributions, Form form,
                double* flat) const override;

  // moves.cpp
  [[nodiscard]] SharedStatistics summarize(const Records& rows, const std::vector<int>& labels,
                                           int k) const override;
  [[nodiscard]] Matrix coordinates(const Records& rows, Metric metric) const override;
  [[nodiscard]] Matrix coordinatesWithin(const Records& rows,
                                         const FactorStatistics& statistics) const override;
  [[nodiscard]] SharedDistributions centredOn(const FactorStatistics& statistics,
                                              Metric metric) const override;
  [[nodiscard]] Vector logWidths(Metric metric) const override;
  [[nodiscard]] Matrix mergeCosts(const FactorStatistics& statistics) const override;
  [[nodiscard]] Vector heterogeneity(const FactorStatistics& statistics) const override;
  void separate(FactorStatistics& statistics, int a, int b, Cut cut, Random& random) const override;
  void poolSpreads(FactorStatistics& statistics, double share) const override;

  // health.cpp
  [[nodiscard]] std::vector<Health> diagnose(const FitView& fit) const override;
  [[nodiscard]] bool isOverfitted(const FitView& fit, bool strict) const override;
  void warnOfColumns(Value& warnings) const override;
  void warnOfComponents(const FitView& fit, Value& warnings) const override;
  void warnOfState(const Distributions& distributions, int j, Value& warnings) const override;

 private:
  [[nodiscard]] Vector meansIn(const Distributions& distributions, int column) const override;
  [[nodiscard]] double precisionOf(const Distributions& distributions, int j, int column) const override {
    return lowRankOf(distributions).components[j].precisions[column];
  }
  [[nodiscard]] double logDensityOf(const Distributions& distributions, int j,
                                    const Vector& row) const override {
    return lowRankOf(distributions).logDensity(j, row);
  }

  /// The parameters of k covariances.
  [[nodiscard]] int spreadCount(Form form, int k) const;
  /// The family's distributions with these components, and with the ν of `like` or of a start.
  [[nodiscard]] SharedDistributions distributionsOf(std::vector<LowRank> components,
                                                    const Distributions* like) const;
  /// The prior of each of k components, if there is one.
  [[nodiscard]] std::optional<LowRankPrior> priorFor(int k) const;
  /// The moments of the rows and of the prior, about any means that are held.
  [[nodiscard]] std::vector<LatentMoments> posteriorMoments(const FactorStatistics& statistics,
                                                            const Distributions* previous,
                                                            bool holdsMeans) const;
  /// The likeliest components with the form's rank. Given `previous`, they are never less likely than that.
  [[nodiscard]] std::vector<LowRank> fitComponents(std::vector<LatentMoments> moments,
                                                   const Distributions* previous, Form form) const;
  /// Makes components of drafts that have a mean, loadings, and uniquenesses that are yet to be given the
  /// form's structure and floor. What is fixed comes from `previous`. Nothing is returned if one is singular.
  [[nodiscard]] std::optional<std::vector<LowRank>> completed(std::vector<LowRank> drafts,
                                                              const Vector& counts,
                                                              const Distributions* previous, Form form,
                                                              bool climbs) const;
  /// Gives a draft that many factors, and keeps its variances.
  static void setRank(LowRank& draft, Form form);
  [[nodiscard]] LowRank metricOf(Metric metric) const;
  /// A component with the covariance of these moments, whatever the form.
  [[nodiscard]] LowRank roughComponent(const LatentMoments& moments, const Vector& mean) const;
  void warnOfFloor(const LowRank& component, std::string_view noun, int j, Value& warnings) const;

  /// Only for Student-t components.
  std::optional<DegreesRule> degrees_;
  /// One component with factors is plain factor analysis or PPCA, to which no noise is added unasked.
  bool isFactorAnalysis_ = false;
  /// For a table that is narrow enough to have its covariance measured.
  std::optional<LowRank> whitened_;
};

/// The most factors that `width` columns can identify: Ledermann's bound, or for 'ppca' one less than them.
int identifiableRank(Form form, int width);

}  // namespace mixwell
