#include <cmath>

#include "gaussian/block_moments.hpp"
#include "models/mixture/batch.hpp"
#include "models/mixture/block_posterior.hpp"
#include "models/mixture/expect.hpp"

namespace mixwell {
namespace {

double workPerBlock(const MixtureParameters& parameters) {
  return blockRows * workPerRow(parameters.width(), parameters.count(), parameters.gaussians.diagonal);
}

template <class T>
Task<MixtureStatistics> fusedPass(const MixtureParameters& parameters, const PassRules& rules,
                                  const Rows& rows) {
  BlockPosterior<T> posterior(parameters, rules);
  BlockMoments<T> moments(parameters.gaussians, rules.frame, rules.crossProducts, rules.spared);
  MixtureStatistics statistics;
  const double work = workPerBlock(parameters);
  BlockTails<T>* const tails = posterior.tails();
  MiniBatch batch(rows, parameters.stage);
  while (const Block* const block = batch.next()) {
    posterior.evaluate(*block);
    posterior.addTotals(*block, statistics);
    const T* const shares = posterior.responsibilities(0);
    moments.add(*block, posterior.densities(), shares,
                tails != nullptr ? tails->weigh(*block, shares) : nullptr);
    co_await Checkpoint(work);
  }
  statistics.moments = moments.finish();
  if (tails != nullptr) statistics.tails = tails->finish();
  posterior.finish(statistics);
  batch.scaleUp(statistics);
  co_return statistics;
}

template <class T>
Task<Shortlist> strayPass(const MixtureParameters& parameters, const PassRules& rules, const Rows& rows,
                          int count) {
  BlockPosterior<T> posterior(parameters, rules);
  Shortlist strays(parameters.width(), count);
  std::array<double, blockRows> logDensities{};
  for (const Block& block : rows.blocks()) {
    posterior.evaluate(block);
    posterior.logDensities(block, logDensities.data());
    // Rows that lack different cells are compared in the frame's units.
    for (const Gap& gap : block.gaps) {
      double shift = 0;
      for (const int c : gap.columns) shift -= std::log(rules.frame.scale[c]);
      for (int r = gap.first; r < gap.last; ++r) logDensities[r] += shift;
    }
    for (int r = 0; r < block.rows; ++r) {
      if (block.weights == nullptr || block.weights[r] > 0) strays.offer(logDensities[r], block, r);
    }
    co_await Checkpoint(workPerBlock(parameters));
  }
  strays.prune();
  co_return strays;
}

bool inSinglePrecision(const MixtureParameters& parameters, const PassRules& rules) {
  if (parameters.stage.exact) return false;
  // 1 + δ/ν loses δ when ν is huge.
  if (parameters.hasTails() && parameters.degreesOfFreedom.maxCoeff() > mostDegrees) return false;
  return rules.precision == Precision::float32 ||
         (rules.precision == Precision::automatic && rules.frame.suitsSinglePrecision(parameters.gaussians));
}

}  // namespace

Task<MixtureStatistics> expect(const MixtureParameters& parameters, const PassRules& rules,
                               const Rows& rows) {
  if (inSinglePrecision(parameters, rules)) {
    MixtureStatistics statistics = co_await fusedPass<float>(parameters, rules, rows);
    // Only a row so far out that its square overflows can spoil the sums.
    if (std::isfinite(statistics.logLikelihood + statistics.moments.scatters.sum() +
                      statistics.tails.sums.sum()))
      co_return statistics;
  }
  co_return co_await fusedPass<double>(parameters, rules, rows);
}

Task<Posterior> posterior(const MixtureParameters& parameters, const Rows& rows) {
  const PassRules rules{Frame::around(parameters.gaussians, parameters.weights)};
  BlockPosterior<double> kernel(parameters, rules);
  Posterior result{Matrix(kernel.terms(), rows.size()), Vector(rows.size())};
  Index first = 0;
  for (const Block& block : rows.blocks()) {
    kernel.evaluate(block);
    kernel.logDensities(block, &result.logDensities[first]);
    for (int j = 0; j < kernel.terms(); ++j) {
      for (int r = 0; r < block.rows; ++r)
        result.responsibilities(j, first + r) = kernel.responsibilities(j)[r];
    }
    first += block.rows;
    co_await Checkpoint(workPerBlock(parameters));
  }
  co_return result;
}

Task<Shortlist> findStrays(const MixtureParameters& parameters, const PassRules& rules, const Rows& rows,
                           int count) {
  const MixtureParameters components{.weights = parameters.weights,
                                     .gaussians = parameters.gaussians,
                                     .degreesOfFreedom = parameters.degreesOfFreedom};
  PassRules likeliest = rules;
  likeliest.hard = true;
  if (inSinglePrecision(parameters, rules))
    co_return co_await strayPass<float>(components, likeliest, rows, count);
  co_return co_await strayPass<double>(components, likeliest, rows, count);
}

}  // namespace mixwell
