#include "search/runner.hpp"

#include <algorithm>

#include "components/edits.hpp"

namespace mixwell {
namespace {

double workOfRun(const Settings& settings, const Candidate& candidate, int rows) {
  return further::passesOfRun * (rows + tuning::overheadRows) * settings.workPerRow(candidate);
}

/// A start in which each component is estimated from a few rows that are drawn at random.
Entry fromRandomRows(const Candidate& candidate, Seed seed, const Workspace& workspace) {
  const Records& sample = workspace.sample().records();
  Random random(seed);
  Records rows;
  std::vector<int> labels(candidate.k * (further::spareRows + workspace.settings().schema.numericWidth()));
  for (int i = 0; i < std::ssize(labels); ++i) {
    rows.add(sample, random.below(sample.size()));
    labels[i] = i % candidate.k;
  }
  rows.weights.clear();
  ComponentStatistics statistics{workspace.settings().factor->summarize(rows, labels, candidate.k)};
  shrink(statistics, further::spareRows);
  if (candidate.noise) statistics.noiseCount = 1;
  return Entry::from(candidate, std::move(statistics));
}

}  // namespace

Runner::Runner(Workspace& workspace, const Plan& plan, bool partitions)
    : workspace_(workspace),
      plan_(plan),
      rules_{plan.run, plan.criterion, plan.noise == NoiseUse::always, !plan.chooses(),
             plan.forms.size() > 1},
      partitions_(partitions) {}

std::vector<Entry> Runner::freshStarts(const Candidate& candidate, int first, int count) const {
  const Seed stream = deriveSeed(plan_.seed, 2);
  std::vector<Entry> starts;
  for (int i = first; i < first + count; ++i) {
    const Seed seed = deriveSeed(stream, i);
    // k-means++ favours rows that are far apart, which suits k-means, but leads to few of a mixture's maxima.
    // Only its first recipe measures distance as k-means does.
    starts.push_back(partitions_ || i % 2 == 0
                         ? Entry{.candidate = candidate, .recipe = partitions_ ? 0 : i / 2, .seed = seed}
                         : fromRandomRows(candidate, seed, workspace_));
  }
  return starts;
}

int Runner::affordable(const Candidate& candidate, int rows, int least, int most) const {
  const double runs = further::work / workOfRun(workspace_.settings(), candidate, rows);
  return static_cast<int>(std::clamp<double>(runs, least, most));
}

Task<std::vector<Entry>> Runner::onSample(std::vector<Entry> entries) {
  double work = 0;
  for (const Entry& entry : entries) work += workOfRun(workspace_.settings(), entry.candidate, sampleRows());
  EntriesJob job{std::move(entries), rules_, sampleRows(), plan_.run.maxIterations + 1};
  entries = co_await workspace_.advance(std::move(job), work);
  for (const Entry& entry : entries)
    workspace_.passesMade += (1.0 + entry.state.iterations) * sampleRows() / allRows();
  co_return entries;
}

Task<std::vector<Entry>> Runner::onAllRows(std::vector<Entry> entries) {
  for (Entry& entry : entries) {
    if (sampleRows() >= allRows() || entry.status == Entry::Status::failed) continue;
    const RunInputs inputs = workspace_.onShards(entry.candidate.form, true);
    entry = co_await advance(entry.afresh(), inputs, rules_, plan_.run.maxIterations + 1);
    workspace_.passesMade += 1 + entry.state.iterations;
  }
  co_return entries;
}

Task<std::vector<Entry>> Runner::toEnd(std::vector<Entry> entries) {
  const Factor& factor = *workspace_.settings().factor;
  const auto restsOnPile = [&](const Entry& entry) {
    return entry.status == Entry::Status::failed ||
           factor.restsOnPile(*entry.parameters().components, entry.candidate.form);
  };
  for (Entry& entry : entries) entry.candidate.form.guarded = factor.needsGuard();
  entries = co_await onAllRows(co_await onSample(std::move(entries)));
  for (Entry& entry : entries) {
    const bool held = factor.needsGuard() && entry.status != Entry::Status::failed && restsOnPile(entry);
    entry.candidate.form.guarded = false;
    if (!held) continue;
    const RunInputs inputs = workspace_.onShards(entry.candidate.form, true);
    Entry freed = co_await advance(entry.afresh(), inputs, rules_, plan_.run.maxIterations + 1);
    if (!restsOnPile(freed) && freed.standing.flaws <= entry.standing.flaws) entry = std::move(freed);
  }
  co_return entries;
}

double Runner::resolution() const {
  return std::max(further::toleranceOfMaximum * plan_.run.tolerance,
                  0.01 * workspace_.settings().profile.survey.unit());
}

bool Runner::isBetter(const Entry& entry, const Entry& other, double margin) const {
  if (entry.status == Entry::Status::failed) return false;
  if (other.status == Entry::Status::failed) return true;
  const double gain = entry.state.point.objective - other.state.point.objective;
  if (partitions_) return gain > margin;
  if (entry.standing.flaws != other.standing.flaws) return entry.standing.flaws < other.standing.flaws;
  return gain - entry.artefact + other.artefact > margin;
}

void Runner::keepBest(const std::vector<Entry>& entries, Entry& best) const {
  for (const Entry& entry : entries) {
    // Of two fits that are equally flawed, the likelier has only collapsed further.
    if (!partitions_ && entry.standing.flaws > 0 && entry.standing.flaws >= best.standing.flaws) continue;
    if (isBetter(entry, best, plan_.run.tolerance)) best = entry;
  }
}

}  // namespace mixwell
