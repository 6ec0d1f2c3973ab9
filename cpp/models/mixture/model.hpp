#pragma once

#include <optional>

#include "em/model.hpp"
#include "gaussian/estimate.hpp"
#include "models/mixture/settings.hpp"

namespace mixwell {

/// The Gaussian mixture, as the loop sees it. Its E-step is `expect`, in expect.hpp.
class MixtureModel {
 public:
  using Parameters = MixtureParameters;
  using Statistics = MixtureStatistics;

  /// `settings` must outlive the model.
  MixtureModel(const Settings& settings, const Candidate& candidate);

  /// The M-step. Without a floor, it throws when a component collapses.
  [[nodiscard]] Parameters estimate(const Statistics& statistics, const Parameters* previous) const;
  /// The closest parameters that have the model's structure and respect its floor.
  [[nodiscard]] Parameters conform(const Parameters& parameters) const;
  [[nodiscard]] std::string_view objectiveName() const { return prior_ ? "logPosterior" : "logLikelihood"; }

  Task<Parameters> maximize(const Statistics& statistics, const Parameters& parameters,
                            const Pass<MixtureModel>& pass) const;
  [[nodiscard]] double objective(const Statistics& statistics, const Parameters& parameters) const;
  [[nodiscard]] double expectedObjective(const Statistics& statistics, const Parameters& parameters) const;
  [[nodiscard]] std::optional<Parameters> escape(const Statistics& statistics,
                                                 const Parameters& parameters) const;

  /// Log weights, then each component's mean and covariance in the frame's units.
  [[nodiscard]] Vector flatten(const Parameters& parameters) const;
  [[nodiscard]] std::optional<Parameters> restore(const Vector& flat, const Parameters& nearby) const;
  [[nodiscard]] Vector gradient(const Statistics& statistics, const Parameters& parameters) const;

 private:
  /// The counts that decide the weights, the noise's last.
  [[nodiscard]] Vector weightCounts(const Statistics& statistics) const;
  /// Weights in proportion to `counts`, apart from the fixed ones.
  [[nodiscard]] Parameters withWeights(Vector counts, Gaussians gaussians, const Parameters* previous) const;
  /// Fits only the covariances that are not fixed.
  using Estimator = std::optional<Gaussians> (*)(Moments, const Constraints&, const Gaussians*);
  [[nodiscard]] std::optional<Gaussians> fitFree(Moments moments, const Parameters* previous,
                                                 Estimator estimator) const;
  [[nodiscard]] double logPrior(const Parameters& parameters) const;
  [[nodiscard]] Index flatSize() const;
  [[nodiscard]] int terms() const { return candidate_.k + (candidate_.noise ? 1 : 0); }

  const Settings& settings_;
  Candidate candidate_;
  Constraints constraints_;
  std::optional<GaussianPrior> prior_;
};

static_assert(Differentiable<MixtureModel> && Escapable<MixtureModel>);

}  // namespace mixwell
