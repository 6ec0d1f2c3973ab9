#pragma once

#include "components/variant.hpp"

// The variants of EM for a mixture. Each is a schedule that the loop is given.

namespace mixwell {

/// Classification EM (Celeux and Govaert 1992): each row belongs wholly to its likeliest component.
class HardEm final : public Variant {
 public:
  void prepare(const ComponentModel& /*model*/, Parameters& parameters) const override {
    parameters.mode.classify = true;
  }
  /// What is lost by giving each row to one component is the ambiguity.
  [[nodiscard]] double objective(const ComponentModel& model, const Statistics& statistics,
                                 const Parameters& parameters) const override {
    return model.objective(statistics, parameters) - statistics.ambiguity;
  }
  [[nodiscard]] std::string_view objectiveName(const Parameters& /*parameters*/) const override {
    return "classificationLogLikelihood";
  }
};

/// A variant whose steps come in a sequence, of which the parameters' mode says how many are left.
class SequencedVariant : public Variant {
 public:
  Task<Parameters> maximize(const ComponentModel& model, const Point<ComponentModel>& from,
                            const Pass<ComponentModel>& pass) const final;
  [[nodiscard]] bool isUnderway(const Parameters& parameters) const final {
    return parameters.mode.stepsLeft > 0;
  }
  [[nodiscard]] bool mayFall(const Parameters& parameters) const final {
    return parameters.mode.temperature > 1 || parameters.mode.batches > 1;
  }

 protected:
  /// The M-step, with the mode of the next pass.
  [[nodiscard]] virtual Parameters step(const ComponentModel& model, const Statistics& statistics,
                                        const Parameters& current) const = 0;
};

/// Multicycle ECM (Meng and Rubin 1993): the weights and locations given the spreads, and after another
/// E-step, the spreads given the locations.
class GeneralizedEm final : public SequencedVariant {
  [[nodiscard]] Parameters step(const ComponentModel& model, const Statistics& statistics,
                                const Parameters& current) const override;
};

/// Deterministic annealing (Ueda and Nakano 1998): the densities are flattened at first, and less at each
/// step.
class AnnealedEm final : public SequencedVariant {
 public:
  void begin(const ComponentModel& model, Parameters& start) const override;
  [[nodiscard]] std::string_view objectiveName(const Parameters& parameters) const override {
    return parameters.mode.temperature > 1 ? "temperedLogLikelihood" : "";
  }
  void describe(const Parameters& parameters, Value& snapshot) const override {
    snapshot.setNumber("temperature", parameters.mode.temperature);
  }
  [[nodiscard]] bool replacesSearch() const override { return true; }

 private:
  [[nodiscard]] Parameters step(const ComponentModel& model, const Statistics& statistics,
                                const Parameters& current) const override;
};

/// Online EM (Cappé and Moulines 2009) on mini-batches of the rows, and then plain EM.
class OnlineEm final : public SequencedVariant {
 public:
  /// The step size for a batch that follows `batchesSeen` others of its size.
  static double stepSize(double batchesSeen);

  void begin(const ComponentModel& model, Parameters& start) const override;
  [[nodiscard]] double passesFor(const ComponentModel& model, const Parameters& parameters,
                                 int steps) const override;
  [[nodiscard]] bool replacesSearch() const override { return true; }
  [[nodiscard]] bool needsGoodStart() const override { return true; }

 private:
  [[nodiscard]] Parameters step(const ComponentModel& model, const Statistics& statistics,
                                const Parameters& current) const override;
};

}  // namespace mixwell
