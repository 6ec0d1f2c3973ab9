#pragma once

#include <vector>

#include "components/model.hpp"

namespace mixwell {

/// A mixture's membership: each row's component is drawn afresh, with the components' weights.
class MixtureWeights : public Membership {
 public:
  /// The rows that a Dirichlet prior adds to each component, and to the noise.
  struct Prior {
    double componentRows = 0;
    double noiseRows = 0;
  };

  /// The `fixed` components keep their starting weights.
  MixtureWeights(std::vector<int> fixed, Prior prior) : fixed_(std::move(fixed)), prior_(prior) {}

  /// The `weights` and `noise` of k components, as the caller writes them. Weights that are left out are
  /// equal.
  static ComponentParameters read(const Field& parameters, int k);

  [[nodiscard]] int parameterCount(const Candidate& candidate) const override;
  [[nodiscard]] double workPerRow(int k) const override { return 30.0 * k; }
  [[nodiscard]] bool fixesAny() const override { return !fixed_.empty(); }

  Task<ComponentStatistics> expect(const ComponentParameters& parameters, const PassRules& rules,
                                   const Rows& rows) const override {
    return mixwell::expect(parameters, rules, rows);
  }
  [[nodiscard]] ComponentParameters estimate(const ComponentStatistics& statistics,
                                             const Candidate& candidate, const ComponentParameters* previous,
                                             double stepSize) const override;
  [[nodiscard]] double expectedLogProbability(const ComponentStatistics& statistics,
                                              const ComponentParameters& parameters) const override;
  [[nodiscard]] double logPrior(const ComponentParameters& parameters) const override;
  [[nodiscard]] std::optional<ComponentParameters> escape(
      const ComponentModel& model, const ComponentStatistics& statistics,
      const ComponentParameters& parameters) const override;

  /// The coordinates are the log weights, the noise's last.
  [[nodiscard]] Index flatSize(const Candidate& candidate) const override {
    return candidate.k + (candidate.noise ? 1 : 0);
  }
  void flatten(const ComponentParameters& parameters, double* flat) const override;
  [[nodiscard]] std::optional<ComponentParameters> restore(const double* flat,
                                                           const ComponentParameters& nearby) const override;
  void gradient(const ComponentStatistics& statistics, const ComponentParameters& parameters,
                double* flat) const override;

  [[nodiscard]] ComponentParameters startFrom(const Field& parameters,
                                              const Candidate& candidate) const override;

 private:
  /// The rows' counts and the prior's, the noise's last.
  [[nodiscard]] Vector posteriorCounts(const ComponentStatistics& statistics, bool noise) const;
  /// Weights in proportion to the `counts` of k components and any noise, apart from the fixed ones.
  [[nodiscard]] ComponentParameters inProportion(Vector counts, int k,
                                                 const ComponentParameters* previous) const;

  std::vector<int> fixed_;
  Prior prior_;
};

}  // namespace mixwell
