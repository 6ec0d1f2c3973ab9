#pragma once

#include <optional>

#include "em/model.hpp"
#include "gaussian/estimate.hpp"
#include "models/mixture/settings.hpp"
#include "models/mixture/variational.hpp"

namespace mixwell {

/// How much of an M-step is taken.
struct Reach {
  /// The new statistics' share, beside those that the previous parameters stand for.
  double share = 1;
  bool holdsMeans = false;
  /// Student-t components take no more than EM's own step, which cannot overshoot.
  bool cautious = false;
};

[[noreturn]] void failForCollapse(const char* where = "");

/// The mixture, as the loop sees it. Its E-step is `expect`, in expect.hpp.
class MixtureModel {
 public:
  using Parameters = MixtureParameters;
  using Statistics = MixtureStatistics;

  /// `settings` must outlive the model.
  MixtureModel(const Settings& settings, const Candidate& candidate);

  /// The M-step. Without a floor, it throws when a component collapses.
  [[nodiscard]] Parameters estimate(const Statistics& statistics, const Parameters* previous,
                                    Reach reach = {}) const;
  /// The closest parameters that have the model's structure and respect its floor.
  [[nodiscard]] Parameters conform(const Parameters& parameters) const;
  [[nodiscard]] std::string_view objectiveName(const Parameters& parameters) const;
  /// The parameters with all else that the variant's E-step needs, outside any schedule.
  [[nodiscard]] Parameters complete(Parameters parameters) const;
  /// The passes over the data that a run's `steps` come to, when a mini-batch is a fraction of one.
  [[nodiscard]] double passesMade(const Parameters& parameters, int steps) const;

  Task<Parameters> maximize(const Statistics& statistics, const Parameters& parameters,
                            const Pass<MixtureModel>& pass) const;
  [[nodiscard]] double objective(const Statistics& statistics, const Parameters& parameters) const;
  [[nodiscard]] double expectedObjective(const Statistics& statistics, const Parameters& parameters) const;
  [[nodiscard]] std::optional<Parameters> escape(const Statistics& statistics,
                                                 const Parameters& parameters) const;

  static void refine(Parameters& parameters) { parameters.stage.exact = true; }
  [[nodiscard]] static double conditioningError(const Statistics& statistics, const Parameters& parameters) {
    return statistics.rowCount() * parameters.gaussians.logDensityError();
  }

  [[nodiscard]] Parameters enter(Parameters start) const;
  [[nodiscard]] static bool isUnderway(const Parameters& parameters) {
    return parameters.stage.stepsLeft > 0;
  }
  [[nodiscard]] static bool mayFall(const Parameters& parameters) {
    return parameters.stage.temperature > 1 || parameters.stage.batches > 1;
  }
  [[nodiscard]] std::optional<Parameters> retreat(const Point<MixtureModel>& from) const;

  /// Log weights, then each component's mean and covariance in the frame's units, then any free log ν.
  [[nodiscard]] Vector flatten(const Parameters& parameters) const;
  [[nodiscard]] std::optional<Parameters> restore(const Vector& flat, const Parameters& nearby) const;
  [[nodiscard]] Vector gradient(const Statistics& statistics, const Parameters& parameters) const;

 private:
  /// The variant's M-step.
  [[nodiscard]] Parameters nextParameters(const Statistics& statistics, const Parameters& current) const;
  [[nodiscard]] Parameters conditionalStep(const Statistics& statistics, const Parameters& current) const;
  void schedule(Stage& stage, int stepsLeft) const;
  void blend(Moments& moments, Vector& counts, const Parameters& previous, double share) const;
  void discount(Moments& moments, const Statistics& statistics, const Parameters* previous,
                Reach reach) const;
  [[nodiscard]] Vector nextDegrees(const Statistics& statistics, const Parameters& previous,
                                   Reach reach) const;
  /// Two components that coincide are one, and leave a spare. It goes to cut that one in two along its
  /// length; or, if it may go `anywhere`, the widest, which is next to part as the temperature falls (Rose
  /// 1998).
  [[nodiscard]] std::optional<Statistics> part(const Statistics& statistics, const Parameters& parameters,
                                               bool anywhere) const;
  /// With many columns, two halves of a cluster each keep their rows, although one would have more evidence.
  [[nodiscard]] std::optional<Statistics> mergeNearest(const Statistics& statistics,
                                                       const Parameters& parameters) const;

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
  std::optional<Variational> variational_;
};

static_assert(Differentiable<MixtureModel> && Escapable<MixtureModel> && Staged<MixtureModel> &&
              Refinable<MixtureModel> && IllConditioned<MixtureModel>);

}  // namespace mixwell
