#include <cmath>

#include "models/hmm/emissions.hpp"
#include "models/hmm/passes.hpp"
#include "numeric/error.hpp"

namespace mixwell {
namespace {

/// The score, in bits, of the best path to each state, and the state before it on that path.
class Trellis {
 public:
  Trellis(const ComponentParameters& parameters, int rows)
      : k_(parameters.count()),
        bits_(Matrix::Zero((k_ + lanes<double> - 1) / lanes<double> * lanes<double>, k_ + 1)),
        scores_(Vector::Zero(k_)),
        best_(bits_.rows()),
        origins_(bits_.rows()),
        before_(k_, rows) {
    bits_.topRows(k_) = parameters.transitions.unaryExpr([](double p) { return std::log2(p); });
  }

  [[gnu::noinline]] void extend(const Emissions& emissions, const Block& block) {
    for (int r = 0; r < block.rows; ++r, ++length_) {
      findBestMoves(block.begins(r));
      bool possible = false;
      for (int j = 0; j < k_; ++j) {
        scores_[j] = emissions(r, j) + best_[j];
        before_(j, length_) = static_cast<std::uint8_t>(origins_[j]);
        possible |= scores_[j] + emissions.peak(r) > vanishingLogDensity;
      }
      if (!possible) {
        fail("invalid-data", {"The series is impossible under this model: row ", fact("row", length_),
                              " has a density of 0 in every state that the chain can be in."});
      }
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

  /// A state to a lane, and with no branch, since which move wins is hard to foresee.
  void findBestMoves(bool first) {
    for (int j = 0; j < k_; j += lanes<double>) {
      Batch<double> best(-infinity);
      Batch<double> origin(0);
      Batch<double> state(0);
      for (int i = 0; i < k_; ++i, state += 1) {
        const Batch<double> score = load(&bits_(j, first ? k_ : i)) + scores_[i];
        const auto wins = score - tie > best;
        best = xsimd::select(wins, score, best);
        origin = xsimd::select(wins, state, origin);
      }
      store(&best_[j], best);
      store(&origins_[j], origin);
    }
  }

  int k_;
  int length_ = 0;
  /// Of the chain, with rows of padding.
  Matrix bits_;
  Vector scores_;
  Vector best_;
  Vector origins_;
  Eigen::Matrix<std::uint8_t, Eigen::Dynamic, Eigen::Dynamic> before_;
};

}  // namespace

Task<Matrix> likeliestPath(const ComponentParameters& parameters, const Rows& rows) {
  const KernelRules rules;
  Emissions emissions(parameters, rules, Emissions::Scale::bits);
  Trellis trellis(parameters, rows.size());
  for (std::size_t b = 0; b < rows.blocks().size(); ++b) {
    emissions.evaluate(rows.blocks()[b]);
    trellis.extend(emissions, rows.blocks()[b]);
    co_await Checkpoint(workPerBlock(parameters));
  }
  co_return co_await trellis.retrace();
}

}  // namespace mixwell
