#include "components/edits.hpp"

namespace mixwell {
namespace {

/// Moves that share of component `from`'s rows to component `into`.
void transferRows(ComponentStatistics& statistics, int into, int from, double share) {
  const std::shared_ptr<FactorStatistics> moved = statistics.components->select({from});
  moved->scale(0, share);
  statistics.components.edit().add(into, *moved, 0);
  statistics.components.edit().scale(from, 1 - share);
  Matrix& transitions = statistics.transitions;
  if (transitions.size() == 0) return;
  transitions.row(into) += share * transitions.row(from);
  transitions.row(from) *= 1 - share;
  transitions.col(into) += share * transitions.col(from);
  transitions.col(from) *= 1 - share;
}

}  // namespace

ComponentStatistics withEmptySlots(const ComponentStatistics& statistics, int count) {
  std::vector<int> components = indicesBelow(statistics.count());
  components.resize(components.size() + count);
  ComponentStatistics wider = statistics.select(components);
  for (int slot = statistics.count(); slot < wider.count(); ++slot) {
    wider.components.edit().scale(slot, 0);
    if (wider.transitions.size() == 0) continue;
    wider.transitions.row(slot).setZero();
    wider.transitions.col(slot).setZero();
  }
  return wider;
}

void merge(ComponentStatistics& statistics, int into, int from) { transferRows(statistics, into, from, 1); }

void split(ComponentStatistics& statistics, int j, int slot, Cut cut, const Settings& settings,
           Random& random) {
  transferRows(statistics, slot, j, 0.5);
  settings.factor->separate(statistics.components.edit(), j, slot, cut, random);
  settings.membership->separate(statistics, j, slot, cut);
}

void adopt(ComponentStatistics& statistics, int slot, const FactorStatistics& group, double share) {
  const double count = group.counts()[0];
  Vector pseudoRows = Vector::Zero(statistics.count());
  pseudoRows[slot] = count * share / (1 - share);
  statistics.components.edit().add(slot, group, 0);
  statistics.components.edit().shrink(pseudoRows);
  // In a series, the new state stays put half the time.
  Matrix& transitions = statistics.transitions;
  for (int j = 0; j < transitions.rows(); ++j)
    transitions(slot, j) = transitions(j, slot) = count / 2 / (j == slot ? 1 : statistics.count());
}

void shrink(ComponentStatistics& statistics, double pseudoRows) {
  statistics.components.edit().shrink(Vector::Constant(statistics.count(), pseudoRows));
}

std::optional<ComponentStatistics> partCoincident(const ComponentStatistics& statistics,
                                                  const ComponentParameters& parameters,
                                                  const Settings& settings, bool annealing) {
  if (settings.factor->fixesLocations()) return std::nullopt;
  // Kullback-Leibler divergences. While it is hot, two components that have come close would soon coincide.
  const double near = annealing ? 0.08 : 0.025;
  const Distributions& components = *parameters.components;
  for (int a = 0; a < parameters.count(); ++a) {
    for (int b = 0; b < a; ++b) {
      if (!(components.divergence(b, components, a) <= near)) continue;
      ComponentStatistics parted = statistics;
      merge(parted, b, a);
      const int parent = annealing ? settings.factor->nextToPart(*parted.components) : b;
      if (parent == a) continue;
      Random random(a);
      split(parted, parent, a, annealing ? Cut::narrow : Cut::longest, settings, random);
      // Rows that are all alike cannot be cut.
      const SharedDistributions halves = settings.factor->centredOn(*parted.components, Metric::overall);
      if (halves->divergence(a, *halves, parent) > 1e-12) return parted;
    }
  }
  return std::nullopt;
}

}  // namespace mixwell
