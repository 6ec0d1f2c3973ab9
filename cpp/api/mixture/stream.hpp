#pragma once

#include <optional>

#include "api/mixture/fitting.hpp"
#include "models/mixture/online.hpp"
#include "numeric/reservoir.hpp"

namespace mixwell {

/// Fits a mixture to rows that it sees once. It is opened with `{ columns, options, observed }`, is sent
/// batches to `learn`, each with its `columns`, and then gives the model at `finish`.
///
/// The model is an ordinary fit to a sample of the whole stream, so the order of the rows cannot mislead it.
/// Online EM reads every row, and its finer estimate takes the fit's place if the sample bears it out.
class Streaming final : public Service {
 public:
  Streaming(const Field& input, Channel& channel);

  Task<Value> call(const std::string& command, Value& input) override;

 private:
  /// Takes on the columns of a batch that has more than those before it.
  void widen(const Field& columns);
  Task<> learn(Value& chunk);
  Task<> beginOnline();
  Task<> learnOnline(Records batch, const Value& chunk);
  Task<Value> finish();
  /// Puts the online estimate in the place of the sample's `fit`, if it is borne out.
  Task<bool> adoptOnline(const Fitting& fitting, Entry& fit);
  Task<std::unique_ptr<Fitting>> fittingOf(const Records& rows) const;
  /// In the original units.
  [[nodiscard]] Scores onlineScores() const;

  Channel& channel_;
  MixtureRequest request_;
  Value input_;
  Reservoir reservoir_;
  bool begun_ = false;
  /// From a fit to the first rows, for as long as it can go on.
  std::optional<OnlineFit> online_;
  /// The scale that `online_` works on, and what its rows add to the log-likelihood.
  std::vector<Transform> transforms_;
  double logJacobian_ = 0;
};

}  // namespace mixwell
