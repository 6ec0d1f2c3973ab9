#include "models/mixture/thrifty_pass.hpp"

#include <numeric>
#include <optional>

#include "numeric/edition.hpp"

namespace mixwell {
namespace {

/// With fewer columns, cross products cost next to nothing.
constexpr int leastWidthToSpare = 5;
/// A difference loses the factor by which the whole's scatter exceeds the part's.
constexpr double mostCancellation = 64;

class Thrift {
 public:
  Thrift(RuledPass pass, PassRules rules, bool pools)
      : pass_(std::move(pass)), rules_(std::move(rules)), pools_(pools) {}

  Task<MixtureStatistics> operator()(const MixtureParameters& parameters) {
    const bool addsUp = !parameters.box.exists() && !parameters.hasTails() && parameters.stage.batches == 1;
    rules_.spared = addsUp && whole_ ? choose(parameters) : std::vector<int>{};
    MixtureStatistics statistics = co_await pass_(parameters, rules_);
    // A component may turn out to hold far fewer rows than its weight promised.
    if (const std::vector<int>& spared = rules_.spared;
        spared.size() == 1 &&
        statistics.moments.counts[spared[0]] < parameters.weights[spared[0]] * statistics.rowCount() / 2) {
      rules_.spared.clear();
      statistics = co_await pass_(parameters, rules_);
    }
    if (!rules_.spared.empty()) restore(statistics.moments);
    if (addsUp && !whole_) remember(statistics.moments, parameters.gaussians);
    co_return statistics;
  }

 private:
  /// Moments that were summed about means far from the rows are too rough to keep.
  void remember(const Moments& moments, const Gaussians& gaussians) {
    Moments whole = moments.merged();
    const Vector offsets = product((moments.means - gaussians.means).cwiseAbs2(), moments.counts);
    if ((offsets.array() <= whole.scatter(0).diagonal().array()).all()) whole_ = std::move(whole);
  }

  /// All the components, or the heaviest, or none.
  [[nodiscard]] std::vector<int> choose(const MixtureParameters& parameters) const {
    Index heaviest = 0;
    const double weight = parameters.weights.maxCoeff(&heaviest);
    const Vector variances = whole_->scatter(0).diagonal() / whole_->counts[0];
    const double excess =
        variances.cwiseProduct(parameters.gaussians.precision(static_cast<int>(heaviest)).diagonal())
            .maxCoeff();
    if (pools_ && excess < mostCancellation) {
      std::vector<int> all(parameters.count());
      std::iota(all.begin(), all.end(), 0);
      return all;
    }
    return excess < mostCancellation * weight ? std::vector{static_cast<int>(heaviest)} : std::vector<int>{};
  }

  /// Shares out the spared components' scatter by their counts. Its diagonal has been summed.
  void restore(Moments& moments) const {
    Matrix scatter = whole_->scatter(0) - moments.merged().scatter(0);
    scatter.diagonal().setZero();
    double count = leastWeight;
    for (const int j : rules_.spared) {
      scatter += moments.scatter(j);
      count += moments.counts[j];
    }
    for (const int j : rules_.spared) moments.scatter(j) = moments.counts[j] / count * scatter;
  }

  RuledPass pass_;
  PassRules rules_;
  bool pools_;
  std::optional<Moments> whole_;
};

}  // namespace

Pass<MixtureModel> thriftyPass(RuledPass pass, const Settings& settings, const Structure& structure,
                               Scatters scatters) {
  PassRules rules = settings.passRules(structure);
  // Each component expects something else in a missing cell, so then their moments have no fixed sum.
  if (wholeLibrary && rules.crossProducts && settings.profile.width() >= leastWidthToSpare &&
      !settings.profile.survey.incomplete) {
    const bool pools = scatters == Scatters::pooled && !structure.has(Sharing::variable) &&
                       settings.fixed.covariances.empty() && settings.variant.is(Algorithm::em);
    return Thrift(std::move(pass), std::move(rules), pools);
  }
  return [pass = std::move(pass), rules = std::move(rules)](const MixtureParameters& parameters) {
    return pass(parameters, rules);
  };
}

}  // namespace mixwell
