#pragma once

#include <any>
#include <string_view>

#include "numeric/archive.hpp"
#include "numeric/error.hpp"
#include "numeric/task.hpp"

// A job is a piece of a fit that any worker can do. It is plain data with a `name`, a `Result`, `fields()`,
// and a member `run(holder, shard)`, where the holder is whatever that worker keeps of the fit.

namespace mixwell {

/// What stands for a job's name in a packet.
constexpr int tagOf(std::string_view name) {
  int tag = 0;
  for (const char letter : name) tag = (tag * 31 + letter) % 1'000'003;
  return tag;
}

template <class Job>
Packet packJob(const Job& job, int shard) {
  Archive archive;
  archive.write(tagOf(Job::name));
  archive.write(shard);
  archive.write(job);
  return archive.release();
}

/// Does a packed job, which is one of those listed, and packs its result.
template <class Job, class... Others, class Holder>
Task<Packet> performJob(Holder& holder, Archive& order, int tag) {
  if (tag != tagOf(Job::name)) {
    static_assert(((tagOf(Job::name) != tagOf(Others::name)) && ...), "Two jobs have the same tag.");
    if constexpr (sizeof...(Others) > 0) co_return co_await performJob<Others...>(holder, order, tag);
    fail("disposed", {"The computation has ended."});
  }
  const int shard = order.read<int>();
  Job job = order.read<Job>();
  const typename Job::Result result = co_await job.run(holder, shard);
  Archive answer;
  answer.write(result);
  co_return answer.release();
}

/// A job whose results add up over the shards, wherever those are. They must be visited in order.
class ShardSum {
 public:
  virtual Task<> addHere(int shard) = 0;
  /// For a shard that another worker holds.
  [[nodiscard]] virtual Packet order(int shard) const = 0;
  virtual void addAnswer(int shard, Archive answer) = 0;

 protected:
  ~ShardSum() = default;
};

template <class Job, class Holder>
class ShardSumOf final : public ShardSum {
 public:
  using Result = typename Job::Result;

  ShardSumOf(const Job& job, Holder& holder) : job_(job), holder_(holder) {}
  ~ShardSumOf() = default;

  Task<> addHere(int shard) override { add(shard, co_await job_.run(holder_, shard)); }
  [[nodiscard]] Packet order(int shard) const override { return packJob(job_, shard); }
  void addAnswer(int shard, Archive answer) override { add(shard, answer.read<Result>()); }

  Result total{};

 private:
  void add(int shard, Result part) {
    if (shard == 0) {
      total = std::move(part);
    } else {
      total += part;
    }
  }

  const Job& job_;
  Holder& holder_;
};

}  // namespace mixwell
