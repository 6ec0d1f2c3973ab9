#include "models/mixture/search/moves.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "gaussian/tally.hpp"
#include "models/mixture/edits.hpp"
#include "models/mixture/health.hpp"
#include "models/mixture/search/tuning.hpp"
#include "numeric/special.hpp"

namespace mixwell {
namespace {

Moments withEmptySlots(const Moments& moments, int count) {
  Moments wider = Moments::zero(moments.width(), moments.count() + count);
  for (int j = 0; j < moments.count(); ++j) wider.absorb(j, moments, j);
  return wider;
}

/// The row, with `filler`'s cells where it has none.
Vector filled(const Eigen::Map<const Vector>& row, const Vector& filler) {
  return row.array().isNaN().select(filler, row);
}

}  // namespace

Moves::Moves(const Entry& fit, const Settings& settings, const Records& rows, Random& random)
    : fit_(fit), settings_(settings), rows_(rows), random_(random) {
  Matrix covariance = fit.parameters().gaussians.pooledCovariance(fit.parameters().weights);
  covariance.diagonal() *= 1 + 1e-6;
  pooled_ = Gaussians::alike(Vector::Zero(covariance.rows()), covariance);
}

/// By Ward's cost of merging them, in the pooled metric.
std::vector<std::pair<int, int>> Moves::closestPairs() const {
  const Moments& moments = fit_.statistics().moments;
  const Matrix means =
      product(pooled_.whitener(0).transpose(), moments.means.colwise() - moments.means.col(0));
  std::vector<std::pair<int, int>> pairs;
  std::vector<double> costs;
  for (int b = 0; b < moments.count(); ++b) {
    for (int a = 0; a < b; ++a) {
      const double size =
          moments.counts[a] * moments.counts[b] / (moments.counts[a] + moments.counts[b] + 1e-300);
      pairs.emplace_back(a, b);
      costs.push_back(size * (means.col(a) - means.col(b)).squaredNorm());
    }
  }
  std::vector<std::pair<int, int>> sorted;
  for (const int i : ascendingOrder(costs)) sorted.push_back(pairs[i]);
  return sorted;
}

/// By their total scatter in the pooled metric: one that covers two clusters is both heavy and wide.
std::vector<int> Moves::widestFirst(const Moments& moments) const {
  std::vector<double> keys(moments.count());
  for (int j = 0; j < moments.count(); ++j) keys[j] = -pooled_.precisions.col(0).dot(moments.scatters.col(j));
  std::vector<int> order = ascendingOrder(keys);
  std::erase_if(order, [&](int j) { return j != order[0] && moments.counts[j] == 0; });
  return order;
}

void Moves::addComponent(Moments& moments, int slot, int rank) {
  std::vector<int> parents = widestFirst(moments);
  std::erase(parents, slot);
  if (rank < std::min(static_cast<int>(parents.size()), tuning::rankedSplits)) {
    split(moments, parents[rank], slot, longestAxis(moments, parents[rank], settings_.profile.localScale));
  } else if (random_.below(2) == 0) {
    const int parent = parents[random_.below(std::ssize(parents))];
    split(moments, parent, slot,
          axisAcross(moments, parent, product(pooled_.whitener(0), random_.normals(moments.width()))));
  } else {
    bear(moments, slot);
  }
}

/// A lighter and narrower copy of a random row's nearest component, at that row.
void Moves::bear(Moments& moments, int slot) {
  const Vector row = filled(rows_.row(random_.below(rows_.size())), settings_.profile.frame.centre);
  std::vector<double> distances(moments.count());
  for (int j = 0; j < moments.count(); ++j) {
    distances[j] = moments.counts[j] > 0 ? pooled_.distance(0, row - moments.means.col(j)) : infinity;
  }
  const int parent = ascendingOrder(distances)[0];
  moments.counts[slot] = tuning::newborn * moments.counts[parent];
  moments.means.col(slot) = row;
  moments.scatters.col(slot) =
      tuning::newborn * power(tuning::newborn, 1 / std::sqrt(moments.width())) * moments.scatters.col(parent);
}

Entry Moves::entryFrom(Moments moments) const {
  Candidate candidate = fit_.candidate;
  candidate.k = moments.count();
  steady(moments, tuning::pseudoRows * settings_.profile.survey.unit());
  return Entry::from(candidate, MixtureStatistics{std::move(moments), fit_.statistics().noiseCount});
}

Entry Moves::rearranged(int rank) {
  Moments moments = fit_.statistics().moments;
  const auto pairs = closestPairs();
  // The ranked splits go with the closest pair. Later ones go with any of the k closest.
  const Index closest = std::min<Index>(std::ssize(pairs), moments.count());
  const auto [into, from] =
      pairs[rank < std::min(tuning::rankedSplits, moments.count() - 1) ? 0 : random_.below(closest)];
  merge(moments, into, from);
  addComponent(moments, from, rank);
  return entryFrom(std::move(moments));
}

Entry Moves::grown(int rank, int count) {
  Moments moments = withEmptySlots(fit_.statistics().moments, count);
  for (int slot = fit_.candidate.k; slot < moments.count(); ++slot) addComponent(moments, slot, rank);
  return entryFrom(std::move(moments));
}

Entry Moves::shrunk(int rank, int count) {
  Moments moments = fit_.statistics().moments;
  std::vector<int> kept(moments.count());
  std::iota(kept.begin(), kept.end(), 0);
  const auto pairs = closestPairs();
  const auto present = [&](int j) { return std::ranges::find(kept, j) != kept.end(); };
  for (std::size_t i = 0; i < pairs.size() && count > 0; ++i) {
    const auto [into, from] = pairs[(i + rank) % pairs.size()];
    if (!present(into) || !present(from)) continue;
    merge(moments, into, from);
    std::erase(kept, from);
    --count;
  }
  return entryFrom(moments.select(kept));
}

Entry Moves::mended() const {
  const std::vector<Health> health =
      diagnose(fit_.parameters(), fit_.statistics(), fit_.candidate.structure, settings_);
  std::vector<int> kept;
  for (int j = 0; j < fit_.candidate.k; ++j) {
    if (health[j] != Health::collapsed) kept.push_back(j);
  }
  return entryFrom(kept.empty() ? fit_.statistics().moments : fit_.statistics().moments.select(kept));
}

Entry Moves::restructured(const Structure& structure) const {
  Entry entry = entryFrom(fit_.statistics().moments);
  entry.candidate.structure = structure;
  return entry;
}

Entry withNoise(const Entry& entry, double count, const NoiseBox& box) {
  Candidate candidate = entry.candidate;
  candidate.noise = count > 0;
  const MixtureParameters& fit = entry.parameters();
  const double noise = count > 0 ? std::min(count / entry.statistics().rowCount(), tuning::mostNoise) : 0;
  return Entry::from(candidate,
                     MixtureParameters{fit.weights * ((1 - noise) / fit.weights.sum()), fit.gaussians, noise,
                                       candidate.noise ? box : NoiseBox{}, fit.degreesOfFreedom});
}

Moves::Unexplained Moves::unexplained(const Records& strays, bool suspicious) const {
  const Gaussians& gaussians = fit_.parameters().gaussians;
  const int d = gaussians.width();
  const double unit = settings_.profile.observationWeightIn(fit_.statistics().rowCount());
  const Vector counts = fit_.statistics().moments.counts / unit;
  Unexplained result{Moments::zero(d, 0)};
  std::vector<Vector> rows;
  std::vector<double> weights;
  // The strays come worst first, so the first that the fit would expect to see ends the count.
  bool explained = false;
  Index farRows = 0;
  for (int i = 0; i < strays.size(); ++i) {
    double expected = 0;
    for (int j = 0; j < gaussians.count() && !explained; ++j) {
      const double distance = gaussians.distance(j, filled(strays.row(i), gaussians.means.col(j)));
      expected += counts[j] * fit_.parameters().falloff(j).shareBeyond(distance);
    }
    explained =
        explained || expected > tuning::strayChance * (1 + result.count * result.count / (unit * unit));
    if (explained && !suspicious) break;
    rows.push_back(filled(strays.row(i), settings_.profile.frame.centre));
    weights.push_back(strays.weight(i));
    if (explained) continue;
    result.count += strays.weight(i);
    ++farRows;
  }

  Matrix points(d, rows.size());
  for (std::size_t i = 0; i < rows.size(); ++i)
    points.col(i) = product(pooled_.whitener(0).transpose(), rows[i] - rows[0]);
  // The squared distance between two rows of one cluster is 2 χ².
  double reach = d;
  while (chiSquaredTail(reach / 2, d) > tuning::strayChance) ++reach;
  const auto near = [&](Index a, Index b) { return (points.col(a) - points.col(b)).squaredNorm() < reach; };
  for (const Index among : {farRows, points.cols()}) {
    while (result.groups.count() < tuning::strayGroups && among > 0) {
      Vector company = Vector::Zero(among);
      for (Index a = 0; a < among; ++a) {
        for (Index b = 0; b < among && weights[a] > 0; ++b) company[a] += near(a, b) ? weights[b] : 0;
      }
      Index centre = 0;
      if (company.maxCoeff(&centre) < 2 * unit) break;
      result.groups = withEmptySlots(result.groups, 1);
      if (among == farRows) ++result.farGroups;
      for (Index b = 0; b < among; ++b) {
        if (!near(centre, b)) continue;
        const double weight = std::exchange(weights[b], 0);
        result.groups.absorb(result.groups.count() - 1,
                             {Vector::Constant(1, weight), rows[b], weight * pooled_.covariances}, 0);
      }
    }
  }
  return result;
}

Entry Moves::adopting(const Moments& groups, int g) const {
  Moments moments = withEmptySlots(fit_.statistics().moments, 1);
  moments.absorb(fit_.candidate.k, groups, g);
  return entryFrom(std::move(moments));
}

std::optional<Entry> Moves::onPile(const Pile& pile) const {
  Moments group = Moments::zero(rows_.width, 1);
  Moments row{Vector(1), Matrix(), Matrix::Zero(group.scatters.rows(), 1)};
  for (int i = 0; i < std::min(rows_.size(), rowsForScales); ++i) {
    if (rows_.row(i)[pile.column] != pile.value) continue;
    row.counts[0] = rows_.weight(i);
    row.means = filled(rows_.row(i), settings_.profile.frame.centre);
    group.absorb(0, row, 0);
  }
  if (group.counts[0] == 0) return std::nullopt;
  group *= pile.share * fit_.statistics().rowCount() / group.counts[0];
  return adopting(group, 0);
}

Entry Moves::adoptingInstead(const Moments& groups, int g) const {
  Moments moments = fit_.statistics().moments;
  const auto [into, from] = closestPairs().front();
  merge(moments, into, from);
  moments.absorb(from, groups, g);
  return entryFrom(std::move(moments));
}

}  // namespace mixwell
