#pragma once

#include "em/model.hpp"
#include "models/censored/passes.hpp"

namespace mixwell {

Regression lineOf(Matrix coefficients, double variance);

/// What the two regressions with limits have in common.
struct LimitedModel {
  using Parameters = Regression;

  RegressionRules rules;

  static RegressionRules rulesFor(const Observations& rows, double responseScale);
  /// Least squares, as if there were no limits.
  Task<Regression> start(const Observations& rows) const;
  [[nodiscard]] bool fitsExactly(const Regression& regression) const;

  [[nodiscard]] static double objective(const auto& statistics, const Regression& /*regression*/) {
    return statistics.logLikelihood;
  }
  [[nodiscard]] Vector flatten(const Regression& regression) const;
  [[nodiscard]] std::optional<Regression> restore(const Vector& flat, const Regression& nearby) const;
};

/// Tobin's (1958) model. The E-step fills in the censored responses, and the M-step is least squares.
struct CensoredModel : LimitedModel {
  using Statistics = CensoredStatistics;

  static constexpr auto expect = fillIn;
  Task<Regression> maximize(const Statistics& statistics, const Regression& regression,
                            const Pass<CensoredModel>& pass) const;
  [[nodiscard]] static double expectedObjective(const Statistics& statistics, const Regression& regression) {
    return statistics.residuals.expectedLogDensity(regression);
  }
  [[nodiscard]] Vector gradient(const Statistics& statistics, const Regression& regression) const;
};

/// Under truncation whole rows are missing, and far in a tail they outnumber the recorded ones by so much
/// that filling them in would hold the line still. But the likelihood is concave in natural parameters. So
/// the M-step climbs its quadratic expansion instead, and shortens the step until the likelihood has risen.
struct TruncatedModel : LimitedModel {
  using Statistics = Curvature;

  static constexpr auto expect = curvatureAt;
  Task<Regression> maximize(const Statistics& statistics, const Regression& regression,
                            const Pass<TruncatedModel>& pass) const;
  [[nodiscard]] static double expectedObjective(const Statistics& statistics, const Regression& regression);
};

static_assert(Differentiable<CensoredModel> && Model<TruncatedModel>);

/// Whether the peak of the quadratic expansion lies beyond every Gaussian, at a negative precision, or is
/// lost on the way there.
bool wantsInfiniteSigma(const Curvature& curvature);
/// Of the coefficients of the inputs as given, from the observed information; or none where that is singular.
Vector standardErrors(const Curvature& curvature, const Observations& rows);

}  // namespace mixwell
