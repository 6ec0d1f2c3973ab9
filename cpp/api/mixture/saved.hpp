#pragma once

#include <vector>

#include "api/chunks.hpp"
#include "models/mixture/queries.hpp"
#include "models/mixture/search/board.hpp"

// The saved form of a mixture, which is also the form in which results reach the caller. See docs/format.md.

namespace mixwell {

/// A density with its columns' names: all that a model's methods need.
struct NamedDensity : Density {
  Names columns;

  /// From a saved model, a snapshot or bare parameters.
  static NamedDensity read(const Field& model);
};

/// How a model came about. One that was not fitted has no rows, and so a log-likelihood of 0.
struct Provenance {
  Structure structure;
  Scores scores;
  std::vector<double> trace;
  int iterations = 0;
  StopReason stopReason = StopReason::unfinished;
  std::vector<Trial> trials;
  Value warnings = Value::list();
  Value options = Value::record();
};

/// Adds the weights, means, covariances and noise to a record.
void describeParameters(const MixtureParameters& parameters, Value& record);
/// Adds only the noise, and its box.
void describeNoise(const MixtureParameters& parameters, Value& record);
NoiseBox readBox(const Field& field, int width);

Value save(const NamedDensity& density, const Provenance& provenance);
/// A model that was not fitted.
Value save(const NamedDensity& density);

/// Gives a saved model the scores of other rows, to which its trace does not lead, and on which no candidate
/// was scored.
void rescore(Value& saved, const Scores& scores);

/// Checks every member of a saved model.
void checkSaved(const Field& saved);

}  // namespace mixwell
