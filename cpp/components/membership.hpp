#pragma once

#include <optional>

#include "components/expect.hpp"
#include "em/model.hpp"

namespace mixwell {

class ComponentModel;

/// How rows come to belong to components: by weights in a mixture, and by a Markov chain in a hidden Markov
/// model. It owns the parameters `weights`, `noise` and `transitions`, and leaves the others empty in what it
/// returns.
class Membership {
 public:
  virtual ~Membership() = default;

  /// Whether a row's component depends on the row before, so that the rows must be kept in order.
  [[nodiscard]] virtual bool isSequential() const { return false; }
  /// What the model calls a component.
  [[nodiscard]] virtual std::string_view noun() const { return "component"; }
  [[nodiscard]] virtual int parameterCount(const Candidate& candidate) const = 0;
  /// About how many floating-point operations a pass spends on a row, beside those of the family.
  [[nodiscard]] virtual double workPerRow(int k) const = 0;
  /// Whether the caller has fixed any of its parameters.
  [[nodiscard]] virtual bool fixesAny() const { return false; }

  /// The E-step.
  virtual Task<ComponentStatistics> expect(const ComponentParameters& parameters, const PassRules& rules,
                                           const Rows& rows) const = 0;
  /// The M-step. Without `previous` it makes a start. `stepSize` is below 1 only in online EM.
  [[nodiscard]] virtual ComponentParameters estimate(const ComponentStatistics& statistics,
                                                     const Candidate& candidate,
                                                     const ComponentParameters* previous,
                                                     double stepSize) const = 0;
  /// Its part of Q: the expected log probability of the rows' components, and of their being noise or not.
  [[nodiscard]] virtual double expectedLogProbability(const ComponentStatistics& statistics,
                                                      const ComponentParameters& parameters) const = 0;
  /// Up to a constant.
  [[nodiscard]] virtual double logPrior(const ComponentParameters& /*parameters*/) const { return 0; }
  /// A way off a saddle or a plateau, if the fit is on one.
  [[nodiscard]] virtual std::optional<ComponentParameters> escape(
      const ComponentModel& model, const ComponentStatistics& statistics,
      const ComponentParameters& parameters) const = 0;

  /// Flat coordinates, as a factor has.
  [[nodiscard]] virtual Index flatSize(const Candidate& candidate) const = 0;
  virtual void flatten(const ComponentParameters& parameters, double* flat) const = 0;
  [[nodiscard]] virtual std::optional<ComponentParameters> restore(
      const double* flat, const ComponentParameters& nearby) const = 0;
  virtual void gradient(const ComponentStatistics& statistics, const ComponentParameters& parameters,
                        double* flat) const = 0;

  /// The caller's start, for that candidate.
  [[nodiscard]] virtual ComponentParameters startFrom(const Field& parameters,
                                                      const Candidate& candidate) const = 0;
  /// Completes the statistics of a partition of the rows, in another way for each `recipe`.
  virtual void completeStart(ComponentStatistics& /*statistics*/, int /*recipe*/) const {}
  /// The ways in which it is worth cutting a component, the most promising first.
  [[nodiscard]] virtual std::vector<Cut> cuts() const { return {Cut::longest}; }
  /// Adds what its own part of Q loses in each merge.
  virtual void addMergeCosts(const ComponentStatistics& /*statistics*/, Matrix& /*costs*/) const {}
  /// Makes two equal halves of a component differ.
  virtual void separate(ComponentStatistics& /*statistics*/, int /*a*/, int /*b*/, Cut /*cut*/) const {}
};

}  // namespace mixwell
