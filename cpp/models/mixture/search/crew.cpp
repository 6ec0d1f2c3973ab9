#include "models/mixture/search/crew.hpp"

#include <algorithm>

#include "models/mixture/search/plan.hpp"

namespace mixwell {
namespace {

/// In floating-point operations, of which a core does about 10⁷ in a millisecond. Waking a worker takes
/// tens of milliseconds, and a message to it and back about half of one.
constexpr double worthWaking = 5e8;
constexpr double worthMessage = 1.5e7;

/// In numbers of 8 bytes. The first worker and the compiled code take a little more than the 32 MB that are
/// allowed for them, and a further worker takes 12 MB before it holds anything.
constexpr double firstWorkerExcess = 4e5;
constexpr double bareWorker = 1.6e6;

}  // namespace

Staffing Staffing::of(int available, bool given, const Load& load, int shards) {
  if (!wholeLibrary) return {};
  const auto [rows, d, k, runs, diagonal] = load;
  // Three forms of the sample, and four squares for each component of each run.
  const double held = 3.0 * mostSampleRows(d) * d + 4.0 * runs * k * d * d;
  const double affordable = 1 + (rows * d - firstWorkerExcess - held) / (bareWorker + held);
  const int workers = given ? available : static_cast<int>(std::clamp<double>(affordable, 1, available));
  const double busy = rows * workPerRow(d, k, diagonal) / worthMessage;
  return {workers, static_cast<int>(std::clamp<double>(busy, 1, std::min(workers, shards)))};
}

Pass<MixtureModel> Crew::passes(const Structure& structure, Scatters scatters) const {
  return thriftyPass(
      [this](const MixtureParameters& parameters, const PassRules& rules) { return pass(parameters, rules); },
      store_.settings, structure, scatters);
}

Task<MixtureStatistics> Crew::onePass(const MixtureParameters& parameters, const PassRules& rules) const {
  if (store_.shards.size() == 1) return expect(parameters, rules, store_.shards[0]);
  return onShards(PassJob{parameters, rules});
}

Task<MixtureStatistics> Crew::pass(const MixtureParameters& parameters, const PassRules& rules) const {
  MixtureStatistics statistics = co_await onePass(parameters, rules);
  // In these variants a component may well be empty.
  if (rules.classify || !parameters.stage.isPlain()) co_return statistics;
  // 32 bits drop the faint responsibilities by which a component far from all the rows finds its way back.
  for (int j = 0;
       j < parameters.count() && rules.precision == Precision::automatic && statistics.rounding > 0; ++j) {
    if (statistics.moments.counts[j] > 1e-3 * store_.settings.profile.survey.unit()) continue;
    PassRules exact = rules;
    exact.precision = Precision::float64;
    co_return co_await onePass(parameters, exact);
  }
  co_return statistics;
}

Task<> Crew::brief() {
  BriefingJob job{store_.settings, store_.sample()};
  std::vector<Order> orders;
  for (int worker = 1; worker < workers_; ++worker) orders.push_back({worker, packJob(job, 0)});
  co_await dispatch_->send(std::move(orders));
  briefed_ = true;
}

Task<std::vector<Entry>> Crew::run(EntriesJob job, double work) {
  workDone_ += work;
  const auto count = static_cast<int>(job.entries.size());
  const auto parts =
      static_cast<int>(std::min({work / worthMessage, 4.0 * workers_, static_cast<double>(count)}));
  if (!wholeLibrary || workers_ < 2 || parts < 2 || (holders_ == 1 && workDone_ < worthWaking))
    co_return co_await job.run(store_, 0);

  if (!briefed_) co_await brief();
  std::vector<Order> orders;
  for (int part = 0; part < parts; ++part) {
    EntriesJob piece{.terms = job.terms, .rows = job.rows, .passes = job.passes};
    for (int i = part; i < count; i += parts) piece.entries.push_back(std::move(job.entries[i]));
    orders.push_back({Order::anyWorker, packJob(piece, 0)});
  }
  std::vector<Packet> answers = co_await dispatch_->send(std::move(orders));
  for (int part = 0; part < parts; ++part) {
    std::vector<Entry> entries;
    Archive(std::move(answers[part]))(entries);
    for (int i = part; i < count; i += parts) job.entries[i] = std::move(entries[i / parts]);
  }
  co_return std::move(job.entries);
}

}  // namespace mixwell
