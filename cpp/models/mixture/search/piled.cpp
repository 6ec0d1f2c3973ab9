#include "models/mixture/search/piled.hpp"

#include <algorithm>

namespace mixwell {
namespace {

/// Whether some component's variance in a piled column, given the other columns, is at or near the floor.
bool restsOnFloor(const Entry& fit, const Settings& settings) {
  const Gaussians& gaussians = fit.parameters().gaussians;
  return std::ranges::any_of(settings.profile.piles, [&](const Pile& pile) {
    const Index diagonal = Index{pile.column} * (gaussians.width() + 1);
    return gaussians.precisions.row(diagonal).maxCoeff() * settings.floor[pile.column] > 0.9;
  });
}

}  // namespace

Task<Outcome> searchPastPiles(Crew& crew, const Plan& plan, Observer observer) {
  Settings& settings = crew.store().settings;
  const Vector usualFloor = settings.floor;
  for (const Pile& pile : settings.profile.piles)
    settings.floor[pile.column] = std::max(settings.floor[pile.column], pile.spread * pile.spread);
  Outcome outcome = co_await search(crew, plan, std::move(observer));
  const bool held = restsOnFloor(outcome.winner, settings);
  settings.floor = usualFloor;
  if (!held) co_return outcome;
  std::vector<Entry> starts{Entry::from(outcome.winner.candidate, outcome.winner.parameters())};
  Entry freed = (co_await finishFrom(std::move(starts), crew, plan, {})).winner;
  if (!restsOnFloor(freed, settings)) outcome.winner = std::move(freed);
  co_return outcome;
}

}  // namespace mixwell
