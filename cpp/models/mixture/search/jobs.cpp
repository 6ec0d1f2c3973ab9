#include "models/mixture/search/jobs.hpp"

#include <array>

namespace mixwell {
namespace {

template <class Job>
Task<Packet> performAs(Store& store, Archive& order, int shard) {
  Job job;
  order(job);
  auto result = co_await job.run(store, shard);
  Archive answer;
  answer(result);
  co_return answer.release();
}

template <class... Job>
constexpr auto performers(std::tuple<Job...>* /*jobs*/) {
  return std::array{&performAs<Job>...};
}

}  // namespace

Task<Survey> SurveyJob::run(Store& store, int shard) const {
  Survey survey = Survey::of(store.shards[shard], store.width, distinctShare);
  co_await Checkpoint(8.0 * survey.rows * store.width);
  co_return survey;
}

Task<double> ScaleJob::run(Store& store, int shard) const {
  store.shards[shard].scaleWeights(factor);
  co_return 0;
}

Task<Shortlist> DrawJob::run(Store& store, int shard) const {
  Shortlist sample =
      Shortlist::draw(store.shards[shard], store.width, rows, deriveSeed(seed, shard), labelledOnly);
  co_await Checkpoint(30.0 * store.shards[shard].size());
  co_return sample;
}

Task<double> TransformJob::run(Store& store, int shard) const {
  Rows& rows = store.shards[shard];
  double total = 0;
  for (std::size_t b = 0; b < rows.blocks().size(); ++b) {
    const double* weights = rows.blocks()[b].weights;
    for (int c = 0; c < store.width; ++c) {
      if (transforms[c] == Transform::none) continue;
      const std::span<double> cells = rows.editColumn(b, c);
      for (std::size_t r = 0; r < cells.size(); ++r) {
        const double weight = weights != nullptr ? weights[r] : 1;
        // A row of weight 0 was not surveyed, so its cell may be out of the transform's reach.
        if (weight > 0) cells[r] = applyTransform(transforms[c], cells[r]);
        if (weight > 0) total += weight * logJacobian(transforms[c], cells[r]);
      }
      co_await Checkpoint(300.0 * blockRows);
    }
  }
  co_return total;
}

Task<double> ResampleJob::run(Store& store, int shard) const {
  Rows& rows = store.shards[shard];
  Random random(deriveSeed(seed, shard));
  double total = 0;
  for (std::size_t b = 0; b < rows.blocks().size(); ++b) {
    rows.reweigh(b, [&](double weight) {
      return relativeWeights ? weight * random.poisson(1) : random.poisson(weight);
    });
    total += rows.blocks()[b].weight;
    co_await Checkpoint(500.0 * blockRows);
  }
  co_return total;
}

Task<double> BriefingJob::run(Store& store, int /*shard*/) {
  store.settings = std::move(settings);
  store.setSample(std::move(sample));
  co_return 0;
}

Task<std::vector<Entry>> EntriesJob::run(Store& store, int /*shard*/) {
  for (Entry& entry : entries) {
    const Ground ground = store.ground(rows, entry.candidate.structure);
    entry = co_await advance(std::move(entry), ground, terms, passes);
  }
  co_return std::move(entries);
}

Task<Packet> perform(Store& store, Packet packet) {
  Archive order(std::move(packet));
  int kind = 0;
  int shard = 0;
  order(kind);
  order(shard);
  co_return co_await performers(static_cast<Jobs*>(nullptr)).at(kind)(store, order, shard);
}

}  // namespace mixwell
