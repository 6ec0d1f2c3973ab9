#pragma once

#include <list>
#include <vector>

#include "models/mixture/search/entry.hpp"
#include "models/mixture/search/plan.hpp"

namespace mixwell {

/// A line in the table of models tried.
struct Trial {
  Candidate candidate;
  Scores scores;
  double noise = 0;
  /// False if it was dropped before its maximum.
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
  [[nodiscard]] bool empty() const { return entries_.empty(); }

  /// How far `entry` is expected to trail the leader on that many observations, from how far it does on these
  /// rows.
  [[nodiscard]] double lagAt(const Entry& entry, double observations, Criterion criterion) const;
  /// Clears the board for more rows. For each of the plan's choices, the entry that promises most on the
  /// whole table's `observations` is set aside.
  void retire(double observations, const Plan& plan);
  /// Gives up those that were set aside for every choice but the leader's, as starts on these rows.
  std::vector<Entry> recall(const Plan& plan);

  /// A fit for each k and structure, except those that score better than `winner` only by a flaw or by
  /// chance.
  [[nodiscard]] std::vector<Trial> trials(const Entry& winner, Criterion criterion) const;

 private:
  struct Retired {
    Entry start;
    double lag = 0;
  };

  void remember(Entry loser, const Entry& winner);

  std::list<Entry> entries_;
  std::list<Entry> runnersUp_;
  std::list<Retired> retired_;
};

}  // namespace mixwell
