#pragma once

#include <list>
#include <vector>

#include "models/mixture/search/entry.hpp"

namespace mixwell {

/// A line in the table of models tried.
struct Trial {
  Candidate candidate;
  Scores scores;
  double noise = 0;
  /// False if it was dropped early, or its scores are estimated from a subsample.
  bool converged = false;
};

/// The best entry so far of each candidate, on one set of rows.
class Board {
 public:
  /// Keeps the entry if it is its candidate's best.
  void record(Entry entry);
  /// Takes the leader off the board, to be run further.
  Entry takeLeader();
  void dropNoise();

  /// Best first. The pointers last until the board next changes.
  [[nodiscard]] std::vector<const Entry*> ranking() const;
  [[nodiscard]] const Entry& leader() const;
  /// The best with `k` components, and the best of a candidate; or null.
  [[nodiscard]] const Entry* bestWith(int k, bool withNoise = true) const;
  [[nodiscard]] const Entry* find(const Candidate& candidate) const;
  /// The next best maxima, which lost to others of their own candidate.
  [[nodiscard]] const std::list<Entry>& runnersUp() const { return runnersUp_; }
  /// The best score of a proper run that lost to one of its own candidate, and was not alike.
  [[nodiscard]] double nearestRival() const { return nearestRival_; }
  [[nodiscard]] bool empty() const { return entries_.empty(); }

  /// How far `entry` is expected to trail the leader on `rowCount` rows, from how far it does on these.
  [[nodiscard]] double lagAt(const Entry& entry, double rowCount, Criterion criterion) const;
  /// Clears the board for more rows. What each candidate achieved is remembered as its lag behind the leader.
  void retire(double finalRowCount, Criterion criterion);

  /// A fit for each k and structure, except those that score better than `winner` only by a flaw.
  [[nodiscard]] std::vector<Trial> trials(const Entry& winner, Criterion criterion) const;

 private:
  struct Retired {
    Trial trial;
    double lag = 0;
  };

  void remember(Entry loser, const Entry& winner);

  std::list<Entry> entries_;
  std::list<Entry> runnersUp_;
  double nearestRival_ = infinity;
  std::vector<Retired> retired_;
};

}  // namespace mixwell
