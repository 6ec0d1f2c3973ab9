#pragma once

#include <functional>
#include <vector>

#include "data/rows.hpp"
#include "models/regression/regression.hpp"
#include "numeric/task.hpp"

namespace mixwell {

/// Two regressions on a hidden state x:
///
///     xₜ₊₁ = A xₜ + N(0, Q)        yₜ − offset = C xₜ + N(0, R)
struct StateSpaceParameters {
  Regression process;
  Regression sensor;
  Vector offset;
  /// Of the first row's state. Without a covariance the start is diffuse: every state is as likely as any
  /// other.
  Vector initialMean;
  Matrix initialCovariance;

  [[nodiscard]] int states() const { return static_cast<int>(process.coefficients.rows()); }
  [[nodiscard]] int width() const { return static_cast<int>(offset.size()); }
};

struct StateSpaceStatistics {
  Residuals process;
  Residuals sensor;
  double logLikelihood = 0;
  double rounding = 0;
  /// As in a `Track`.
  double cancellation = 0;
};

/// The directions in which nothing is yet known of a state: its covariance has the further term ∞ × B Bᵀ.
struct Ignorance {
  Matrix directions;
  int rank = 0;

  void advance(const Matrix& transition) { directions = product(transition, directions); }
  /// If a reading with this `loading` bears on an unknown direction, makes that known, writes the reading's
  /// `gain`, and returns its variance as a factor of ∞. Otherwise returns 0.
  double resolve(const double* loading, double* gain);
};

/// What is believed of the state at one row.
struct Belief {
  Vector mean;
  Matrix covariance;
  Ignorance ignorance;

  /// Before the first row is read.
  static Belief first(const StateSpaceParameters& parameters);
};

/// What is believed of the state at each row.
struct Track {
  /// A column for each row: the mean, and then the covariance.
  Matrix beliefs;
  /// For the first rows after a diffuse start.
  std::vector<Ignorance> ignorance;
  /// After a diffuse start, the rows that it takes to find the state only anchor the others.
  double logLikelihood = 0;
  /// Each surprise is a difference of terms that may be far larger than it. A relative error in those terms
  /// moves the log-likelihood by up to this many times as much.
  double cancellation = 0;
  /// The most by which a row's distance from its forecast, in standard deviations, exceeds the square root of
  /// its number of cells.
  double greatestExcess = 0;

  /// Rows are recorded in order.
  void record(int row, const Belief& belief);
  /// Throws unless the series has fixed every direction by its last row.
  void requireKnown() const;
  /// Writes the infinite variances into `beliefs`.
  void revealIgnorance();
};

/// Kalman's filter: each state, given the rows up to it.
Task<Track> filter(const StateSpaceParameters& parameters, const Records& series);

/// One step of that filter. It moves a belief on to `row`, and reads that row if it is to be `taken`. It
/// returns the squared Mahalanobis distance of what it read from its forecast.
using FilterStep = std::function<double(Belief& belief, int row, bool taken)>;
/// Both arguments must outlive the result.
FilterStep filterStep(const StateSpaceParameters& parameters, const Records& series);

double workPerStep(const StateSpaceParameters& parameters);

/// The smoother of Rauch, Tung and Striebel (1965). It turns a filtered track into each state given all the
/// rows, and finds the E-step's statistics on the way.
Task<StateSpaceStatistics> smooth(const StateSpaceParameters& parameters, const Records& series,
                                  Track& track);

/// The mean and covariance of each of the `steps` rows that would follow the track, laid out like beliefs.
Task<Matrix> forecast(const StateSpaceParameters& parameters, Track& track, int steps);

}  // namespace mixwell
