#pragma once

#include <cstdint>

#include "models/state_space/model.hpp"
#include "numeric/random.hpp"

namespace mixwell {

/// Of each column: the scales from which starts and floors follow.
struct SeriesScales {
  Vector mean;
  Vector variance;
  /// The mean square of the change from one observed value to the next.
  Vector change;
  /// The share of the gaps between observed values that are an even number of rows.
  Vector evenGaps;

  static Task<SeriesScales> of(const Records& series);
  /// Scales from quantiles, which outliers do not inflate. No column may be constant.
  static Task<SeriesScales> robust(const Records& series);
};

/// A model as the caller knows it. What is empty follows from the data.
struct Blueprint {
  enum class Preset : std::uint8_t { level, trend, ar1, none };

  Preset preset = Preset::none;
  Matrix transition;
  Matrix observation;
  Matrix processCovariance;
  Matrix observationCovariance;
  Vector offset;
  Vector initialMean;
  Matrix initialCovariance;
  /// What is learnt. Its scales are left to `fitTo`.
  StateSpaceModel model;

  /// A state of its own for each of `width` columns; for a trend, the levels and then the slopes.
  static Blueprint of(Preset preset, int width);

  /// Fills in all that is empty.
  void fitTo(const SeriesScales& scales);
  [[nodiscard]] StateSpaceParameters parameters() const;
  /// For `ar1`: each column starts at the persistence that stands out most in it. A faint signal has
  /// several maxima, and the correlation of neighbours says little about which is the highest.
  [[nodiscard]] Task<StateSpaceParameters> scanned(const Records& series) const;
  /// For `ar1`: `fitted`, with a positive persistence in each column whose gaps are mostly even; or nothing,
  /// if they have one already. Across an even gap φ and −φ foretell the same, so the likelihood has twin
  /// maxima.
  [[nodiscard]] static std::optional<StateSpaceParameters> positiveTwin(StateSpaceParameters fitted,
                                                                        const SeriesScales& scales);
  /// Those parameters, with each variance that is learnt scaled at random.
  [[nodiscard]] StateSpaceParameters shaken(Seed seed) const;
};

}  // namespace mixwell
