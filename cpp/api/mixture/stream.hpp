#pragma once

#include <optional>

#include "api/mixture/fitting.hpp"
#include "data/reservoir.hpp"
#include "models/mixture/online.hpp"

namespace mixwell {

/// Fits a mixture to rows that it sees once. It is opened with `{ columns, options, observed }`, is sent
/// batches to `learn`, each with its `columns` and `levels`, and then gives the model at `finish`.
///
/// The model is an ordinary fit to a sample of the whole stream, so the order of the rows cannot mislead it.
/// Online EM reads every row, and its finer estimate takes the fit's place if the sample bears it out.
class Streaming final : public Service {
 public:
  Streaming(const Field& input, Channel& channel);

  Task<Value> call(const std::string& command, Value& input) override;

 private:
  /// Takes on any columns and levels of a batch that those before it lacked.
  void widen(const Field& chunk);
  Task<> learn(Value& chunk);
  Task<> beginOnline();
  Task<> learnOnline(Records batch, const Value& chunk);
  Task<Value> finish();
  /// Puts the online estimate in the place of the sample's fit, if it is borne out. It must be of the same
  /// candidate, unless the sample's search was cut short.
  Task<bool> adoptOnline(const MixtureFitting& fitting, Outcome& outcome);
  /// In the original units.
  [[nodiscard]] Scores onlineScores() const;

  Channel& channel_;
  ComponentRequest request_;
  Value input_;
  Reservoir reservoir_;
  bool begun_ = false;
  /// From a fit to the first rows, for as long as it can go on.
  std::optional<OnlineFit> online_;
  /// What the transforms of `online_` add to the log-likelihood of its rows.
  double logJacobian_ = 0;
};

}  // namespace mixwell
