#pragma once

#include <vector>

#include "em/dispatch.hpp"
#include "models/mixture/search/jobs.hpp"
#include "models/mixture/thrifty_pass.hpp"
#include "numeric/edition.hpp"

namespace mixwell {

struct Staffing {
  int workers = 1;
  /// The first so many workers hold the shards: shard s is with worker s mod `holders`.
  int holders = 1;

  /// What a fit will ask of its workers.
  struct Load {
    double rows = 0;
    int width = 0;
    /// The most components, and about how many runs are held at once.
    int count = 0;
    int runs = 0;
    bool diagonal = false;
  };

  /// Unless the user has `given` the number that is `available`, it takes no further worker that would
  /// bring the fit's memory over twice the data's plus 32 MB.
  static Staffing of(int available, bool given, const Load& load, int shards);
};

/// The leading worker's view of all the workers. Where a job is done never changes its result, and results
/// are put together in the order of the jobs. So one worker and many give the same model, to the bit.
class Crew {
 public:
  /// A crew of one.
  explicit Crew(Store& store) : store_(store) {}
  Crew(Store& store, Dispatch& dispatch, Staffing staffing)
      : store_(store), dispatch_(&dispatch), workers_(staffing.workers), holders_(staffing.holders) {}

  [[nodiscard]] Store& store() const { return store_; }

  /// The sum of a job's results over the shards.
  template <class Job>
  Task<typename Job::Result> onShards(Job job) const {
    const auto shards = static_cast<int>(store_.shards.size());
    std::vector<Packet> answers;
    if (wholeLibrary && holders_ > 1) {
      std::vector<Order> orders;
      orders.reserve(shards);
      for (int shard = 0; shard < shards; ++shard) orders.push_back({shard % holders_, packJob(job, shard)});
      answers = co_await dispatch_->send(std::move(orders));
    }
    typename Job::Result total{};
    for (int shard = 0; shard < shards; ++shard) {
      typename Job::Result part{};
      if (wholeLibrary && holders_ > 1) {
        Archive(std::move(answers[shard]))(part);
      } else {
        part = co_await job.run(store_, shard);
      }
      if (shard == 0) {
        total = std::move(part);
      } else {
        total += part;
      }
    }
    if constexpr (requires { total.prune(); }) {
      if (shards > 1) total.prune();
    }
    co_return total;
  }

  /// A pass over all the rows.
  Task<MixtureStatistics> pass(const MixtureParameters& parameters, const PassRules& rules) const;
  /// Those of one run.
  [[nodiscard]] Pass<MixtureModel> passes(const Structure& structure,
                                          Scatters scatters = Scatters::pooled) const;

  /// The passes that all the fit's runs have made. One over a subsample counts as its share of the rows.
  [[nodiscard]] double passesMade() const { return passesMade_; }
  void countPasses(double passes) { passesMade_ += passes; }

  /// Does the job here, or shares its entries out if its `work` is worth the messages.
  Task<std::vector<Entry>> run(EntriesJob job, double work);

 private:
  Task<MixtureStatistics> onePass(const MixtureParameters& parameters, const PassRules& rules) const;
  Task<> brief();

  Store& store_;
  Dispatch* dispatch_ = nullptr;
  int workers_ = 1;
  int holders_ = 1;
  bool briefed_ = false;
  double workDone_ = 0;
  double passesMade_ = 0;
};

}  // namespace mixwell
