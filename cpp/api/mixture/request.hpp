#pragma once

#include <optional>
#include <vector>

#include "api/chunks.hpp"
#include "api/runs.hpp"
#include "gaussian/transform.hpp"
#include "models/mixture/search/plan.hpp"

namespace mixwell {

/// Starting parameters. All but the means may be empty.
struct GivenStart {
  Vector weights;
  Matrix means;
  Matrix covariances;
  double noise = 0;
  Vector degreesOfFreedom;

  /// Of `count` components, or of as many as there are means.
  static GivenStart read(const Field& parameters, int width, int count = Field::anySize);
};

/// The prior's parameters. What is empty or 0 follows from the data.
struct GivenPrior {
  GaussianPrior components;
  double concentration = 0;
};

/// `k: 'auto'` first tries every count up to this.
inline constexpr int usualMostCount = 9;

/// The options of `fit` and `start`, checked as far as they can be without the data.
struct MixtureRequest {
  Names columns;
  RunRequest run;
  /// Ascending, and empty for 'auto'.
  std::vector<int> counts;
  /// Whether k may go past the counts that are tried first.
  bool openCount = false;
  std::vector<Structure> structures;
  Criterion criterion = Criterion::bic;
  NoiseUse noise = NoiseUse::automatic;
  std::vector<Transform> transforms;
  bool chooseTransforms = false;
  std::optional<GivenStart> start;
  bool startsFromLabels = false;
  /// Empty for 'auto'.
  std::optional<double> regularization;
  Precision precision = Precision::automatic;
  Fixed fixed;
  std::optional<GivenPrior> prior;
  Variant variant;
  /// The rows' weights are `sampleWeights`, whose scale means nothing.
  bool relativeWeights = false;
  /// The caller drives one run.
  bool stepped = false;

  static MixtureRequest read(const Field& options, Names columns, bool stepped);

  [[nodiscard]] int width() const { return static_cast<int>(columns.size()); }
  [[nodiscard]] bool hasStart() const { return start.has_value() || startsFromLabels; }
};

/// Refuses more components than the limit.
void checkCount(double count, const Field& place);
NoiseUse readNoise(const Field& noise, NoiseUse usual);
Structure readStructure(const Field& name, int width);
/// The least variance, or nothing for 'auto'.
std::optional<double> readRegularization(const Field& floor);
/// `{ column: 'log', … }`, as a transform for each column.
std::vector<Transform> readTransforms(const Field& transforms, const Names& columns);

}  // namespace mixwell
