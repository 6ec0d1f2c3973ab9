#pragma once

#include <cstdint>
#include <tuple>

#include "em/race.hpp"
#include "em/run.hpp"
#include "models/mixture/criterion.hpp"
#include "models/mixture/model.hpp"
#include "models/mixture/starts.hpp"

namespace mixwell {

/// One run in a search. It is plain data, so any worker can take it further.
struct Entry {
  /// What it holds so far.
  enum class Stage : std::uint8_t { seed, statistics, parameters, running, failed };

  Candidate candidate;
  Stage stage = Stage::seed;
  int recipe = 0;
  Seed seed = 0;
  /// Its start first settles under one covariance, with which a component of few rows can grow.
  bool beginsTied = false;
  RunState<MixtureModel> state;
  Scores scores;
  /// The part of the log-likelihood that is an artefact of rounding or repeats, and counts for nothing in the
  /// search.
  double excess = 0;
  /// The scores without that excess, and in independent observations. The standing follows from them.
  Scores evidence;
  Standing standing;
  /// It has run to the user's tolerance.
  bool polished = false;

  static Entry from(const Candidate& candidate, MixtureStatistics statistics) {
    return {.candidate = candidate,
            .stage = Stage::statistics,
            .state = {.point = {.statistics = std::move(statistics)}}};
  }
  static Entry from(const Candidate& candidate, MixtureParameters parameters) {
    return {.candidate = candidate,
            .stage = Stage::parameters,
            .state = {.point = {.parameters = std::move(parameters)}}};
  }

  /// After a collapse with no floor. Any other entry beats it.
  void markFailed() {
    stage = Stage::failed;
    standing = {.finished = true};
  }

  [[nodiscard]] const MixtureParameters& parameters() const { return state.point.parameters; }
  [[nodiscard]] const MixtureStatistics& statistics() const { return state.point.statistics; }

  auto fields() {
    return std::tie(candidate, stage, recipe, seed, beginsTied, state, scores, excess, evidence, standing);
  }
};

/// How entries are run and ranked.
struct Terms {
  RunOptions run;
  Criterion criterion = Criterion::bic;
  /// The user asked for noise, so it need not hold true outliers.
  bool noiseRequired = false;
  /// There is one k and one structure, so a prior's density compares across entries.
  bool rankByObjective = false;
  bool choosesStructure = false;

  auto fields() { return std::tie(run, criterion, noiseRequired, rankByObjective, choosesStructure); }
};

/// The rows that an entry runs on. Seeds need rows that are at hand; passes do not.
struct Ground {
  const Settings& settings;
  Pass<MixtureModel> pass;
  const Seeder* seeder = nullptr;
  const Rows* rows = nullptr;
};

/// The parameters from which an entry that is not yet running starts.
Task<MixtureParameters> startOf(const Entry& entry, const Ground& ground);

/// Works out the scores and the standing from the entry's state.
void judge(Entry& entry, const Settings& settings, const Terms& terms);

/// Whether two fits are all but one: each component of either has its like in the other.
bool areAlike(const Entry& a, const Entry& b);

/// Runs an entry for about `passes` more passes, and judges it. A collapse with no floor fails the entry.
Task<Entry> advance(Entry entry, const Ground& ground, const Terms& terms, int passes);

}  // namespace mixwell
