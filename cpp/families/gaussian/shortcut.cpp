// A row's responsibilities add up to its weight, so the components' moments add up to those of all the rows,
// which never change. One component's cross products are therefore what the others leave, and need no
// summing. Tied covariances need only the sum of the scatters, so there none does.

#include <optional>

#include "families/gaussian/factor.hpp"

namespace mixwell {
namespace {

/// With fewer columns, cross products cost next to nothing.
constexpr int minWidthToSpare = 5;
/// A difference loses the factor by which the whole's scatter exceeds the part's.
constexpr double maxCancellation = 64;

class Subtraction final : public Shortcut {
 public:
  explicit Subtraction(bool pools) : pools_(pools) {}

  /// All the components, or the heaviest, or none.
  [[nodiscard]] std::vector<int> spared(const Distributions& distributions,
                                        const Vector& weights) const override {
    if (!whole_) return {};
    Index heaviest = 0;
    const double weight = weights.maxCoeff(&heaviest);
    const Vector variances = whole_->scatter(0).diagonal() / whole_->counts[0];
    const double excess =
        variances.cwiseProduct(gaussiansOf(distributions).precision(static_cast<int>(heaviest)).diagonal())
            .maxCoeff();
    if (pools_ && excess < maxCancellation) return indicesBelow(weights.size());
    return excess < maxCancellation * weight ? std::vector{static_cast<int>(heaviest)} : std::vector<int>{};
  }

  void complete(FactorStatistics& statistics, const Distributions& distributions,
                const std::vector<int>& spared) override {
    if (!spared.empty()) restore(momentsOf(statistics), spared);
    if (!whole_) remember(momentsOf(statistics), gaussiansOf(distributions));
  }

 private:
  /// Moments that were summed about means far from the rows are too rough to keep.
  void remember(const Moments& moments, const Gaussians& gaussians) {
    Moments whole = moments.merged();
    const Vector offsets = product((moments.means - gaussians.means).cwiseAbs2(), moments.counts);
    if ((offsets.array() <= whole.scatter(0).diagonal().array()).all()) whole_ = std::move(whole);
  }

  /// Shares out the spared components' scatter by their counts. Its diagonal has been summed.
  void restore(Moments& moments, const std::vector<int>& spared) const {
    Matrix scatter = whole_->scatter(0) - moments.merged().scatter(0);
    scatter.diagonal().setZero();
    double count = std::numeric_limits<double>::min();
    for (const int j : spared) {
      scatter += moments.scatter(j);
      count += moments.counts[j];
    }
    for (const int j : spared) moments.scatter(j) = moments.counts[j] / count * scatter;
  }

  bool pools_;
  std::optional<Moments> whole_;
};

}  // namespace

std::unique_ptr<Shortcut> GaussianFactor::shortcut(Form form, bool pooled) const {
  const Structure structure = Structure::of(form);
  if (structure.diagonal() || width() < minWidthToSpare) return nullptr;
  return std::make_unique<Subtraction>(pooled && !structure.has(Sharing::variable) &&
                                       fixedCovariances_.empty());
}

}  // namespace mixwell
