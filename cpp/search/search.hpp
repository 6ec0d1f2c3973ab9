#pragma once

#include <vector>

#include "search/racer.hpp"

namespace mixwell {

struct Outcome {
  /// Finished, and scored on all the rows.
  Entry winner;
  /// Empty unless there was a choice.
  std::vector<Trial> trials;
  /// Whether the search stopped at its budget while it was still finding better fits.
  bool cutShort = false;
};

/// Finds the best proper maximum for one k and one form. Varied starts race on a subsample, and the winner
/// goes on to more rows. It knows no family and no model, and all its work is done in rounds of entries, each
/// with its own seed and a budget in passes. `FullSearch` adds moves, and the choice of a model.
class Search {
 public:
  /// The workspace must hold a sample as large as the plan's last level.
  Search(Workspace& workspace, const Plan& plan, const Observer& observer);
  virtual ~Search() = default;

  Task<Outcome> run();
  /// Runs each of `starts` on all the rows instead, and gives the best.
  Task<Outcome> runFrom(std::vector<Entry> starts);

 protected:
  /// Fills the leaderboard from fresh starts. Returns whether most of them agreed with the best.
  virtual Task<bool> open();
  /// The fits that go on from the last subsample to the present rows.
  virtual std::vector<Entry> contenders() { return {leaderboard().leader().afresh()}; }
  /// Runs the leaders on until one has finished and still leads.
  virtual Task<> settle() { return racer_.settle(); }
  /// Looks for better fits than the leader's on the present rows, which are the `last` if there are no more.
  virtual Task<> improve(bool /*last*/) { co_return; }
  /// Takes the winner off the leaderboard.
  virtual Outcome outcome() { return {leaderboard().takeLeader()}; }

  /// `count` fresh starts for one candidate, from recipe `first` on.
  void addStarts(const Candidate& candidate, int first, int count, std::vector<Entry>& entries);
  /// The same, with noise as the plan says. If that is the search's to choose, `withNoise` more starts have
  /// it.
  void addStarts(int k, Form form, int first, int count, int withNoise, std::vector<Entry>& entries);
  /// If so, the search tries nothing new, and only scores its leader on all the rows.
  [[nodiscard]] bool isOutOfTime() const { return plan_.run.deadline.hasPassed(); }
  [[nodiscard]] Leaderboard& leaderboard() { return racer_.leaderboard(); }
  [[nodiscard]] const Settings& settings() const { return workspace_.settings(); }

  Workspace& workspace_;
  /// Its form may be simpler than the one that is wanted.
  Plan plan_;
  Racer racer_;
  Random random_;
  /// The size of the first subsample, and whether there are signs of several maxima.
  int firstRows_ = 0;
  bool rugged_ = false;
  /// Whether noise is the search's to choose, and has not been found wanting on the present rows.
  bool mayAddNoise_ = false;

 private:
  Task<> settleSoundly();
  /// Throws if every run has collapsed.
  void requireSoundLeader();

  Form wanted_;
  bool hasSeveralStarts_ = true;
};

}  // namespace mixwell
