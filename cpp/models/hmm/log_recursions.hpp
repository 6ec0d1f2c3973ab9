#pragma once

#include <cmath>
#include <numbers>

#include "models/hmm/emissions.hpp"

namespace mixwell {

/// The two recursions over one block, in logarithms to base 2. Where moves are forbidden, the only state that
/// can lead on may be 10⁵⁰⁰ times less likely than another, and so would be lost from a scaled vector.
///
///     forward    log pₜ(j) = log Σᵢ αₜ₋₁(i) Aᵢⱼ,  log αₜ = log pₜ + log eₜ
///     backward   γₜ(i) = Σⱼ γₜ₊₁(j) αₜ(i) Aᵢⱼ / pₜ₊₁(j)
class LogRecursions {
 public:
  using Column = Vector;
  static constexpr Emissions::Scale scale = Emissions::Scale::bits;

  /// It has room for the way forward through that many `blocks`.
  LogRecursions(const ComponentParameters& parameters, Index blocks)
      : k_(parameters.count()),
        into_(parameters.transitions.transpose().unaryExpr([](double p) { return std::log2(p); })),
        filtered_(k_, blocks * blockRows),
        posteriors_(blockRows, k_),
        terms_(k_),
        later_(k_),
        moves_(Matrix::Zero(k_, k_ + 1)) {}

  [[nodiscard]] Column initial() const { return into_.row(k_); }
  [[nodiscard]] static double logTotal(Column carried) { return std::numbers::ln2 * normalize(carried); }

  /// Moves `carried`, which is log p, from the block's first row to the next block's. Returns the natural log
  /// of what rescaling took from it.
  [[gnu::noinline]] double forward(const Emissions& emissions, Index index, const Block& block,
                                   Column& carried) {
    const Index first = index * blockRows % filtered_.cols();
    const int rows = block.rows;
    double logScale = 0;
    for (int r = 0; r < rows; ++r) {
      if (block.begins(r)) logScale += logTotal(std::exchange(carried, initial()));
      auto filtered = filtered_.col(first + r);
      for (int j = 0; j < k_; ++j) filtered[j] = carried[j] + emissions(r, j);
      const double greatest = filtered.maxCoeff();
      filtered.array() -= greatest;
      logScale += std::numbers::ln2 * greatest;
      for (int j = 0; j < k_; ++j) carried[j] = normalize(terms_ = filtered + into_.col(j).head(k_));
    }
    return logScale;
  }

  /// The states' probabilities at a row of the first block that is held, given no later row.
  [[nodiscard]] Vector filteredAt(int row) const {
    Vector shares = filtered_.col(row);
    normalize(shares);
    return shares;
  }

  /// Takes a block whose way forward is still held. Blocks come last to first.
  [[gnu::noinline]] void backward(Index index, const Block& block) {
    const Index first = index * blockRows % filtered_.cols();
    const int rows = block.rows;
    posteriors_.setZero();
    for (int r = rows; r-- > 0;) {
      const auto filtered = filtered_.col(first + r);
      if (atEnd_) {
        normalize(terms_ = filtered);
        posteriors_.row(r) = terms_;
      }
      for (int j = 0; !atEnd_ && j < k_; ++j) {
        if (later_[j] == 0) continue;
        normalize(terms_ = filtered + into_.col(j).head(k_));
        posteriors_.row(r) += later_[j] * terms_;
        moves_.row(j).head(k_) += later_[j] * terms_;
      }
      later_ = posteriors_.row(r);
      atEnd_ = block.begins(r);
      if (atEnd_) moves_.col(k_) += later_;
    }
  }

  [[nodiscard]] Emissions::Columns& posteriors() { return posteriors_; }
  [[nodiscard]] Matrix moves() const { return moves_; }

 private:
  /// Turns the logarithms of some weights into their shares, and returns the logarithm of their sum.
  static double normalize(Vector& terms) {
    const double greatest = terms.maxCoeff();
    if (greatest == -infinity) return greatest;
    for (double& term : terms) term = term == -infinity ? 0 : std::exp2(term - greatest);
    const double total = terms.sum();
    terms /= total;
    return greatest + std::log2(total);
  }

  int k_;
  /// Column j has the logarithms of the probabilities of moving into state j from each state, and then of
  /// beginning there.
  Matrix into_;
  Matrix filtered_;
  Emissions::Columns posteriors_;
  Vector terms_;
  /// γ at the row after the one in hand.
  Vector later_;
  Matrix moves_;
  bool atEnd_ = true;
};

}  // namespace mixwell
