#include "models/mixture/search/board.hpp"

#include <algorithm>
#include <cmath>

#include "models/mixture/search/moves.hpp"
#include "numeric/edition.hpp"

namespace mixwell {
namespace {

Trial trialOf(const Entry& entry) {
  return {entry.candidate, entry.scores, entry.parameters().noise,
          entry.state.converged() ||
              (entry.state.trace.size() > 2 && tuning::patience * entry.standing.pace < tuning::tie)};
}

/// Whether two entries stand for the same k or, where k is given, the same structure.
bool isSameChoice(const Entry& a, const Entry& b, const Plan& plan) {
  return plan.choosesCount() ? a.candidate.k == b.candidate.k
                             : a.candidate.structure == b.candidate.structure;
}

}  // namespace

void Board::record(Entry entry) {
  // A criterion chooses between candidates. Within one, the higher maximum wins whatever the criterion.
  // An unfinished entry may yet collapse, so it never puts out a finished one.
  const auto outdoes = [](const Entry& a, const Entry& b) {
    if (a.candidate != b.candidate || (b.standing.finished && !a.standing.finished)) return false;
    return a.standing.flaws != b.standing.flaws
               ? a.standing.flaws < b.standing.flaws
               : a.state.point.objective - a.excess >= b.state.point.objective - b.excess;
  };
  for (auto rival = entries_.begin(); rival != entries_.end();) {
    if (outdoes(*rival, entry)) return remember(std::move(entry), *rival);
    if (!outdoes(entry, *rival)) {
      ++rival;
      continue;
    }
    remember(std::move(*rival), entry);
    rival = entries_.erase(rival);
  }
  entries_.push_back(std::move(entry));
}

void Board::remember(Entry loser, const Entry& winner) {
  if (!wholeLibrary) return;
  const Standing standing = loser.standing;
  // A run that is still climbing may be on its way to a maximum that is known already.
  const auto same = [&](const Entry& other) {
    return std::abs(standing.score - other.standing.score) <
               tuning::sameMaximum + tuning::patience / 2 * std::max(standing.pace, other.standing.pace) ||
           areAlike(loser, other);
  };
  if (standing.flaws > 0 || same(winner) || std::ranges::any_of(runnersUp_, same)) return;
  const auto place =
      std::ranges::find_if(runnersUp_, [&](const Entry& other) { return standing.beats(other.standing); });
  runnersUp_.insert(place, std::move(loser));
  if (std::ssize(runnersUp_) >= tuning::contenders) runnersUp_.pop_back();
}

Entry Board::takeLeader() {
  const auto place = std::ranges::find(entries_, &leader(), [](const Entry& entry) { return &entry; });
  Entry entry = std::move(*place);
  entries_.erase(place);
  return entry;
}

void Board::dropNoise() {
  for (auto* list : {&entries_, &runnersUp_})
    list->remove_if([](const Entry& entry) { return entry.candidate.noise; });
  for (Retired& old : retired_) {
    if (old.start.candidate.noise) old.start = withNoise(old.start, 0, {});
  }
}

const Entry& Board::leader() const {
  return *std::ranges::min_element(
      entries_, [](const Entry& a, const Entry& b) { return a.standing.beats(b.standing); });
}

std::vector<const Entry*> Board::ranking() const {
  std::vector<const Entry*> ranked;
  for (const Entry& entry : entries_) {
    const auto beats = [](const Entry* a, const Entry* b) { return a->standing.beats(b->standing); };
    ranked.insert(std::ranges::upper_bound(ranked, &entry, beats), &entry);
  }
  return ranked;
}

const Entry* Board::bestWith(int k, bool withNoise) const {
  const Entry* best = nullptr;
  for (const Entry& entry : entries_) {
    if (entry.candidate.k != k || (entry.candidate.noise && !withNoise) ||
        entry.stage == Entry::Stage::failed)
      continue;
    if (best == nullptr || entry.standing.beats(best->standing)) best = &entry;
  }
  return best;
}

const Entry* Board::find(const Candidate& candidate) const {
  const Entry* best = nullptr;
  for (const Entry& entry : entries_) {
    if (entry.candidate == candidate && (best == nullptr || entry.standing.beats(best->standing)))
      best = &entry;
  }
  return best;
}

double Board::lagAt(const Entry& entry, double observations, Criterion criterion) const {
  // A fit's log-likelihood is too high by half its parameter count. Only the rest grows with the rows.
  const auto projected = [&](const Scores& scores) {
    const double growth = observations / scores.rowCount;
    const double optimism = 0.5 * scores.parameterCount;
    return Scores{growth * (scores.logLikelihood - optimism) + optimism, growth * scores.ambiguity,
                  scores.parameterCount, observations}
        .value(criterion);
  };
  return projected(entry.evidence) - projected(leader().evidence);
}

void Board::retire(double observations, const Plan& plan) {
  for (const Entry& entry : entries_) {
    if (!wholeLibrary || !plan.chooses() || entry.standing.flaws > 0 ||
        entry.candidate.k > plan.counts.back())
      continue;
    const double lag = lagAt(entry, observations, plan.criterion);
    const auto old = std::ranges::find_if(
        retired_, [&](const Retired& other) { return isSameChoice(other.start, entry, plan); });
    if (old != retired_.end() && old->lag <= lag) continue;
    (old != retired_.end() ? *old : retired_.emplace_back()) = {
        Entry::from(entry.candidate, entry.parameters()), lag};
  }
  entries_.clear();
  runnersUp_.clear();
}

std::vector<Entry> Board::recall(const Plan& plan) {
  std::vector<Entry> starts;
  for (Retired& old : std::exchange(retired_, {})) {
    if (!isSameChoice(old.start, leader(), plan)) starts.push_back(std::move(old.start));
  }
  return starts;
}

std::vector<Trial> Board::trials(const Entry& winner, Criterion criterion) const {
  std::vector<Trial> all{trialOf(winner)};
  for (const Entry& entry : entries_) {
    const bool spurious = entry.scores.value(criterion) < winner.scores.value(criterion);
    const bool flawedNoise = entry.candidate.noise && entry.standing.flaws > winner.standing.flaws;
    if (std::isfinite(entry.standing.score) && !spurious && !flawedNoise) all.push_back(trialOf(entry));
  }
  std::vector<double> places;
  places.reserve(all.size());
  const std::vector<Structure> structures = Structure::all(2);
  for (const Trial& trial : all) {
    places.push_back(
        trial.candidate.k * 100.0 +
        static_cast<double>(std::ranges::find(structures, trial.candidate.structure) - structures.begin()));
  }
  std::vector<Trial> table;
  double lastPlace = 0;
  for (const int i : ascendingOrder(places)) {
    if (std::exchange(lastPlace, places[i]) != places[i]) {
      table.push_back(all[i]);
    } else if (all[i].scores.value(criterion) < table.back().scores.value(criterion)) {
      table.back() = all[i];
    }
  }
  return table;
}

}  // namespace mixwell
