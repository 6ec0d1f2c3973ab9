#pragma once

#include <optional>

#include "components/settings.hpp"
#include "em/model.hpp"

namespace mixwell {

/// A model with components, as the loop sees it: a membership, a factor and perhaps noise.
class ComponentModel {
 public:
  using Parameters = ComponentParameters;
  using Statistics = ComponentStatistics;

  /// `settings` must outlive the model.
  ComponentModel(const Settings& settings, const Candidate& candidate)
      : settings_(settings), candidate_(candidate) {}

  [[nodiscard]] const Settings& settings() const { return settings_; }
  [[nodiscard]] const Candidate& candidate() const { return candidate_; }

  /// Parameters from statistics that no pass has given, such as those of a split. What they do not determine
  /// comes from `like`, if that is given.
  [[nodiscard]] Parameters estimate(const Statistics& statistics, const Parameters* like = nullptr) const;
  /// The M-step, or as much of it as the rules say.
  [[nodiscard]] Parameters step(const Statistics& statistics, const Parameters& previous,
                                StepRules rules = {}) const;
  /// The membership's parameters, with these components and the candidate's box.
  [[nodiscard]] Parameters assemble(Parameters membership, SharedDistributions components) const;

  Task<Parameters> maximize(const Statistics& statistics, const Parameters& parameters,
                            const Pass<ComponentModel>& pass) const;
  /// Ends the turn if the M-step to come would overrun it.
  [[nodiscard]] Checkpoint checkpoint() const {
    return Checkpoint(candidate_.k *
                      (2e4 + 2 * settings_.schema.width() * settings_.factor->workPerRow(candidate_.form)));
  }
  [[nodiscard]] double objective(const Statistics& statistics, const Parameters& parameters) const;
  [[nodiscard]] double expectedObjective(const Statistics& statistics, const Parameters& parameters) const;
  [[nodiscard]] std::optional<Parameters> escape(const Statistics& statistics,
                                                 const Parameters& parameters) const {
    return settings_.membership->escape(*this, statistics, parameters);
  }
  [[nodiscard]] std::optional<Parameters> retreat(const Point<ComponentModel>& from) const;

  static void refine(Parameters& parameters) { parameters.mode.exact = true; }
  [[nodiscard]] static double conditioningError(const Statistics& statistics, const Parameters& parameters) {
    return statistics.rowCount() * parameters.components->logDensityError();
  }

  /// The membership's coordinates, and then the factor's.
  [[nodiscard]] Vector flatten(const Parameters& parameters) const;
  [[nodiscard]] std::optional<Parameters> restore(const Vector& flat, const Parameters& nearby) const;
  [[nodiscard]] Vector gradient(const Statistics& statistics, const Parameters& parameters) const;

 private:
  [[nodiscard]] double logPrior(const Parameters& parameters) const;
  [[nodiscard]] Index factorOffset() const { return settings_.membership->flatSize(candidate_); }
  [[nodiscard]] Index flatSize() const {
    return factorOffset() + settings_.factor->flatSize(candidate_.form, candidate_.k);
  }

  const Settings& settings_;
  Candidate candidate_;
};

static_assert(Differentiable<ComponentModel> && Escapable<ComponentModel> && Overshooting<ComponentModel> &&
              Refinable<ComponentModel> && IllConditioned<ComponentModel>);

}  // namespace mixwell
