#pragma once

#include <utility>
#include <vector>

#include "models/mixture/search/entry.hpp"

namespace mixwell {

/// New starts next to a fit: the split-and-merge moves of Ueda, Nakano, Ghahramani and Hinton (2000),
/// and their halves, which change k. Of each kind, the lowest `rank`s are the most promising, and later
/// ones are drawn at random.
class Moves {
 public:
  /// `rows` are those among which a new component may be born.
  Moves(const Entry& fit, const Settings& settings, const Records& rows, Random& random);

  /// Two components become one, and another becomes two.
  Entry rearranged(int rank);
  /// With `count` more components.
  Entry grown(int rank, int count);
  /// With `count` fewer.
  Entry shrunk(int rank, int count);
  /// Without its collapsed components.
  [[nodiscard]] Entry mended() const;
  Entry restructured(const Structure& structure) const;

  /// The groups among the `strays` that the fit does not account for: a component for each. Also gives how
  /// many such rows there are, in groups or not. If `suspicious`, groups are then sought among the other
  /// strays, since a component can stretch over a small cluster and leave none of its rows far out.
  struct Unexplained {
    Moments groups;
    double count = 0;
    /// The first so many groups are of rows that the fit does not account for.
    int farGroups = 0;
  };
  [[nodiscard]] Unexplained unexplained(const Records& strays, bool suspicious) const;
  /// With a further component on the rows of a pile, if the sample has any.
  std::optional<Entry> onPile(const Pile& pile) const;
  /// With group `g` as a further component, or in the place of one of the closest pair, which are merged.
  Entry adopting(const Moments& groups, int g) const;
  Entry adoptingInstead(const Moments& groups, int g) const;

 private:
  [[nodiscard]] std::vector<std::pair<int, int>> closestPairs() const;
  [[nodiscard]] std::vector<int> widestFirst(const Moments& moments) const;
  /// Fills the empty `slot` from the component of that `rank`.
  void addComponent(Moments& moments, int slot, int rank);
  void bear(Moments& moments, int slot);
  [[nodiscard]] Entry entryFrom(Moments moments) const;

  const Entry& fit_;
  const Settings& settings_;
  const Records& rows_;
  Random& random_;
  Gaussians pooled_;
};

/// The fit with noise of about `count` rows in `box`, or without any if that is 0.
Entry withNoise(const Entry& fit, double count, const NoiseBox& box);

}  // namespace mixwell
