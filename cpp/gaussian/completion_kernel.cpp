#include <algorithm>

#include "gaussian/completion.hpp"

namespace mixwell {

void Completion::prepare(const Block& block) {
  if (conditionals_.size() < block.gaps.size()) conditionals_.resize(block.gaps.size());
  for (std::size_t g = 0; g < block.gaps.size(); ++g) {
    if (conditionals_[g].columns == block.gaps[g].columns) continue;
    conditionals_[g].columns = block.gaps[g].columns;
    condition(conditionals_[g]);
  }
}

void Completion::condition(Conditional& conditional) {
  const std::vector<int>& columns = conditional.columns;
  const Index m = std::ssize(columns);
  conditional.covariances.resize(m * m, gaussians_.count());
  conditional.logCorrections.resize(gaussians_.count());
  scratch_.resize(2 * m * m);
  pulls_.resize(std::max<std::size_t>(pulls_.size(), m * blockRows));
  expected_.resize(pulls_.size());
  for (int j = 0; j < gaussians_.count(); ++j) {
    for (Index a = 0; a < m; ++a) {
      for (Index b = 0; b < m; ++b) scratch_[a * m + b] = gaussians_.precision(j)(columns[b], columns[a]);
    }
    std::optional<double> logDeterminant;
    // A part of a precision matrix is positive definite, but rounding can hide that at the very limit.
    for (double ridge = 1e-14; ridge < 1; ridge *= 10) {
      logDeterminant =
          invertPositive(scratch_.data(), m, &scratch_[m * m], conditional.covariances.col(j).data());
      if (logDeterminant) break;
      for (Index a = 0; a < m; ++a) scratch_[a * m + a] *= 1 + ridge;
    }
    conditional.logCorrections[j] =
        0.5 * (static_cast<double>(m) * logTwoPi - logDeterminant.value_or(missingCell));
  }
}

const double* Completion::expectedCells(const Block& block, std::size_t g, int j) {
  const auto& [first, last, columns] = block.gaps[g];
  const Index m = std::ssize(columns);
  const double* mean = gaussians_.means.col(j).data();
  for (Index a = 0; a < m; ++a) {
    std::fill(expected_.data() + a * blockRows + first, expected_.data() + a * blockRows + last,
              mean[columns[a]]);
  }
  if (gaussians_.diagonal) return expected_.data();

  for (Index a = 0; a < m; ++a) {
    double* __restrict pull = &pulls_[a * blockRows];
    const double* precision = gaussians_.precision(j).col(columns[a]).data();
    std::fill(pull + first, pull + last, 0.0);
    for (Index c = 0, next = 0; c < gaussians_.width(); ++c) {
      if (next < m && columns[next] == c) {
        ++next;
        continue;
      }
      const double* cells = block.column(c);
      for (int r = first; r < last; ++r) pull[r] += precision[c] * (cells[r] - mean[c]);
    }
    for (Index b = 0; b < m; ++b) {
      double* __restrict expected = &expected_[b * blockRows];
      const double factor = covariance(g, j)(b, a);
      for (int r = first; r < last; ++r) expected[r] -= factor * pull[r];
    }
  }
  return expected_.data();
}

}  // namespace mixwell
