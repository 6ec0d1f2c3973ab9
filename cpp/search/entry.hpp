#pragma once

#include <cstdint>
#include <tuple>

#include "components/variant.hpp"
#include "em/criterion.hpp"
#include "em/race.hpp"
#include "em/run.hpp"
#include "search/seeder.hpp"

namespace mixwell {

/// One run in a search. It is plain data, so any worker can take it further.
struct Entry {
  /// What it holds so far.
  enum class Status : std::uint8_t { seed, statistics, parameters, running, failed };

  Candidate candidate;
  Status status = Status::seed;
  int recipe = 0;
  Seed seed = 0;
  RunState<ComponentModel> state;
  Scores scores;
  /// The part of the log-likelihood that is an artefact of rounding or repeats, and counts for nothing in the
  /// search.
  double artefact = 0;
  /// The scores without that part, and in independent observations. The standing follows from them.
  Scores evidence;
  Standing standing;
  /// It has run to the user's tolerance.
  bool polished = false;

  static Entry from(const Candidate& candidate, ComponentStatistics statistics);
  static Entry from(const Candidate& candidate, ComponentParameters parameters);

  /// After a collapse with no floor, or if there was no time to begin it. Any other entry beats it.
  void markFailed() {
    status = Status::failed;
    standing = {.finished = true};
  }
  /// Leaves it with the listed components, in that order.
  void keepComponents(const std::vector<int>& which);

  [[nodiscard]] const ComponentParameters& parameters() const { return state.point.parameters; }
  [[nodiscard]] const ComponentStatistics& statistics() const { return state.point.statistics; }
  [[nodiscard]] FitView view() const { return viewOf(parameters(), statistics(), candidate.form); }
  /// The fit as a start on other rows.
  [[nodiscard]] Entry afresh() const { return from(candidate, parameters()); }

  auto fields() {
    return std::tie(candidate, status, recipe, seed, state, scores, artefact, evidence, standing);
  }
};

/// How entries are run and ranked.
struct RunRules {
  RunOptions run;
  Criterion criterion = Criterion::bic;
  /// The user asked for noise, so it need not hold true outliers.
  bool noiseRequired = false;
  /// There is one k and one form, so a prior's density compares across entries.
  bool rankByObjective = false;
  bool choosesForm = false;

  auto fields() { return std::tie(run, criterion, noiseRequired, rankByObjective, choosesForm); }
};

/// What a run needs besides its entry. Seeds need rows that are at hand; passes do not.
struct RunInputs {
  const Settings& settings;
  const Variant& variant;
  Pass<ComponentModel> pass;
  const Seeder* seeder = nullptr;
};

/// The parameters from which an entry that is not yet running starts.
Task<ComponentParameters> startOf(const Entry& entry, const RunInputs& inputs);

/// Runs an entry for about `passes` more passes, and judges it. A collapse with no floor fails the entry.
Task<Entry> advance(Entry entry, const RunInputs& inputs, const RunRules& rules, int passes);

/// Whether it is too late to begin `entry`: the deadline has passed, and one of its `rivals` is running.
bool comesTooLate(const Entry& entry, const std::vector<Entry>& rivals, const RunRules& rules);

/// The scores at the entry's last point.
Scores scoresOf(const Entry& entry, const Settings& settings, const Variant& variant);

/// Works out the scores and the standing from the entry's state.
void judge(Entry& entry, const RunInputs& inputs, const RunRules& rules);

}  // namespace mixwell
