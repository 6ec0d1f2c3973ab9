#pragma once

#include <tuple>
#include <vector>

#include "gaussian/transform.hpp"
#include "models/mixture/search/store.hpp"
#include "numeric/archive.hpp"

// The pieces of a fit that any worker can do. A job on a shard gives a result that adds with +=.

namespace mixwell {

struct SurveyJob {
  using Result = Survey;
  double distinctShare = 1;

  Task<Result> run(Store& store, int shard) const;
  auto fields() { return std::tie(distinctShare); }
};

/// Multiplies every row's weight by `factor`.
struct ScaleJob {
  using Result = double;
  double factor = 1;

  Task<Result> run(Store& store, int shard) const;
  auto fields() { return std::tie(factor); }
};

struct DrawJob {
  using Result = Shortlist;
  int rows = 0;
  Seed seed = 0;
  bool labelledOnly = false;
  Task<Result> run(Store& store, int shard) const;
  auto fields() { return std::tie(rows, seed, labelledOnly); }
};

/// Transforms the columns in place, and gives the sum of the log Jacobians.
struct TransformJob {
  using Result = double;
  std::vector<Transform> transforms;
  Task<Result> run(Store& store, int shard) const;
  auto fields() { return std::tie(transforms); }
};

/// Draws each observation a Poisson number of times, and gives the rows' new total weight.
struct ResampleJob {
  using Result = double;
  Seed seed = 0;
  /// Whether a row is one observation whatever its weight, or as many as its weight.
  bool relativeWeights = false;
  Task<Result> run(Store& store, int shard) const;
  auto fields() { return std::tie(seed, relativeWeights); }
};

struct PassJob {
  using Result = MixtureStatistics;
  MixtureParameters parameters;
  PassRules rules;
  Task<Result> run(Store& store, int shard) const { return expect(parameters, rules, store.shards[shard]); }
  auto fields() { return std::tie(parameters, rules); }
};

struct StrayJob {
  using Result = Shortlist;
  MixtureParameters parameters;
  PassRules rules;
  int count = 0;
  Task<Result> run(Store& store, int shard) const {
    return findStrays(parameters, rules, store.shards[shard], count);
  }
  auto fields() { return std::tie(parameters, rules, count); }
};

/// Hands another worker what it needs to run entries.
struct BriefingJob {
  using Result = double;
  Settings settings;
  Shortlist sample;
  Task<Result> run(Store& store, int shard);
  auto fields() { return std::tie(settings, sample); }
};

/// Takes entries further, on the first `rows` rows of the sample.
struct EntriesJob {
  using Result = std::vector<Entry>;
  std::vector<Entry> entries;
  Terms terms;
  int rows = 0;
  int passes = 0;
  Task<Result> run(Store& store, int shard);
  auto fields() { return std::tie(entries, terms, rows, passes); }
};

using Jobs = std::tuple<SurveyJob, ScaleJob, DrawJob, TransformJob, ResampleJob, PassJob, StrayJob,
                        BriefingJob, EntriesJob>;

template <class Job, std::size_t Place = 0>
constexpr int kindOf() {
  if constexpr (std::is_same_v<Job, std::tuple_element_t<Place, Jobs>>) {
    return Place;
  } else {
    return kindOf<Job, Place + 1>();
  }
}

template <class Job>
Packet packJob(Job& job, int shard) {
  Archive archive;
  int kind = kindOf<Job>();
  archive(kind);
  archive(shard);
  archive(job);
  return archive.release();
}

/// Does a packed job, and packs its result.
Task<Packet> perform(Store& store, Packet packet);

}  // namespace mixwell
