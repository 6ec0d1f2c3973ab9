#include "search/runners_up.hpp"

#include <algorithm>
#include <cmath>

#include "search/tuning.hpp"

namespace mixwell {
namespace {

/// Whether two fits are all but one: each component of either has its like in the other.
bool areAlike(const Entry& a, const Entry& b) {
  if (a.candidate != b.candidate || a.status != Entry::Status::running || b.status != a.status) return false;
  const ComponentParameters& from = a.parameters();
  const ComponentParameters& to = b.parameters();
  std::vector<int> left = indicesBelow(to.count());
  for (int i = 0; i < from.count(); ++i) {
    const auto like = std::ranges::find_if(left, [&](int j) {
      const double logRatio = from.logWeight(i) - to.logWeight(j);
      return logRatio * logRatio < tuning::alike &&
             from.components->divergence(i, *to.components, j) < tuning::alike;
    });
    if (like == left.end()) return false;
    left.erase(like);
  }
  return true;
}

}  // namespace

void RunnersUp::consider(Entry loser, const Entry& winner) {
  const Standing standing = loser.standing;
  // A run that is still climbing may be on its way to a maximum that is known already.
  const auto same = [&](const Entry& other) {
    return std::abs(standing.score - other.standing.score) <
               tuning::sameMaximum + tuning::patience / 2 * std::max(standing.pace, other.standing.pace) ||
           areAlike(loser, other);
  };
  if (standing.flaws > 0 || same(winner) || std::ranges::any_of(entries_, same)) return;
  const auto place =
      std::ranges::find_if(entries_, [&](const Entry& other) { return standing.beats(other.standing); });
  entries_.insert(place, std::move(loser));
  if (std::ssize(entries_) >= tuning::contenders) entries_.pop_back();
}

std::vector<const Entry*> RunnersUp::closeTo(const Entry& leader) const {
  std::vector<const Entry*> close;
  for (const Entry& entry : entries_) {
    if (!leader.standing.beats(entry.standing, tuning::closeMaximum)) close.push_back(&entry);
  }
  return close;
}

}  // namespace mixwell
