#include "models/hmm/forecast.hpp"

#include <cmath>

namespace mixwell {
namespace {

/// The best guess at a whole row, for each column of the states' `probabilities`.
Task<Matrix> guessRows(const Matrix& probabilities, const Distributions& emissions, const Schema& schema,
                       const Records& blank) {
  constexpr Index stretch = 16 * blockRows;
  Matrix guesses(blank.width, probabilities.cols());
  for (Index first = 0; first < guesses.cols(); first += stretch) {
    const Index count = std::min(stretch, guesses.cols() - first);
    Records blanks;
    for (Index i = 0; i < count; ++i) blanks.add(blank, 0);
    const Rows rows(blanks, Rows::Order::asGiven);
    const Matrix own = probabilities.middleCols(first, count);
    Matrix cells = Matrix::Constant(blank.width, count, missingCell);
    co_await emissions.impute(rows, own, schema, cells);
    guesses.middleCols(first, count) = cells;
  }
  co_return guesses;
}

}  // namespace

Task<Forecast> forecastFrom(Vector last, int steps, const ComponentParameters& parameters,
                            const Schema& schema, const Records& blank) {
  const int k = parameters.count();
  const Distributions& emissions = *parameters.components;
  const Matrix following = parameters.transitions.leftCols(k);
  Forecast ahead{.states = Matrix(k, steps), .deviations = Matrix::Zero(blank.width, steps)};
  for (int step = 0; step < steps; ++step) {
    last = product(following, last);
    ahead.states.col(step) = last /= last.sum();
    co_await Checkpoint(200.0 + 2 * k * k);
  }
  ahead.cells = co_await guessRows(ahead.states, emissions, schema, blank);

  // A cell's variance is the mean of the states' variances, plus the variance of their means.
  const Matrix certain = Matrix::Identity(k, k);
  const Matrix means = co_await guessRows(certain, emissions, schema, blank);
  Matrix variances = Matrix::Constant(blank.width, k, missingCell);
  emissions.writeVariances(variances);
  for (int step = 0; step < steps; ++step) {
    for (int j = 0; j < k; ++j) {
      // A state that cannot be reached may have an infinite variance.
      if (ahead.states(j, step) == 0) continue;
      ahead.deviations.col(step) +=
          ahead.states(j, step) * (variances.col(j) + (means.col(j) - ahead.cells.col(step)).cwiseAbs2());
    }
    co_await Checkpoint(5.0 * k * blank.width);
  }
  ahead.deviations = ahead.deviations.cwiseSqrt();
  co_return ahead;
}

}  // namespace mixwell
