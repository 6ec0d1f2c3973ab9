#include "models/mixture/variational.hpp"

#include <algorithm>
#include <cmath>

#include "components/edits.hpp"
#include "numeric/special.hpp"

namespace mixwell {

Vector VariationalBayes::countsOf(const ComponentModel& model, const Parameters& parameters) const {
  const int k = parameters.count();
  Vector counts(k + (parameters.box.exists() ? 1 : 0));
  const double total =
      model.settings().profile.survey.rowCount + concentration_ * static_cast<double>(counts.size());
  for (int j = 0; j < counts.size(); ++j)
    counts[j] = std::max(0.0, total * (j < k ? parameters.weights[j] : parameters.noise) - concentration_);
  return counts;
}

void VariationalBayes::prepare(const ComponentModel& model, Parameters& parameters) const {
  const int k = parameters.count();
  const Vector counts = countsOf(model, parameters);
  const double whole = digamma(counts.sum() + concentration_ * static_cast<double>(counts.size()));
  Vector& offsets = parameters.mode.logWeightOffsets;
  offsets.resize(counts.size());
  for (int j = 0; j < counts.size(); ++j) {
    offsets[j] = digamma(concentration_ + counts[j]) - whole -
                 std::log(j < k ? parameters.weights[j] : parameters.noise);
  }
  offsets.head(k) += model.settings().factor->logDensityOffsets(counts.head(k), model.candidate().form);
}

double VariationalBayes::divergenceFromPrior(const ComponentModel& model,
                                             const Parameters& parameters) const {
  const Vector counts = countsOf(model, parameters);
  const double rows = counts.sum();
  const double priorRows = concentration_ * static_cast<double>(counts.size());
  double total = logGamma(priorRows + rows) - logGamma(priorRows) - rows * digamma(priorRows + rows);
  for (const double count : counts)
    total +=
        logGamma(concentration_) - logGamma(concentration_ + count) + count * digamma(concentration_ + count);
  return total + model.settings().membership->logPrior(parameters) +
         model.settings().factor->divergenceFromPrior(counts.head(parameters.count()),
                                                      model.candidate().form);
}

std::optional<ComponentParameters> VariationalBayes::escape(const ComponentModel& model,
                                                            const Point<ComponentModel>& point) const {
  const Survey& survey = model.settings().profile.survey;
  if (!merges_ || survey.labelCount > 0) return std::nullopt;
  const Vector& counts = point.statistics.counts();
  const Matrix costs = model.settings().factor->mergeCosts(*point.statistics.components);
  double least = infinity;
  std::pair<int, int> cheapest;
  for (int b = 0; b < counts.size(); ++b) {
    for (int a = 0; a < b; ++a) {
      if (survey.isNoRow(std::min(counts[a], counts[b])) || costs(a, b) >= least) continue;
      least = costs(a, b);
      cheapest = counts[a] >= counts[b] ? std::pair(a, b) : std::pair(b, a);
    }
  }
  if (std::isinf(least)) return std::nullopt;
  Statistics merged = point.statistics;
  merge(merged, cheapest.first, cheapest.second);
  return model.estimate(merged, &point.parameters);
}

}  // namespace mixwell
