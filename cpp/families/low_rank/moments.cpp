#include "families/low_rank/moments.hpp"

#include <algorithm>
#include <cmath>

namespace mixwell {

LatentMoments LatentMoments::zero(int width, int rank) {
  return {0, 0, Vector::Zero(width + rank), Vector::Zero(width), Matrix::Zero(width + rank, rank)};
}

LatentMoments LatentMoments::of(const LowRank& component, double count) {
  const int d = component.width();
  LatentMoments moments{1, 1, component.mean, component.variances(), Matrix(d, 0)};
  moments.raiseRank(component.rank());
  moments.cross.topRows(d) = component.loadings;
  moments.scale(count);
  return moments;
}

void LatentMoments::raiseRank(int higher) {
  const int before = rank();
  if (higher <= before) return;
  LatentMoments wider = zero(width(), higher);
  wider.mean.head(mean.size()) = mean;
  wider.cross.topLeftCorner(cross.rows(), before) = cross;
  for (int f = before; f < higher; ++f) wider.cross(width() + f, f) = count;
  mean = std::move(wider.mean);
  cross = std::move(wider.cross);
}

void LatentMoments::turnTowards(const LatentMoments& other) {
  const int d = width();
  const Matrix rotation = nearestRotation(cross.topRows(d), other.cross.topRows(d), squares + other.squares);
  cross = product(cross, rotation);
  cross.bottomRows(rank()) = crossProduct(rotation, cross.bottomRows(rank()));
  mean.tail(rank()) = crossProduct(rotation, mean.tail(rank()));
}

void LatentMoments::absorb(LatentMoments other) {
  raiseRank(other.rank());
  other.raiseRank(rank());
  if (basis == 0 || count == 0) basis = other.basis;
  if (other.basis != 0 && other.basis != basis) other.turnTowards(*this);
  count += other.count;
  blendScatter(1, 1, other);
  if (other.weight == 0) return;
  const double before = std::exchange(weight, weight + other.weight);
  if (before == 0) {
    mean = other.mean;
    return;
  }
  const Vector step = other.mean - mean;
  addOuterProduct(before * (other.weight / weight), step);
  mean += other.weight / weight * step;
}

void LatentMoments::addOuterProduct(double factor, const Vector& v) {
  squares = (squares + factor * v.head(width()).cwiseAbs2()).cwiseMax(0);
  for (int f = 0; f < rank(); ++f) cross.col(f) += factor * v[width() + f] * v;
}

void LatentMoments::recentre(const Vector& centre) {
  mean.head(width()) -= centre;
  addOuterProduct(weight, mean);
  mean.setZero();
  mean.head(width()) = centre;
}

void LatentMoments::blendScatter(double own, double theirs, const LatentMoments& other) {
  raiseRank(other.rank());
  squares = own * squares + theirs * other.squares;
  cross = own * cross + theirs * other.cross;
}

void LatentMoments::scale(double factor) {
  count *= factor;
  weight *= factor;
  scaleScatter(factor);
}

Matrix LatentMoments::loadings() const {
  const std::optional<Inverse> factors = invertPositive(cross.bottomRows(rank()) / count);
  if (!factors) return Matrix::Zero(width(), rank());
  return product(cross.topRows(width()) / count, factors->whitener);
}

LowRankStatistics::LowRankStatistics(std::vector<LatentMoments> own)
    : moments(std::move(own)), tails{Vector(moments.size()), Matrix::Zero(Tails::sumCount, moments.size())} {
  for (int j = 0; j < count(); ++j) tails.counts[j] = moments[j].count;
}

std::shared_ptr<FactorStatistics> LowRankStatistics::select(const std::vector<int>& which) const {
  std::vector<LatentMoments> selected;
  selected.reserve(which.size());
  for (const int j : which) selected.push_back(moments[j]);
  return std::make_shared<LowRankStatistics>(std::move(selected),
                                             Tails{tails.counts(which), selectColumns(tails.sums, which)});
}

void LowRankStatistics::add(int j, const FactorStatistics& other, int from) {
  moments[j].absorb(latentMomentsOf(other)[from]);
  tails.counts[j] = moments[j].count;
  tails.sums.col(j) += as<LowRankStatistics>(other).tails.sums.col(from);
}

void LowRankStatistics::scale(int j, double factor) {
  moments[j].scale(factor);
  tails.counts[j] = moments[j].count;
  tails.sums.col(j) *= factor;
}

LatentMoments LowRankStatistics::pooled() const {
  LatentMoments all = LatentMoments::zero(moments[0].width(), 0);
  for (LatentMoments own : moments) {
    own.weight = 0;
    all.absorb(std::move(own));
  }
  if (all.count > 0) all.scale(1 / all.count);
  return all;
}

void LowRankStatistics::shrink(const Vector& pseudoRows) {
  const LatentMoments typical = pooled();
  for (int j = 0; j < count(); ++j) {
    if (pseudoRows[j] == 0) continue;
    LatentMoments& own = moments[j];
    const double sliver = 1e-3 * pseudoRows[j];
    const double share = std::max(own.count, sliver) / (own.count + pseudoRows[j]);
    own.blendScatter(share, share * pseudoRows[j], typical);
    if (own.count < sliver) tails.counts[j] = own.count = own.weight = sliver;
  }
}

void LowRankStatistics::archive(Archive& archive) {
  archive(moments);
  archive(tails);
}

}  // namespace mixwell
