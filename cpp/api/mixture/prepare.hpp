#pragma once

#include "api/mixture/request.hpp"
#include "models/mixture/search/crew.hpp"

namespace mixwell {

/// What a request comes to, once the data is known.
struct Prepared {
  Plan plan;
  std::vector<Transform> transforms;
  /// Added to a log-likelihood of the transformed rows, it gives that of the original ones.
  double logJacobian = 0;
  /// The sum of the caller's weights, and how much of that a weight of 1 stands for in the rows as they are
  /// held.
  double rowCount = 0;
  double weightUnit = 1;
};

/// Surveys and transforms the crew's `rows` rows, and gives its store the settings and the sample for a
/// search.
Task<Prepared> prepare(const MixtureRequest& request, Crew& crew, double rows);

}  // namespace mixwell
