#pragma once

#include "components/variant.hpp"

namespace mixwell {

/// Variational Bayes (Bishop 2006, section 10.2). The posterior of the weights is Dirichlet(α + n), and the
/// parameters hold its mean, which gives each n. So the M-step is that for the mode under a prior of α rows
/// each, and only the E-step and the objective differ.
class VariationalBayes final : public Variant {
 public:
  /// The components that it starts with, unless it is told.
  static constexpr int usualUpperBound = 10;

  /// If it `merges`, a run that has converged tries doing with a component fewer.
  VariationalBayes(double concentration, bool merges) : concentration_(concentration), merges_(merges) {}

  /// The E-step takes E[log w f(x)]. It differs from the value at the parameters by an offset that is the
  /// same for all rows, and far below 0 for a component that has few.
  void prepare(const ComponentModel& model, Parameters& parameters) const override;
  [[nodiscard]] double objective(const ComponentModel& model, const Statistics& statistics,
                                 const Parameters& parameters) const override {
    return model.objective(statistics, parameters) - divergenceFromPrior(model, parameters);
  }
  [[nodiscard]] double expectedObjective(const ComponentModel& model, const Statistics& statistics,
                                         const Parameters& parameters) const override {
    return model.expectedObjective(statistics, parameters) - divergenceFromPrior(model, parameters);
  }
  /// With many columns, two halves of a cluster each keep their rows, although one would have more evidence.
  [[nodiscard]] std::optional<Parameters> escape(const ComponentModel& model,
                                                 const Point<ComponentModel>& point) const override;

  [[nodiscard]] std::string_view objectiveName(const Parameters& /*parameters*/) const override {
    return "evidenceBound";
  }
  [[nodiscard]] bool replacesSearch() const override { return true; }
  [[nodiscard]] bool emptiesComponents() const override { return true; }

 private:
  /// n, for each component and then any noise.
  [[nodiscard]] Vector countsOf(const ComponentModel& model, const Parameters& parameters) const;
  /// KL(posterior ‖ prior), plus the model's log prior, which it replaces.
  [[nodiscard]] double divergenceFromPrior(const ComponentModel& model, const Parameters& parameters) const;

  double concentration_;
  bool merges_;
};

}  // namespace mixwell
