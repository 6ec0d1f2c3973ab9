#include "models/state_space/kalman.hpp"
#include "numeric/error.hpp"

namespace mixwell {
namespace {

/// Below this share of the whole, the square of an unknown direction is rounding error.
constexpr double negligibleShare = 1e-18;

}  // namespace

double Ignorance::resolve(const double* loading, double* gain) {
  const Index m = directions.rows();
  const Matrix reading = Eigen::Map<const Matrix>(loading, 1, m);
  const Matrix along = product(reading, directions);
  const double variance = along.squaredNorm();
  if (!(variance > negligibleShare * reading.squaredNorm() * directions.squaredNorm())) return 0;
  const Matrix column = product(directions, along.transpose()) / variance;
  std::copy_n(column.data(), m, gain);
  directions -= product(column, along);
  --rank;
  return variance;
}

void Track::requireKnown() const {
  if (std::ssize(ignorance) < beliefs.cols()) return;
  fail("invalid-data",
       {"The series does not determine the state: it has too few values, or part of the state never "
        "reaches an observation. Use a longer series, or give `model.initialCovariance`."});
}

void Track::revealIgnorance() {
  for (Index t = 0; t < std::ssize(ignorance); ++t) {
    const Matrix& directions = ignorance[t].directions;
    const Index m = directions.rows();
    const Vector sizes = directions.rowwise().squaredNorm();
    for (Index i = 0; i < m; ++i) {
      if (sizes[i] > negligibleShare * sizes.sum()) beliefs(m + i * m + i, t) = infinity;
    }
  }
}

Task<Matrix> forecast(const StateSpaceParameters& parameters, const Track& track, int steps) {
  track.requireKnown();
  const Index m = parameters.states();
  const Index d = parameters.width();
  const auto apply = [](const Regression& regression, Matrix& mean, Matrix& covariance) {
    mean = product(regression.coefficients, mean);
    covariance = masked(congruence(covariance, regression.coefficients.transpose()) + regression.covariance(),
                        Vector::Ones(mean.size()));
  };
  const Index last = track.beliefs.cols() - 1;
  Matrix state = ConstSquare(&track.beliefs(0, last), m, 1);
  Matrix stateCovariance = ConstSquare(&track.beliefs(m, last), m, m);
  Matrix rows(d + d * d, steps);
  for (int t = 0; t < steps; ++t) {
    apply(parameters.process, state, stateCovariance);
    Matrix mean = state;
    Matrix covariance = stateCovariance;
    apply(parameters.sensor, mean, covariance);
    rows.col(t) << mean + parameters.offset, covariance.reshaped();
    co_await Checkpoint(5e3 + 4.0 * m * (m + d) * (m + d));
  }
  co_return rows;
}

}  // namespace mixwell
