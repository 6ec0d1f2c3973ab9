#pragma once

#include "em/restarts.hpp"
#include "models/hmm/starts.hpp"
#include "models/mixture/search/plan.hpp"

namespace mixwell {

/// What a search is to find, and where.
struct HmmQuest {
  const Rows& rows;
  const Sequences& sequences;
  const Settings& settings;
  const HmmSeeder& seeder;
  /// Without noise.
  Candidate candidate;
  NoiseUse noise = NoiseUse::automatic;
  /// 0 leaves the number of starts to the search, which then also makes moves.
  int restarts = 0;
  Seed seed = 0;
  RunOptions run;
  /// Hears only of runs on the whole series.
  Restarts<HmmModel>::Observer observer;
};

/// Finds the best proper maximum. Varied starts race on an excerpt of the series, and the best go on to
/// the whole. At a poor maximum, one state stands for two and another is spare. So while the fit has a
/// state to spare, it is moved: two are merged, and each of the others is tried in two halves.
/// If far rows have taken a state or stretched one, the search is made again with noise.
Task<RunState<HmmModel>> searchHmm(const HmmQuest& quest);

}  // namespace mixwell
