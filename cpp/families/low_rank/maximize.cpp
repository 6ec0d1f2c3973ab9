// The M-step of components of low rank, with its priors, fixed parameters and partial steps.

#include <algorithm>
#include <cmath>

#include "families/low_rank/factor.hpp"

namespace mixwell {
namespace {

/// A uniqueness is never let fall below this share of its column's variance, where it would be lost in
/// rounding. A Heywood case is a maximum at a uniqueness of 0.
constexpr double minUniqueShare = 1e-9;

struct Uniquenesses {
  Matrix values;
  std::vector<int> floored;
};

/// The likeliest for these residual variances, under a diagonal structure and above the floors. Each matrix
/// has a column for each component. The variances are raised to the floor, and the structure is fitted to
/// them. Where sharing pulls one down again, its volume makes up for it.
Uniquenesses fitUniquenesses(const Structure& structure, Matrix variances, Matrix floors,
                             const Vector& counts, const Vector& logVolumes) {
  const Index k = counts.size();
  if (!structure.has(Sharing::variable))
    variances = product(variances, counts / counts.sum()).replicate(1, k);
  std::vector<int> floored(k);
  for (Index j = 0; j < k; ++j) {
    if (structure.shape == Sharing::identity) {
      variances.col(j).setConstant(variances.col(j).mean());
      floors.col(j).setConstant(floors.col(j).maxCoeff());
    }
    floored[j] = static_cast<int>((variances.col(j).array() < floors.col(j).array()).any());
  }
  variances = variances.cwiseMax(floors);
  if (!structure.has(Sharing::equal)) return {variances, floored};
  variances = likeliestVariances(structure, variances * counts.asDiagonal(), counts, logVolumes);
  Vector shortfalls(k);
  for (Index j = 0; j < k; ++j)
    shortfalls[j] = std::max(1.0, floors.col(j).cwiseQuotient(variances.col(j)).maxCoeff());
  if (structure.volume == Sharing::equal) shortfalls.setConstant(shortfalls.maxCoeff());
  return {variances * shortfalls.asDiagonal(), floored};
}

/// −2 × the part of Q that depends on the uniquenesses.
double misfitOf(const Matrix& uniquenesses, const Matrix& variances, const Vector& counts) {
  const Matrix terms = uniquenesses.array().log() + variances.array() / uniquenesses.array();
  return product(terms, counts).sum();
}

}  // namespace

SharedDistributions LowRankFactor::distributionsOf(std::vector<LowRank> components,
                                                   const Distributions* like) const {
  Vector degrees;
  if (degrees_)
    degrees = like != nullptr ? lowRankOf(*like).degrees : degrees_->start(std::ssize(components));
  return std::make_shared<LowRankDistributions>(std::move(components), std::move(degrees));
}

/// The usual ν = d + 2 would outweigh the rows of a wide table. So unless the caller gives ν or Λ, each
/// column has the prior that it would have alone.
std::optional<LowRankPrior> LowRankFactor::priorFor(int k) const {
  if (!prior_) return std::nullopt;
  const GaussianPrior& given = *prior_;
  const bool hasScale = given.scale.size() > 0;
  const int d = hasScale || given.degreesOfFreedom > 0 ? width() : 1;
  return LowRankPrior{given.mean.size() > 0 ? given.mean : profile().mean,
                      given.shrinkage > 0 ? given.shrinkage : GaussianPrior::usualShrinkage,
                      (given.degreesOfFreedom > 0 ? given.degreesOfFreedom : d + 2) + d + 2,
                      hasScale ? Vector(given.scale.diagonal())
                               : Vector(profile().frame.scale.cwiseAbs2() / std::pow(k, 2.0 / width())),
                      hasScale ? &given.scale : nullptr};
}

double LowRankFactor::logPrior(const Distributions& distributions) const {
  const std::optional<LowRankPrior> prior = priorFor(distributions.count());
  double total = 0;
  for (int j = 0; prior && j < distributions.count(); ++j)
    total += prior->logDensity(lowRankOf(distributions).components[j]);
  return total;
}

std::vector<LatentMoments> LowRankFactor::posteriorMoments(const FactorStatistics& statistics,
                                                           const Distributions* previous,
                                                           bool holdsMeans) const {
  std::vector<LatentMoments> moments = latentMomentsOf(statistics);
  const std::optional<LowRankPrior> prior = priorFor(statistics.count());
  for (int j = 0; j < statistics.count(); ++j) {
    const LowRank* const before = previous != nullptr ? &lowRankOf(*previous).components[j] : nullptr;
    if (prior) moments[j].absorb(before != nullptr ? prior->momentsAt(*before) : prior->moments());
    if (before != nullptr && (holdsMeans || std::ranges::count(fixedMeans_, j) > 0))
      moments[j].recentre(before->mean);
  }
  return moments;
}

SharedDistributions LowRankFactor::estimate(const FactorStatistics& statistics, Form form,
                                            const Distributions* like) const {
  return distributionsOf(fitComponents(posteriorMoments(statistics, like, false), like, form), like);
}

SharedDistributions LowRankFactor::maximize(const FactorStatistics& statistics, const Distributions& previous,
                                            Form form, const StepRules& rules) const {
  const Tails& tails = as<LowRankStatistics>(statistics).tails;
  const LowRankDistributions& before = lowRankOf(previous);
  const int k = previous.count();
  std::vector<LatentMoments> moments =
      posteriorMoments(statistics, &previous, rules.part == StepRules::Part::spreads);
  if (degrees_ && degrees_->expands(rules) && hasFreeCovariances() &&
      std::ranges::none_of(before.components, &LowRank::floored)) {
    const Vector weights = Vector::NullaryExpr(k, [&](Index j) { return moments[j].weight; });
    const bool ownVolumes = Structure::of(form).volume == Sharing::variable;
    const Vector factors = tails.expansions(weights, before.degrees, ownVolumes);
    for (int j = 0; j < k; ++j) moments[j].scaleScatter(factors[j]);
  }
  for (int j = 0; rules.stepSize < 1 && j < k; ++j) {
    moments[j].scale(rules.stepSize);
    moments[j].absorb(LatentMoments::of(before.components[j], rules.earlierCounts[j]));
  }
  const bool locationsOnly = rules.part == StepRules::Part::locations;
  std::vector<LowRank> components =
      locationsOnly ? before.components : fitComponents(moments, &previous, form);
  for (int j = 0; locationsOnly && j < k; ++j) {
    if (moments[j].weight > 0) components[j].mean = moments[j].mean.head(width());
  }
  return std::make_shared<LowRankDistributions>(
      std::move(components), degrees_ ? degrees_->next(tails, before.degrees, rules) : Vector());
}

/// Loadings of 0 are a saddle that EM never leaves, so a new or vanished factor starts in an arbitrary
/// direction. Each step of EM then acts on it as a step of the power method does.
void LowRankFactor::setRank(LowRank& draft, Form form) {
  constexpr double vanished = 1e-3;
  const auto d = static_cast<double>(draft.width());
  const Vector variances = draft.variances();
  Vector units = variances.cwiseMax(1e-300).cwiseSqrt();
  if (Structure::of(form).shape == Sharing::identity) units.setConstant(units.norm() / std::sqrt(d));
  const Spectrum axes = singularSpectrum(units.cwiseInverse().asDiagonal() * draft.loadings);
  const Index kept = std::min<Index>(form.rank, (axes.values.array() > vanished).count());
  Matrix loadings(draft.width(), form.rank);
  loadings.leftCols(kept) = product(draft.loadings, axes.vectors.leftCols(kept));
  const Vector rest = (variances - loadings.leftCols(kept).rowwise().squaredNorm()).cwiseMax(0);
  for (Index f = kept; f < form.rank; ++f) {
    Random random(f);
    loadings.col(f) = (rest / (d + 2 * form.rank)).cwiseSqrt().cwiseProduct(random.normals(draft.width()));
  }
  draft.loadings = std::move(loadings);
  draft.uniquenesses = rest;
}

std::vector<LowRank> LowRankFactor::fitComponents(std::vector<LatentMoments> moments,
                                                  const Distributions* previous, Form form) const {
  // Below this count a component is empty: its moments are rounding error.
  constexpr double leastCount = 1e-200;
  const auto collapse = [&] { fail("collapsed", {"A component collapsed: ", causeOfCollapse()}); };
  const bool climbs = previous != nullptr && lowRankOf(*previous).rank() == form.rank;
  std::vector<LowRank> drafts;
  Vector counts(moments.size());
  for (int j = 0; j < counts.size(); ++j) {
    LatentMoments& own = moments[j];
    if (!(own.count >= leastCount)) {
      if (floorOf(form).size() == 0) collapse();
      // An empty component stays as it was.
      own = LatentMoments::of(
          previous != nullptr ? lowRankOf(*previous).components[j] : metricOf(Metric::local), 1e-30);
    }
    counts[j] = own.count;
    LowRank& draft = drafts.emplace_back(LowRank{own.mean.head(width()), own.loadings()});
    draft.uniquenesses = (own.squares / own.count - draft.loadings.rowwise().squaredNorm()).cwiseMax(0);
    if (!climbs || draft.rank() != form.rank) setRank(draft, form);
  }
  auto components = completed(std::move(drafts), counts, previous, form, climbs);
  if (!components) collapse();
  return std::move(components).value();
}

std::optional<std::vector<LowRank>> LowRankFactor::completed(std::vector<LowRank> drafts,
                                                             const Vector& counts,
                                                             const Distributions* previous, Form form,
                                                             bool climbs) const {
  const auto before = [&](int j) -> const LowRank& { return lowRankOf(*previous).components[j]; };
  std::vector<int> free = indicesBelow(counts.size());
  for (const int j : previous != nullptr ? fixedCovariances_ : std::vector<int>{}) {
    std::erase(free, j);
    Vector mean = std::move(drafts[j].mean);
    (drafts[j] = before(j)).mean = std::move(mean);
  }
  if (free.empty()) return drafts;

  const Index k = std::ssize(free);
  const Structure structure = Structure::of(form);
  const Vector& floor = floorOf(form);
  Matrix variances(width(), k);
  Matrix floors(width(), k);
  Matrix earlier(width(), climbs ? k : 0);
  Vector logVolumes(earlier.cols());
  for (Index i = 0; i < k; ++i) {
    const LowRank& draft = drafts[free[i]];
    variances.col(i) = draft.uniquenesses;
    floors.col(i) = minUniqueShare * draft.loadings.rowwise().squaredNorm();
    if (floor.size() > 0) floors.col(i) = floors.col(i).cwiseMax(floor);
    if (!climbs) continue;
    earlier.col(i) = before(free[i]).uniquenesses;
    logVolumes[i] = before(free[i]).logUniquenesses.sum();
  }
  const Vector freeCounts = counts(free);
  Uniquenesses fitted = fitUniquenesses(structure, variances, floors, freeCounts, logVolumes);
  // Only where the components share something can the floor make the step a poor one.
  if (climbs && structure.has(Sharing::equal) && std::ranges::count(fitted.floored, 1) > 0 &&
      misfitOf(fitted.values, variances, freeCounts) > misfitOf(earlier, variances, freeCounts))
    fitted.values = earlier;

  for (Index i = 0; i < k; ++i) {
    LowRank& draft = drafts[free[i]];
    // Without a floor, a spread may be no more than the rounding error of its mean.
    if (floor.size() == 0 && (fitted.values.col(i).array() <= (4e-16 * draft.mean.array()).square()).any())
      return std::nullopt;
    auto made = LowRank::from(std::move(draft.mean), std::move(draft.loadings), fitted.values.col(i));
    if (!made) return std::nullopt;
    draft = std::move(*made);
    draft.floored = fitted.floored[i] != 0;
  }
  return drafts;
}

}  // namespace mixwell
