#include "search/runner.hpp"

#include <algorithm>

namespace mixwell {
namespace {

double workOfRun(const Settings& settings, const Candidate& candidate, int rows) {
  return further::passesOfRun * (rows + tuning::overheadRows) * settings.workPerRow(candidate);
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
  // Only the first recipe measures distance as k-means does.
  for (int i = first; i < first + count; ++i)
    starts.push_back({.candidate = candidate, .recipe = partitions_ ? 0 : i, .seed = deriveSeed(stream, i)});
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
    if (!restsOnPile(freed)) entry = std::move(freed);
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
    if (isBetter(entry, best, plan_.run.tolerance)) best = entry;
  }
}

}  // namespace mixwell
