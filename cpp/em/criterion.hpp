#pragma once

#include <cmath>
#include <cstdint>
#include <tuple>

namespace mixwell {

enum class Criterion : std::uint8_t { bic, icl, aic };

/// What the criteria are made of. Lower is better for each.
struct Scores {
  double logLikelihood = 0;
  /// −Σ log r of each row's likeliest component.
  double ambiguity = 0;
  int parameterCount = 0;
  double rowCount = 0;

  [[nodiscard]] double penalty(Criterion criterion) const {
    if (rowCount == 0) return 0;
    return parameterCount * (criterion == Criterion::aic ? 2 : std::log(rowCount));
  }
  [[nodiscard]] double value(Criterion criterion) const {
    return -2 * logLikelihood + penalty(criterion) + (criterion == Criterion::icl ? 2 * ambiguity : 0);
  }

  /// The BIC with (n + 2) / 24 in place of n (Sclove 1987).
  [[nodiscard]] double sampleAdjustedBic() const {
    return -2 * logLikelihood + parameterCount * std::log((rowCount + 2) / 24);
  }

  /// The scores with `weight` counting as one row.
  [[nodiscard]] Scores per(double weight) const {
    return {logLikelihood / weight, ambiguity / weight, parameterCount, rowCount / weight};
  }

  auto fields() { return std::tie(logLikelihood, ambiguity, parameterCount, rowCount); }
};

}  // namespace mixwell
