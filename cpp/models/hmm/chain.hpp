#pragma once

#include "components/model.hpp"

namespace mixwell {

/// A chain that stays put with the probability `persistence`, and otherwise goes to any state alike.
Matrix evenChain(int k, double persistence);

/// A hidden Markov model's membership (Baum and others 1970). The weights are the states' shares of the rows,
/// and play no part in the likelihood. The noise is every state's probability of emitting an outlier.
class MarkovChain final : public Membership {
 public:
  /// `allowed`, if given, is shaped like the transitions, with 0 for a move that is never made.
  explicit MarkovChain(Matrix allowed = {}) : allowed_(std::move(allowed)) {}

  /// The `transition` and `initial` of k states, as the caller writes them. Unless they must be `whole`, what
  /// is left out is even. A probability of 0 forbids its move.
  static Matrix readTransitions(const Field& parameters, int k, bool whole);
  static Vector readProbabilities(const Field& field, int k);
  /// The same with `noise`, and equal weights.
  static ComponentParameters read(const Field& parameters, int k, bool whole);

  [[nodiscard]] bool isSequential() const override { return true; }
  [[nodiscard]] std::string_view noun() const override { return "state"; }
  [[nodiscard]] int parameterCount(const Candidate& candidate) const override;
  [[nodiscard]] double workPerRow(int k) const override { return k * (150 + 12.0 * k); }

  Task<ComponentStatistics> expect(const ComponentParameters& parameters, const PassRules& rules,
                                   const Rows& rows) const override;
  [[nodiscard]] ComponentParameters estimate(const ComponentStatistics& statistics,
                                             const Candidate& candidate, const ComponentParameters* previous,
                                             double stepSize) const override;
  [[nodiscard]] double expectedLogProbability(const ComponentStatistics& statistics,
                                              const ComponentParameters& parameters) const override;
  [[nodiscard]] std::optional<ComponentParameters> escape(
      const ComponentModel& model, const ComponentStatistics& statistics,
      const ComponentParameters& parameters) const override;

  /// The coordinates are the square roots of the probabilities, in which a maximum at 0 is like any other,
  /// and then the log odds of any noise.
  [[nodiscard]] Index flatSize(const Candidate& candidate) const override {
    return candidate.k * (candidate.k + 1) + (candidate.noise ? 1 : 0);
  }
  void flatten(const ComponentParameters& parameters, double* flat) const override;
  [[nodiscard]] std::optional<ComponentParameters> restore(const double* flat,
                                                           const ComponentParameters& nearby) const override;
  void gradient(const ComponentStatistics& statistics, const ComponentParameters& parameters,
                double* flat) const override;

  [[nodiscard]] ComponentParameters startFrom(const Field& parameters,
                                              const Candidate& candidate) const override;
  void completeStart(ComponentStatistics& statistics, int recipe) const override;
  /// States that last can be told apart by a slight difference, and a bolder cut would only be drawn to the
  /// shape of the rows' histogram.
  [[nodiscard]] std::vector<Cut> cuts() const override { return {Cut::slight, Cut::core, Cut::longest}; }
  void addMergeCosts(const ComponentStatistics& statistics, Matrix& costs) const override;
  void separate(ComponentStatistics& statistics, int a, int b, Cut cut) const override;

 private:
  /// With 0 for each move that is not allowed.
  [[nodiscard]] Matrix masked(Matrix moves) const;
  /// Probabilities in proportion to each column of `moves`.
  [[nodiscard]] Matrix normalized(const Matrix& moves) const;

  Matrix allowed_;
};

}  // namespace mixwell
