#include <cmath>

#include "models/hmm/passes.hpp"

namespace mixwell {

Sequences Sequences::of(const Rows& rows, const std::vector<int>& lengths) {
  Sequences sequences{rows.blocks(), std::vector<std::uint64_t>(rows.blocks().size())};
  for (const int length : lengths) {
    sequences.beginnings[sequences.rows / blockRows] |= std::uint64_t{1} << sequences.rows % blockRows;
    sequences.rows += length;
  }
  return sequences;
}

Sequences Sequences::excerpt(int count) const {
  Sequences part;
  for (std::int64_t i = 0; i < count; ++i) {
    const auto b = static_cast<std::size_t>(i * std::ssize(blocks) / count);
    part.blocks.push_back(blocks[b]);
    part.beginnings.push_back(beginnings[b] | 1U);
    part.rows += blocks[b].rows;
  }
  return part;
}

/// Σ Aᵗ × initial over t < length, with one squaring of A for each binary digit of the length.
Task<Vector> expectedShares(const Matrix& chain, int length) {
  const Index k = chain.rows();
  Matrix leap = chain.leftCols(k);
  // The expected visits in as many steps as `leap` takes.
  Vector stretch = chain.col(k);
  Vector visits = Vector::Zero(k);
  for (; length > 0; length /= 2) {
    if (length % 2 == 1) visits = stretch + product(leap, visits);
    stretch += product(leap, stretch);
    leap = product(leap, leap);
    co_await Checkpoint(2 * std::pow(k, 3));
  }
  co_return visits / visits.sum();
}

Task<Matrix> sampleSequence(const HmmParameters& parameters, int length, Seed seed) {
  const MixtureParameters& emissions = parameters.emissions;
  const int d = emissions.width();
  Random random(seed);
  Matrix steps(d + 1, length);
  Vector chances;
  Vector values(d);
  for (int t = 0, state = parameters.count(); t < length; ++t) {
    state = random.choose(chances = parameters.chain.col(state));
    if (emissions.noise > 0 && random.uniform() < emissions.noise) {
      for (int c = 0; c < d; ++c)
        values[c] = std::lerp(emissions.box.lowest[c], emissions.box.highest[c], random.uniform());
    } else {
      for (double& value : values) value = random.normal();
      emissions.gaussians.colour(state, values);
    }
    steps.col(t).head(d) = values;
    steps(d, t) = state;
    co_await Checkpoint(500.0 + parameters.count() + d * (100.0 + d));
  }
  co_return steps;
}

}  // namespace mixwell
