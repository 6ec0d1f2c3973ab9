#include <cmath>
#include <memory>

#include "em/model.hpp"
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
/// state can follow every other, so a forbidden move is given the least probability here.
template <int K>
class Recursions {
 public:
  using Column = Eigen::Matrix<double, K, 1>;
  static constexpr Emissions::Scale scale = Emissions::Scale::ratios;

  /// It has room for the way forward through that many `blocks`.
  Recursions(const ComponentParameters& parameters, Index blocks)
      : k_(parameters.count()),
        following_(parameters.transitions.leftCols(k_).cwiseMax(minTransition)),
        preceding_(following_.transpose()),
        initial_(parameters.transitions.col(k_).cwiseMax(minTransition)),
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
  [[gnu::noinline]] double forward(const Emissions& emissions, Index index, const Block& block,
                                   Column& carried) {
    const Index first = index * blockRows % filtered_.cols();
    const int rows = block.rows;
    constexpr double small = 1e-30;
    double logScale = 0;
    Column next = carried;
    Column weights = carried;
    for (int r = 0; r < rows; ++r) {
      if (block.begins(r)) {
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

  /// The states' probabilities at a row of the first block that is held, given no later row.
  [[nodiscard]] Column filteredAt(int row) const { return filtered_.col(row) / filtered_.col(row).sum(); }

  /// Takes a block whose way forward is still held. Blocks come last to first.
  [[gnu::noinline]] void backward(Index index, const Block& block) {
    const Index first = index * blockRows % filtered_.cols();
    const int rows = block.rows;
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
      atEnd_ = block.begins(r);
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

/// The work of one recursion over one block.
template <class Steps>
double workPerStep(const ComponentParameters& parameters) {
  return workPerBlock(parameters) * (Steps::scale == Emissions::Scale::bits ? 10 : 1);
}

/// The way forward is held only for the last few megabytes. Before those it keeps p at the start of each
/// block, and the way back works the rest out again. So memory grows as a 64th of the usual n × k.
template <class Steps>
Task<ComponentStatistics> bothWays(const ComponentParameters& parameters, const KernelRules& rules,
                                   const Rows& rows, Matrix* posteriors) {
  const int k = parameters.count();
  const Index blocks = std::ssize(rows.blocks());
  const Index held = std::min<Index>(blocks, (1 << 19) / blockRows / k);
  Emissions emissions(parameters, rules, Steps::scale);
  // A coroutine's frame is not aligned for Eigen's fixed sizes.
  const auto recursions = std::make_unique<Steps>(parameters, held);
  Matrix carried(k, blocks + 1);
  carried.col(0) = recursions->initial();
  const auto filter = [&](Index b) {
    const double logPeaks = emissions.evaluate(rows.blocks()[b]);
    typename Steps::Column next = carried.col(b);
    const double logScale = recursions->forward(emissions, b, rows.blocks()[b], next);
    carried.col(b + 1) = next;
    return logPeaks + logScale;
  };

  ComponentStatistics statistics;
  const double work = workPerStep<Steps>(parameters);
  for (Index b = 0; b < blocks; ++b) {
    statistics.logLikelihood += filter(b);
    co_await Checkpoint(work);
  }
  statistics.logLikelihood += Steps::logTotal(carried.col(blocks));
  statistics.rounding = roundingOfSum(statistics.logLikelihood, rows.size());

  for (Index b = blocks; b-- > 0;) {
    const Block& block = rows.blocks()[b];
    if (b < blocks - held) {
      filter(b);
    } else if (posteriors == nullptr) {
      emissions.revisit(block);
    }
    recursions->backward(b, block);
    if (posteriors != nullptr) {
      posteriors->middleCols(b * blockRows, block.rows) =
          recursions->posteriors().topRows(block.rows).transpose();
    } else {
      emissions.accumulate(block, recursions->posteriors(), statistics);
    }
    co_await Checkpoint(2 * work);
  }
  statistics.transitions = recursions->moves();
  if (posteriors == nullptr) statistics.components = emissions.finish();
  co_return statistics;
}

template <class Steps>
Task<double> forwardOnly(const ComponentParameters& parameters, const Rows& rows, Matrix& filtered) {
  const KernelRules rules;
  Emissions emissions(parameters, rules, Steps::scale);
  Steps recursions(parameters, 1);
  Vector carried = recursions.initial();
  double logLikelihood = 0;
  Index next = 0;
  for (const Block& block : rows.blocks()) {
    logLikelihood += emissions.evaluate(block);
    logLikelihood += recursions.forward(emissions, 0, block, carried);
    for (int r = 0; r < block.rows; ++r) filtered.col(next++) = recursions.filteredAt(r);
    co_await Checkpoint(workPerStep<Steps>(parameters));
  }
  co_return logLikelihood + Steps::logTotal(carried);
}

/// The search for a path is what can say at which row every path ends.
Task<double> requirePossible(double logLikelihood, const ComponentParameters& parameters, const Rows& rows) {
  if (!(logLikelihood > vanishingLogDensity)) co_await likeliestPath(parameters, rows);
  co_return logLikelihood;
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

Task<ComponentStatistics> forwardBackward(const ComponentParameters& parameters, const KernelRules& rules,
                                          const Rows& rows) {
  ComponentStatistics statistics = co_await scaledWays(parameters.count())(parameters, rules, rows, nullptr);
  // The paths with a forbidden move have at most this share of the likelihood. Where that is rounding error,
  // the scaled recursions have given the true answer.
  const Matrix forbidden = (parameters.transitions.array() == 0).select(statistics.transitions, 0);
  if (forbidden.sum() > 1e-16) co_return co_await bothWays<LogRecursions>(parameters, rules, rows, nullptr);
  statistics.transitions -= forbidden;
  co_return statistics;
}

Task<double> findPosteriors(const ComponentParameters& parameters, const Rows& rows, Matrix& posteriors) {
  const KernelRules rules;
  const auto ways =
      parameters.transitions.minCoeff() == 0 ? bothWays<LogRecursions> : scaledWays(parameters.count());
  posteriors.resize(parameters.count(), rows.size());
  const ComponentStatistics statistics = co_await ways(parameters, rules, rows, &posteriors);
  co_return co_await requirePossible(statistics.logLikelihood, parameters, rows);
}

Task<double> findFiltered(const ComponentParameters& parameters, const Rows& rows, Matrix& filtered) {
  const auto way = parameters.transitions.minCoeff() == 0 ? forwardOnly<LogRecursions>
                                                          : forwardOnly<Recursions<Eigen::Dynamic>>;
  filtered.resize(parameters.count(), rows.size());
  co_return co_await requirePossible(co_await way(parameters, rows, filtered), parameters, rows);
}

}  // namespace mixwell
