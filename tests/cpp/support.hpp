#pragma once

#include <gtest/gtest.h>

#include "api/mixture/fitting.hpp"
#include "families/gaussian/distributions.hpp"
#include "models/hmm/passes.hpp"
#include "models/mixture/queries.hpp"

namespace mixwell {

using Members = std::initializer_list<std::pair<std::string_view, Value>>;

inline Value recordOf(Members members) {
  Value record = Value::record();
  for (const auto& [name, member] : members) record.set(name, member);
  return record;
}

/// The record with further members.
inline Value with(Value record, Members members) {
  for (const auto& [name, member] : members) record.set(name, member);
  return record;
}

inline Value ask(Service& service, const std::string& command, Value input = Value::record()) {
  return complete(service.call(command, input));
}

/// What opens a fit of these rows on one worker. The columns are named by their indices.
inline Value fitInput(const Records& rows, const Value& options, bool stepped = false) {
  return recordOf({{"columns", Schema::numbered(rows.width).names()},
                   {"rows", rows.size()},
                   {"options", options},
                   {"stepped", stepped},
                   {"observed", true},
                   {"workers", 1},
                   {"workersGiven", true}});
}

inline Value chunkOf(const Records& rows) {
  return recordOf({{"first", 0}, {"shard", 0}, {"values", rows.values}});
}

inline Matrix randomCovariance(int d, Random& random) {
  const Matrix root = random.normals(static_cast<Index>(d) * d).reshaped(d, d);
  return (root * root.transpose() / d + 0.3 * Matrix::Identity(d, d)).selfadjointView<Eigen::Lower>();
}

inline ComponentParameters mixtureOf(const Vector& weights, Gaussians gaussians) {
  return {weights / weights.sum(), std::make_shared<GaussianDistributions>(std::move(gaussians))};
}

/// Gaussians whose means lie about `spread` apart, and a further `apart` along an axis each.
inline ComponentParameters randomMixture(int d, int k, double spread, Random& random, double apart = 0) {
  Matrix covariances(d * d, k);
  Vector weights(k);
  for (int j = 0; j < k; ++j) {
    square(covariances, j, d) = randomCovariance(d, random);
    weights[j] = 1 + random.uniform();
  }
  const Matrix means =
      spread * random.normals(static_cast<Index>(d) * k).reshaped(d, k) + apart * Matrix::Identity(d, k);
  return mixtureOf(weights, Gaussians::from(means, covariances).value());
}

/// Rows drawn from the mixture, with about that share of their cells missing.
inline Records drawRows(const ComponentParameters& parameters, int count, double missing, Random& random) {
  Records rows{.width = parameters.components->columns().width};
  sample({parameters, Schema::numbered(rows.width)}, count, random, rows);
  rows.labels.clear();
  for (double& cell : rows.values) cell = random.uniform() < missing ? missingCell : cell;
  return rows;
}

/// Wandering columns, with a tenth of the cells missing.
inline Records wanderingSeries(int rows, int width) {
  Random random(1);
  Records series{.width = width};
  Vector level = Vector::Zero(width);
  for (int t = 0; t < rows; ++t) {
    level = 0.8 * level + random.normals(width);
    for (const double cell : level)
      series.values.push_back(random.uniform() < 0.1 ? missingCell : cell + random.normal());
  }
  return series;
}

/// The rows as sequences of those lengths.
inline Rows inSequences(Records rows, std::vector<int> lengths) {
  Clock(std::move(lengths)).stamp(rows);
  return Rows(rows);
}

inline double largestDifference(const Matrix& a, const Matrix& b) { return (a - b).cwiseAbs().maxCoeff(); }

}  // namespace mixwell
