// Components of low rank as one vector, for acceleration. Each has a d × (q + 2) matrix: its loadings and its
// mean in the frame's units, and the logarithms of its uniquenesses. Any free log ν comes after them all.

#include <algorithm>

#include "families/low_rank/factor.hpp"

namespace mixwell {

Index LowRankFactor::flatSize(Form form, int k) const {
  return Index{k} * width() * (form.rank + 2) + (degrees_ ? degrees_->parameterCount(k) : 0);
}

void LowRankFactor::flatten(const Distributions& distributions, Form form, double* flat) const {
  const auto& [centre, scale] = profile().frame;
  const int q = form.rank;
  for (const LowRank& own : lowRankOf(distributions).components) {
    Square place(flat, width(), q + 2);
    place.leftCols(q) = scale.cwiseInverse().asDiagonal() * own.loadings;
    place.col(q) = (own.mean - centre).cwiseQuotient(scale);
    place.col(q + 1) = own.uniquenesses.cwiseQuotient(scale.cwiseAbs2()).array().log();
    flat += place.size();
  }
  if (degrees_) degrees_->flatten(lowRankOf(distributions).degrees, flat);
}

SharedDistributions LowRankFactor::restore(const double* flat, const Vector& weights,
                                           const Distributions& nearby, Form form) const {
  // A uniqueness that is near 0 holds its factor there, so no jump may shrink one by more than this.
  constexpr double maxShrinking = 0.1;
  const auto& [centre, scale] = profile().frame;
  const LowRankDistributions& before = lowRankOf(nearby);
  const int q = form.rank;
  std::vector<LowRank> drafts;
  for (const LowRank& own : before.components) {
    const ConstSquare place(flat, width(), q + 2);
    const Vector uniquenesses = place.col(q + 1).array().exp() * scale.array().square();
    drafts.push_back({centre + scale.cwiseProduct(place.col(q)), scale.asDiagonal() * place.leftCols(q),
                      uniquenesses.cwiseMax(maxShrinking * own.uniquenesses)});
    flat += place.size();
  }
  for (const int j : fixedMeans_) drafts[j].mean = before.components[j].mean;
  auto components = completed(std::move(drafts), weights.cwiseMax(1e-30), &nearby, form, false);
  if (!components) return nullptr;
  for (int j = 0; j < nearby.count(); ++j) (*components)[j].floored |= before.components[j].floored;
  return std::make_shared<LowRankDistributions>(
      std::move(*components), degrees_ ? degrees_->restore(flat, before.degrees) : Vector());
}

/// With the residuals e = x − μ − W z: ∂Q/∂μ = Ψ⁻¹ Σ e, ∂Q/∂W = Ψ⁻¹ Σ e zᵀ, and ∂Q/∂log ψ = ½ Σ (e²/ψ − 1).
void LowRankFactor::gradient(const FactorStatistics& statistics, const Distributions& distributions,
                             Form form, double* flat) const {
  const int d = width();
  const int q = form.rank;
  const std::optional<LowRankPrior> prior = priorFor(distributions.count());
  for (int j = 0; j < distributions.count(); ++j) {
    const LowRank& own = lowRankOf(distributions).components[j];
    LatentMoments moments = latentMomentsOf(statistics)[j];
    if (prior) moments.absorb(prior->momentsAt(own));
    const Vector factors = profile().frame.scale.cwiseQuotient(own.uniquenesses);
    Square place(flat, d, q + 2);
    place.col(q) = moments.weight * factors.cwiseProduct(moments.mean.head(d) - own.mean -
                                                         product(own.loadings, moments.mean.tail(q)));
    moments.recentre(own.mean);
    const Matrix unexplained = moments.cross.topRows(d) - product(own.loadings, moments.cross.bottomRows(q));
    place.leftCols(q) = factors.asDiagonal() * unexplained;
    const Vector squares =
        moments.squares - own.loadings.cwiseProduct(moments.cross.topRows(d) + unexplained).rowwise().sum();
    place.col(q + 1) = (squares.cwiseQuotient(own.uniquenesses).array() - moments.count) / 2;
    flat += place.size();
  }
  if (degrees_)
    degrees_->gradient(as<LowRankStatistics>(statistics).tails, lowRankOf(distributions).degrees, flat);
}

}  // namespace mixwell
