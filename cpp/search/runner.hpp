#pragma once

#include <functional>
#include <vector>

#include "search/plan.hpp"
#include "search/workspace.hpp"

namespace mixwell {

/// How many further runs are made. The search itself depends on none of these.
namespace further {

/// The passes that a run is expected to take.
inline constexpr double passesOfRun = 100;
/// What they may cost where their number is the fit's to choose, in floating-point operations.
inline constexpr double work = 1e10;
/// The most fresh starts that `starts: 'auto'` makes, and the most that may be asked for.
inline constexpr int usualStarts = 50;
inline constexpr int maxStarts = 10000;
/// Runs that end within this many tolerances of each other have reached the same maximum.
inline constexpr double toleranceOfMaximum = 5;
/// A random start gives each component this many rows more than there are numeric columns, and is drawn
/// towards the pooled estimate by as many.
inline constexpr int spareRows = 3;
/// The most fresh starts of k-means.
inline constexpr int partitionStarts = 60;

}  // namespace further

/// Runs entries to the user's tolerance once a search is over. Unlike a `Racer`, it drops none of them.
class Runner {
 public:
  /// Hears which share of some work is done.
  using Listener = std::function<void(double fraction)>;

  /// The runs of k-means are `partitions`. Each is sound, even with a component of one row.
  Runner(Workspace& workspace, const Plan& plan, bool partitions);

  [[nodiscard]] Workspace& workspace() const { return workspace_; }
  [[nodiscard]] const Plan& plan() const { return plan_; }
  [[nodiscard]] const RunRules& rules() const { return rules_; }
  [[nodiscard]] bool isOutOfTime() const { return plan_.run.deadline.hasPassed(); }
  [[nodiscard]] int sampleRows() const { return workspace_.sample().records().size(); }
  [[nodiscard]] int allRows() const { return workspace_.settings().profile.survey.rows; }

  /// `count` starts that owe nothing to any fit. Each `first` gives others.
  [[nodiscard]] std::vector<Entry> freshStarts(const Candidate& candidate, int first, int count) const;
  /// How many runs on that many rows are worth making, from `least` to `most`.
  [[nodiscard]] int affordable(const Candidate& candidate, int rows, int least, int most) const;

  /// Runs the entries on the sample, where the workers share them.
  Task<std::vector<Entry>> onSample(std::vector<Entry> entries);
  /// Takes entries that have ended on the sample on to all the rows, if there are more.
  Task<std::vector<Entry>> onAllRows(std::vector<Entry> entries);
  /// Does both. As in the search, components are kept from shrinking onto a pile.
  Task<std::vector<Entry>> toEnd(std::vector<Entry> entries);

  /// Runs whose objectives differ by less have reached the same maximum.
  [[nodiscard]] double resolution() const;
  /// Whether `entry` has fewer flaws than `other`, or as many and an objective that is higher by `margin`.
  [[nodiscard]] bool isBetter(const Entry& entry, const Entry& other, double margin) const;
  /// Puts the best of `entries` in the place of `best`, if it is better by more than the tolerance.
  void keepBest(const std::vector<Entry>& entries, Entry& best) const;

 private:
  Workspace& workspace_;
  const Plan& plan_;
  RunRules rules_;
  bool partitions_;
};

}  // namespace mixwell
