#include <cmath>
#include <memory>
#include <numbers>

#include "em/model.hpp"
#include "gaussian/block_moments.hpp"
#include "models/hmm/passes.hpp"
#include "models/mixture/expect.hpp"

namespace mixwell {
namespace {

static_assert(blockRows == 64, "A block's beginnings are the bits of one word.");

bool begins(std::uint64_t beginnings, int row) { return (beginnings >> row & 1U) != 0; }

double workPerBlock(const HmmParameters& parameters) {
  const int k = parameters.count();
  return blockRows * (workPerRow(parameters.emissions.width(), k, false) + 6.0 * k * k);
}

/// The densities of a block's rows under each state, relative to each row's greatest.
class Emissions {
 public:
  Emissions(const Gaussians& gaussians, const Frame& frame)
      : densities_(gaussians, Vector::Zero(gaussians.count()), frame),
        values_(Matrix::Zero(blockRows, gaussians.count())) {}

  /// Leaves them in bits, and returns the sum of the rows' greatest log densities.
  [[gnu::noinline]] double evaluate(const Block& block) {
    densities_.evaluate(block, values_.data());
    values_ = values_.cwiseMax(BlockDensities<double>::lowest);
    Eigen::Matrix<double, blockRows, 1> greatest = values_.col(0);
    for (Index j = 1; j < values_.cols(); ++j) greatest = greatest.cwiseMax(values_.col(j));
    values_.colwise() -= greatest;
    double total = std::numbers::ln2 * greatest.head(block.rows).sum() + block.rows * densities_.baseline();
    for (std::size_t g = 0; g < block.gaps.size(); ++g) {
      total += (block.gaps[g].last - block.gaps[g].first) * (densities_.baseline(g) - densities_.baseline());
    }
    return total;
  }

  /// Turns the bits into plain ratios.
  [[gnu::noinline]] void exponentiate() {
    double* const end = values_.data() + values_.size();
    for (double* at = values_.data(); at != end; at += lanes<double>) store(at, powerOfTwo(load(at)));
  }

  [[nodiscard]] double operator()(int row, int state) const { return values_(row, state); }
  [[nodiscard]] const BlockDensities<double>& densities() const { return densities_; }

 private:
  BlockDensities<double> densities_;
  Eigen::Matrix<double, blockRows, Eigen::Dynamic> values_;
};

/// The two recursions over one block, for K states. With A the transitions and e the emissions:
///
///     forward    pₜ = Aᵀ αₜ₋₁,  αₜ = pₜ ∘ eₜ
///     backward   γₜ = αₜ ∘ A (γₜ₊₁ / pₜ₊₁)
///
/// The scale of α cancels in γ, so α is rescaled only when it has grown small.
template <int K>
class Recursions {
 public:
  using Column = Eigen::Matrix<double, K, 1>;

  explicit Recursions(const HmmParameters& parameters)
      : k_(parameters.count()),
        following_(parameters.chain.leftCols(k_)),
        initial_(parameters.chain.col(k_)),
        predicted_(k_, blockRows),
        filtered_(k_, blockRows),
        posteriors_(blockRows, k_),
        ratios_(Column::Zero(k_)),
        flows_(Eigen::Matrix<double, K, K>::Zero(k_, k_)),
        firsts_(Column::Zero(k_)) {}

  /// Moves `carried`, which is p, from the block's first row to the next block's. Returns the log of what
  /// rescaling took from it.
  [[gnu::noinline]] double forward(const Emissions& emissions, int rows, std::uint64_t beginnings,
                                   Column& carried) {
    constexpr double small = 1e-30;
    double logScale = 0;
    Column next = carried;
    Column weights = carried;
    for (int r = 0; r < rows; ++r) {
      if (begins(beginnings, r)) {
        logScale += std::log(next.sum());
        next = initial_;
      }
      predicted_.col(r) = next;
      for (int j = 0; j < weights.size(); ++j) weights[j] = next[j] * emissions(r, j);
      if (const double total = weights.sum(); total < small) {
        logScale += std::log(total);
        weights /= total;
      }
      filtered_.col(r) = weights;
      next.noalias() = following_.lazyProduct(weights);
    }
    carried = next;
    return logScale;
  }

  /// Takes the block that `forward` has just been over. Blocks come last to first.
  [[gnu::noinline]] void backward(int rows, std::uint64_t beginnings) {
    posteriors_.bottomRows(blockRows - rows).setZero();
    Column ratios = ratios_;
    Column posterior = ratios_;
    for (int r = rows; r-- > 0;) {
      if (atEnd_) {
        posterior = filtered_.col(r) / filtered_.col(r).sum();
      } else {
        posterior.noalias() = following_.transpose().lazyProduct(ratios).cwiseProduct(filtered_.col(r));
        flows_.noalias() += ratios.lazyProduct(filtered_.col(r).transpose());
      }
      posteriors_.row(r) = posterior;
      atEnd_ = begins(beginnings, r);
      if (atEnd_) firsts_ += posterior;
      ratios = posterior.cwiseProduct(predicted_.col(r).cwiseInverse());
    }
    ratios_ = ratios;
  }

  [[nodiscard]] const auto& posteriors() const { return posteriors_; }

  [[nodiscard]] Matrix moves() const {
    Matrix moves(k_, k_ + 1);
    moves << flows_.cwiseProduct(following_), firsts_;
    return moves;
  }

 private:
  int k_;
  Eigen::Matrix<double, K, K> following_;
  Column initial_;
  Eigen::Matrix<double, K, blockRows> predicted_;
  Eigen::Matrix<double, K, blockRows> filtered_;
  Eigen::Matrix<double, blockRows, K> posteriors_;
  Column ratios_;
  Eigen::Matrix<double, K, K> flows_;
  Column firsts_;
  bool atEnd_ = true;
};

/// The way forward keeps only p at the start of each block, and the way back works the rest out again. So
/// memory is a 64th of the usual n × k, and all the work is in cache.
template <int K>
Task<HmmStatistics> bothWays(const HmmParameters& parameters, const Frame& frame, const Sequences& sequences,
                             bool crossProducts, Matrix* posteriors) {
  const int k = parameters.count();
  const Index blocks = std::ssize(sequences.blocks);
  Emissions emissions(parameters.emissions.gaussians, frame);
  // A coroutine's frame is not aligned for Eigen's fixed sizes.
  const auto recursions = std::make_unique<Recursions<K>>(parameters);
  Matrix carried(k, blocks + 1);
  carried.col(0) = parameters.chain.col(k);
  const auto filter = [&](Index b) {
    const double logPeaks = emissions.evaluate(sequences.blocks[b]);
    emissions.exponentiate();
    typename Recursions<K>::Column next = carried.col(b);
    const double logScale =
        recursions->forward(emissions, sequences.blocks[b].rows, sequences.beginnings[b], next);
    carried.col(b + 1) = next;
    return logPeaks + logScale;
  };

  HmmStatistics statistics;
  const double work = workPerBlock(parameters);
  for (Index b = 0; b < blocks; ++b) {
    statistics.logLikelihood += filter(b);
    co_await Checkpoint(work);
  }
  statistics.logLikelihood += std::log(carried.col(blocks).sum());
  statistics.rounding = roundingOfSum(statistics.logLikelihood, sequences.rows);

  BlockMoments<double> moments(parameters.emissions.gaussians, frame, crossProducts);
  for (Index b = blocks; b-- > 0;) {
    const Block& block = sequences.blocks[b];
    if (b + 1 < blocks) filter(b);
    recursions->backward(block.rows, sequences.beginnings[b]);
    moments.add(block, emissions.densities(), recursions->posteriors().data());
    if (posteriors != nullptr) {
      posteriors->middleCols(b * blockRows, block.rows) =
          recursions->posteriors().topRows(block.rows).transpose();
    }
    co_await Checkpoint(2 * work);
  }
  statistics.moves = recursions->moves();
  statistics.emissions.moments = moments.finish();
  co_return statistics;
}

/// The score, in bits, of the best path to each state, and the state before it on that path.
class Trellis {
 public:
  Trellis(const HmmParameters& parameters, int rows)
      : k_(parameters.count()),
        bits_(parameters.chain.transpose().unaryExpr([](double chance) { return std::log2(chance); })),
        scores_(Vector::Zero(k_)),
        next_(k_),
        before_(k_, rows) {}

  [[gnu::noinline]] void extend(const Emissions& emissions, int rows, std::uint64_t beginnings) {
    for (int r = 0; r < rows; ++r, ++length_) {
      for (int j = 0; j < k_; ++j) {
        const bool first = begins(beginnings, r);
        int from = 0;
        double best = -infinity;
        for (int i = 0; i < k_; ++i) {
          const double score = scores_[i] + bits_(first ? k_ : i, j);
          if (score > best + tie) std::tie(best, from) = std::pair(score, i);
        }
        next_[j] = emissions(r, j) + best;
        before_(j, length_) = static_cast<std::uint8_t>(from);
      }
      scores_.swap(next_);
    }
    scores_.array() -= scores_.maxCoeff();
  }

  Task<Matrix> retrace() const {
    Matrix path(1, length_);
    int state = 0;
    scores_.maxCoeff(&state);
    for (int t = length_; t-- > 0; state = before_(state, t)) {
      path(0, t) = state;
      co_await Checkpoint(10);
    }
    co_return path;
  }

 private:
  /// Equal observations make paths that tie. The lower state wins, so that rounding does not decide.
  static constexpr double tie = 1e-9;

  int k_;
  int length_ = 0;
  Matrix bits_;
  Vector scores_;
  Vector next_;
  Eigen::Matrix<std::uint8_t, Eigen::Dynamic, Eigen::Dynamic> before_;
};

}  // namespace

Task<HmmStatistics> forwardBackward(const HmmParameters& parameters, const Frame& frame,
                                    const Sequences& sequences, bool crossProducts, Matrix* posteriors) {
  // A few states fit in registers.
  constexpr std::array bySize{bothWays<Eigen::Dynamic>, bothWays<2>, bothWays<3>, bothWays<4>};
  const int k = parameters.count();
  return bySize.at(k <= std::ssize(bySize) ? k - 1 : 0)(parameters, frame, sequences, crossProducts,
                                                        posteriors);
}

Task<Matrix> likeliestPath(const HmmParameters& parameters, const Frame& frame, const Sequences& sequences) {
  Emissions emissions(parameters.emissions.gaussians, frame);
  Trellis trellis(parameters, sequences.rows);
  for (std::size_t b = 0; b < sequences.blocks.size(); ++b) {
    emissions.evaluate(sequences.blocks[b]);
    trellis.extend(emissions, sequences.blocks[b].rows, sequences.beginnings[b]);
    co_await Checkpoint(workPerBlock(parameters));
  }
  co_return co_await trellis.retrace();
}

}  // namespace mixwell
