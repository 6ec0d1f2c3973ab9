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

Belief Belief::first(const StateSpaceParameters& parameters) {
  const int m = parameters.states();
  if (parameters.initialCovariance.size() > 0) return {parameters.initialMean, parameters.initialCovariance};
  return {parameters.initialMean, Matrix::Zero(m, m), {Matrix::Identity(m, m), m}};
}

void Track::record(int row, const Belief& belief) {
  beliefs.col(row) << belief.mean, belief.covariance.reshaped();
  if (belief.ignorance.rank == 0) return;
  ignorance.resize(row);
  ignorance.push_back(belief.ignorance);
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

}  // namespace mixwell
