#include <cmath>
#include <memory>

#include "em/model.hpp"
#include "gaussian/block_moments.hpp"
#include "models/hmm/log_recursions.hpp"
#include "models/hmm/passes.hpp"

namespace mixwell {
namespace {

/// The two recursions over one block, for K states. With A the transitions and e the emissions:
///
///     forward    pₜ = Aᵀ αₜ₋₁,  αₜ = pₜ ∘ eₜ
///     backward   γₜ = αₜ ∘ A (γₜ₊₁ / pₜ₊₁)
///
/// The scale of α cancels in γ, so α is rescaled only when it has grown small. That is safe only while every
/// state can follow every other, so a forbidden move is given the least chance here.
template <int K>
class Recursions {
 public:
  using Column = Eigen::Matrix<double, K, 1>;
  static constexpr Emissions::Scale scale = Emissions::Scale::ratios;

  /// It has room for the way forward through that many `blocks`.
  Recursions(const HmmParameters& parameters, Index blocks)
      : k_(parameters.count()),
        following_(parameters.chain.leftCols(k_).cwiseMax(leastChance)),
        preceding_(following_.transpose()),
        initial_(parameters.chain.col(k_).cwiseMax(leastChance)),
        predicted_(k_, blocks * blockRows),
        filtered_(k_, blocks * blockRows),
        posteriors_(blockRows, k_),
        ratios_(Column::Zero(k_)),
        flows_(Eigen::Matrix<double, K, K>::Zero(k_, k_)),
        firsts_(Column::Zero(k_)) {}

  [[nodiscard]] const Column& initial() const { return initial_; }
  [[nodiscard]] static double logTotal(const Column& carried) { return std::log(carried.sum()); }

  /// Moves `carried`, which is p, from the block's first row to the next block's. Returns the log of what
  /// rescaling took from it.
  [[gnu::noinline]] double forward(const Emissions& emissions, Index block, int rows,
                                   std::uint64_t beginnings, Column& carried) {
    const Index first = block * blockRows % filtered_.cols();
    constexpr double small = 1e-30;
    double logScale = 0;
    Column next = carried;
    Column weights = carried;
    for (int r = 0; r < rows; ++r) {
      if (begins(beginnings, r)) {
        logScale += std::log(next.sum());
        next = initial_;
      }
      predicted_.col(first + r) = next;
      for (int j = 0; j < weights.size(); ++j) weights[j] = next[j] * emissions(r, j);
      if (const double total = weights.sum(); total < small) {
        logScale += std::log(total);
        weights /= total;
      }
      filtered_.col(first + r) = weights;
      multiply(following_, weights, next);
    }
    carried = next;
    return logScale;
  }

  /// Takes a block whose way forward is still held. Blocks come last to first.
  [[gnu::noinline]] void backward(Index block, int rows, std::uint64_t beginnings) {
    const Index first = block * blockRows % filtered_.cols();
    posteriors_.bottomRows(blockRows - rows).setZero();
    Column ratios = ratios_;
    Column posterior = ratios_;
    for (int r = rows; r-- > 0;) {
      const auto filtered = filtered_.col(first + r);
      if (atEnd_) {
        posterior = filtered / filtered.sum();
      } else {
        multiply(preceding_, ratios, posterior);
        posterior.array() *= filtered.array();
        for (int j = 0; j < ratios.size(); ++j) flows_.col(j) += filtered[j] * ratios;
      }
      posteriors_.row(r) = posterior;
      atEnd_ = begins(beginnings, r);
      if (atEnd_) firsts_ += posterior;
      ratios = posterior.cwiseProduct(predicted_.col(first + r).cwiseInverse());
    }
    ratios_ = ratios;
  }

  [[nodiscard]] Emissions::Columns& posteriors() { return posteriors_; }

  [[nodiscard]] Matrix moves() const {
    Matrix moves(k_, k_ + 1);
    moves << flows_.cwiseProduct(following_), firsts_;
    return moves;
  }

 private:
  [[gnu::always_inline]] static void multiply(const Eigen::Matrix<double, K, K>& matrix, const Column& in,
                                              Column& out) {
    // Eigen's blocked product pays only where the loops do not unroll.
    if constexpr (K == Eigen::Dynamic) {
      out.noalias() = matrix * in;
    } else {
      out.noalias() = matrix.lazyProduct(in);
    }
  }

  int k_;
  Eigen::Matrix<double, K, K> following_;
  Eigen::Matrix<double, K, K> preceding_;
  Column initial_;
  Eigen::Matrix<double, K, Eigen::Dynamic> predicted_;
  Eigen::Matrix<double, K, Eigen::Dynamic> filtered_;
  Emissions::Columns posteriors_;
  Column ratios_;
  Eigen::Matrix<double, K, K> flows_;
  Column firsts_;
  bool atEnd_ = true;
};

/// The way forward is held only for the last few megabytes. Before those it keeps p at the start of each
/// block, and the way back works the rest out again. So memory grows as a 64th of the usual n × k.
template <class Steps>
Task<HmmStatistics> bothWays(const HmmParameters& parameters, const Frame& frame, const Sequences& sequences,
                             bool crossProducts, Matrix* posteriors) {
  const int k = parameters.count();
  const Index blocks = std::ssize(sequences.blocks);
  const Index held = std::min<Index>(blocks, (1 << 19) / blockRows / k);
  Emissions emissions(parameters.emissions, frame, Steps::scale);
  // A coroutine's frame is not aligned for Eigen's fixed sizes.
  const auto recursions = std::make_unique<Steps>(parameters, held);
  Matrix carried(k, blocks + 1);
  carried.col(0) = recursions->initial();
  const auto filter = [&](Index b) {
    const double logPeaks = emissions.evaluate(sequences.blocks[b]);
    typename Steps::Column next = carried.col(b);
    const double logScale =
        recursions->forward(emissions, b, sequences.blocks[b].rows, sequences.beginnings[b], next);
    carried.col(b + 1) = next;
    return logPeaks + logScale;
  };

  HmmStatistics statistics;
  const double work = workPerBlock(parameters) * (Steps::scale == Emissions::Scale::bits ? 10 : 1);
  for (Index b = 0; b < blocks; ++b) {
    statistics.logLikelihood += filter(b);
    co_await Checkpoint(work);
  }
  statistics.logLikelihood += Steps::logTotal(carried.col(blocks));
  statistics.rounding = roundingOfSum(statistics.logLikelihood, sequences.rows);

  BlockMoments<double> moments(parameters.emissions.gaussians, frame, crossProducts);
  for (Index b = blocks; b-- > 0;) {
    const Block& block = sequences.blocks[b];
    if (b < blocks - held) {
      filter(b);
    } else if (posteriors == nullptr) {
      emissions.revisit(block);
    }
    recursions->backward(b, block.rows, sequences.beginnings[b]);
    if (posteriors != nullptr) {
      posteriors->middleCols(b * blockRows, block.rows) =
          recursions->posteriors().topRows(block.rows).transpose();
    } else {
      emissions.setNoiseAside(recursions->posteriors(), statistics.emissions);
      moments.add(block, emissions.densities(), recursions->posteriors().data());
    }
    co_await Checkpoint(2 * work);
  }
  statistics.moves = recursions->moves();
  statistics.emissions.moments = moments.finish();
  co_return statistics;
}

/// For a few states, the loops unroll.
auto scaledWays(int k) {
  constexpr std::array bySize{bothWays<Recursions<Eigen::Dynamic>>,
                              bothWays<Recursions<2>>,
                              bothWays<Recursions<3>>,
                              bothWays<Recursions<4>>,
                              bothWays<Recursions<5>>,
                              bothWays<Recursions<6>>,
                              bothWays<Recursions<7>>,
                              bothWays<Recursions<8>>};
  return bySize.at(k <= std::ssize(bySize) ? k - 1 : 0);
}

}  // namespace

Task<HmmStatistics> forwardBackward(const HmmParameters& parameters, const Frame& frame,
                                    const Sequences& sequences, bool crossProducts) {
  HmmStatistics statistics =
      co_await scaledWays(parameters.count())(parameters, frame, sequences, crossProducts, nullptr);
  // The paths with a forbidden move have at most this share of the likelihood. Where that is rounding error,
  // the scaled recursions have given the true answer.
  const Matrix forbidden = (parameters.chain.array() == 0).select(statistics.moves, 0);
  if (forbidden.sum() > 1e-16)
    co_return co_await bothWays<LogRecursions>(parameters, frame, sequences, crossProducts, nullptr);
  statistics.moves -= forbidden;
  co_return statistics;
}

Task<double> findPosteriors(const HmmParameters& parameters, const Frame& frame, const Sequences& sequences,
                            Matrix& posteriors) {
  const auto ways =
      parameters.chain.minCoeff() == 0 ? bothWays<LogRecursions> : scaledWays(parameters.count());
  posteriors.resize(parameters.count(), sequences.rows);
  const HmmStatistics statistics = co_await ways(parameters, frame, sequences, false, &posteriors);
  // The search for a path is what can say at which row every path ends.
  if (!(statistics.logLikelihood > vanishingLogDensity)) co_await likeliestPath(parameters, frame, sequences);
  co_return statistics.logLikelihood;
}

}  // namespace mixwell
