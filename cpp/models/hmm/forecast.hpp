#pragma once

#include "components/parameters.hpp"

namespace mixwell {

/// What a hidden Markov model expects of the rows that follow a series. Each matrix has a column for each
/// step ahead. Noise is left out, since its box says nothing about a cell.
struct Forecast {
  /// The states' probabilities.
  Matrix states;
  /// The best guess at each cell, and its standard deviation, which is NaN where the family gives none.
  Matrix cells;
  Matrix deviations;
};

/// `last` are the states' probabilities at the series' last row, and `blank` is a row with every cell
/// missing.
Task<Forecast> forecastFrom(Vector last, int steps, const ComponentParameters& parameters,
                            const Schema& schema, const Records& blank);

}  // namespace mixwell
