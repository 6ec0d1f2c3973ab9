#pragma once

#include "models/hmm/passes.hpp"
#include "models/mixture/model.hpp"

namespace mixwell {

/// The hidden Markov model, as the loop sees it (Baum and others 1970). Its E-step is `forwardBackward`.
/// All that concerns the Gaussians is left to the mixture.
class HmmModel {
 public:
  using Parameters = HmmParameters;
  using Statistics = HmmStatistics;

  /// `settings` must outlive the model. `allowed`, if given, is shaped like the chain, with 0 for a move that
  /// is never made.
  HmmModel(const Settings& settings, const Candidate& candidate, Matrix allowed = {});

  /// The E-step on those sequences, which must outlive it.
  [[nodiscard]] Pass<HmmModel> passOver(const Sequences& sequences) const;
  /// The M-step. Without a floor, it throws when a state collapses.
  [[nodiscard]] Parameters estimate(const Statistics& statistics, const Parameters* previous) const;
  /// The closest parameters that have the model's structure, floor and noise.
  [[nodiscard]] Parameters conform(const Parameters& given) const;
  [[nodiscard]] const Candidate& candidate() const { return candidate_; }
  [[nodiscard]] int parameterCount() const;

  Task<Parameters> maximize(const Statistics& statistics, const Parameters& parameters,
                            const Pass<HmmModel>& pass) const;
  [[nodiscard]] static double objective(const Statistics& statistics, const Parameters& /*parameters*/) {
    return statistics.logLikelihood;
  }
  [[nodiscard]] static double expectedObjective(const Statistics& statistics, const Parameters& parameters);
  [[nodiscard]] static double conditioningError(const Statistics& statistics, const Parameters& parameters) {
    return MixtureModel::conditioningError(statistics.emissions, parameters.emissions);
  }
  [[nodiscard]] std::optional<Parameters> escape(const Statistics& statistics,
                                                 const Parameters& parameters) const;
  [[nodiscard]] int flaws(const Statistics& statistics, const Parameters& parameters) const;

  /// The square roots of the chances, in which a maximum at 0 is like any other, and then the emissions.
  [[nodiscard]] Vector flatten(const Parameters& parameters) const;
  [[nodiscard]] std::optional<Parameters> restore(const Vector& flat, const Parameters& nearby) const;
  [[nodiscard]] Vector gradient(const Statistics& statistics, const Parameters& parameters) const;

 private:
  /// These Gaussians, with weights in proportion to the states' `counts`.
  [[nodiscard]] MixtureParameters occupied(const Vector& counts, Gaussians gaussians, double noise) const;
  /// Chances in proportion to each column of `moves`.
  [[nodiscard]] Matrix chainOf(const Matrix& moves) const;

  const Settings& settings_;
  Candidate candidate_;
  MixtureModel mixture_;
  Matrix allowed_;
};

static_assert(Differentiable<HmmModel> && Escapable<HmmModel> && IllConditioned<HmmModel>);

}  // namespace mixwell
