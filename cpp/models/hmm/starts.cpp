#include "models/hmm/starts.hpp"

#include <cmath>

namespace mixwell {

Records sampleRows(const Sequences& sequences, int width, int count, Seed seed) {
  Random random(seed);
  const std::int64_t size = std::min(count, sequences.rows);
  const Vector lots = random.normals(static_cast<Index>(size));
  Records sample{.width = width};
  for (const std::int64_t stretch : ascendingOrder({lots.begin(), lots.end()})) {
    const auto first = static_cast<int>(stretch * sequences.rows / size);
    const int row = first + random.below(static_cast<int>((stretch + 1) * sequences.rows / size) - first);
    sequences.blocks[row / blockRows].copyRow(row % blockRows, sample);
  }
  return sample;
}

Matrix evenChain(int k, double persistence) {
  Matrix chain = Matrix::Constant(k, k + 1, (1 - persistence) / k);
  chain.diagonal().array() += persistence;
  chain.col(k).setConstant(1.0 / k);
  return chain;
}

Task<HmmParameters> HmmSeeder::start(const HmmModel& model, int recipe, Seed seed) const {
  const Candidate& candidate = model.candidate();
  const int k = candidate.k;
  HmmStatistics statistics{evenChain(k, recipe % 2 == 0 ? 0 : 0.9)};
  if (recipe == 1 && candidate.structure.volume == Sharing::variable) {
    // Calm and turbulent spells about one mean, which no partition of the rows would find.
    const auto& [centre, scale] = settings_.profile.frame;
    Moments& moments = statistics.emissions.moments;
    moments = Moments::of(Gaussians::alike(centre.replicate(1, k), scale.cwiseAbs2().asDiagonal()),
                          Vector::Ones(k));
    statistics.emissions.noiseCount = 0.01 * k;
    for (int j = 0; j < k; ++j) moments.scatters.col(j) *= std::pow(16, (j + 0.5) / k - 0.5);
  } else {
    statistics.emissions = co_await seeder_.partition(candidate, recipe, seed, sample_);
  }
  co_return model.estimate(statistics, nullptr);
}

}  // namespace mixwell
