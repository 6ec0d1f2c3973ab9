#pragma once

#include "search/search.hpp"

namespace mixwell {

/// The whole search: it also chooses k, the form and noise, and improves on its leader with moves.
Task<Outcome> search(Workspace& workspace, const Plan& plan, Observer observer);

/// Runs each of `starts` on all the rows, and gives the best, by the same rules of choice.
Task<Outcome> chooseAmong(std::vector<Entry> starts, Workspace& workspace, const Plan& plan,
                          Observer observer);

/// The best of a few short runs of plain EM on the sample, for a variant that has no second try.
Task<ComponentParameters> bestOnSample(Candidate candidate, Seed seed, Workspace& workspace,
                                       Deadline deadline);

}  // namespace mixwell
