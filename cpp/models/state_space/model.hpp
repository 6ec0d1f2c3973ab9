#pragma once

#include "em/model.hpp"
#include "models/state_space/kalman.hpp"

namespace mixwell {

/// The linear state-space model, as the loop sees it (Shumway and Stoffer 1982). Once the states are filled
/// in it is two regressions, which the M-step fits apart.
struct StateSpaceModel {
  using Parameters = StateSpaceParameters;
  using Statistics = StateSpaceStatistics;

  RegressionRules process;
  RegressionRules sensor;

  /// The E-step.
  static Task<Statistics> expect(const Parameters& parameters, const Records& series);

  Task<Parameters> maximize(const Statistics& statistics, Parameters parameters,
                            const Pass<StateSpaceModel>& pass) const;
  [[nodiscard]] static double objective(const Statistics& statistics, const Parameters& /*parameters*/) {
    return statistics.logLikelihood;
  }
  /// Without the term of the first state, which is not learnt.
  [[nodiscard]] static double expectedObjective(const Statistics& statistics, const Parameters& parameters);
  [[nodiscard]] static double conditioningError(const Statistics& statistics, const Parameters& parameters);

  [[nodiscard]] std::optional<Parameters> escape(const Statistics& statistics, Parameters parameters) const;

  [[nodiscard]] Vector flatten(const Parameters& parameters) const;
  [[nodiscard]] std::optional<Parameters> restore(const Vector& flat, Parameters nearby) const;
  [[nodiscard]] Vector gradient(const Statistics& statistics, const Parameters& parameters) const;
};

static_assert(Differentiable<StateSpaceModel> && Escapable<StateSpaceModel> &&
              IllConditioned<StateSpaceModel>);

}  // namespace mixwell
