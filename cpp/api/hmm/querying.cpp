#include "api/components/columns.hpp"
#include "api/hmm/saved.hpp"
#include "api/hmm/services.hpp"
#include "api/query.hpp"
#include "models/hmm/passes.hpp"

namespace mixwell {
namespace {

class HmmQuery final : public Query {
 public:
  explicit HmmQuery(const Field& input) : Query(input), saved_(input["model"].value()) {
    schema() = schemaOfModel(input["model"]);
    parameters_ = readHmm(input["model"], schema());
    codes_ = readCodes(input["model"], schema());
    checkRoom(rowCount(), parameters_.count());
  }

 private:
  void keep(Records records, Value& /*chunk*/) override {
    // The numeric cells are left as they are, so that a row too far out for any state is refused.
    Records admitted = records;
    std::vector<int> impossible;
    parameters_.components->admit(admitted, impossible);
    for (std::size_t i = 0; i < records.values.size(); ++i) {
      if (std::isnan(admitted.values[i])) records.values[i] = missingCell;
    }
    chunks_.push_back(withoutCodes(std::move(records), codes_));
  }

  Task<Answer> answer(const std::string& question, const Field& options) override {
    const Field saved(saved_, "invalid-model");
    parameters_.transitions = co_await transitionsForMethods(saved, parameters_.transitions);
    if (question == "sample") {
      const int count = options["count"].integer(0);
      checkRoom(count, width() + 1);
      co_return Answer{co_await sampleSequence(parameters_, count, readSeed(options))};
    }
    checkSize(rowCount(), width());
    Clock clock(readLengths(options["lengths"], rowCount()));
    Rows series;
    for (Records& kept : chunks_) {
      Records chunk = std::move(kept);
      clock.stamp(chunk);
      series.append(chunk);
      co_await Checkpoint(20.0 * static_cast<double>(chunk.values.size()));
    }
    if (question == "decode") co_return Answer{co_await likeliestPath(parameters_, series)};
    Answer posterior;
    posterior.logLikelihood = co_await findPosteriors(parameters_, series, posterior.values);
    co_return posterior;
  }

  Value saved_;
  ComponentParameters parameters_;
  std::vector<MissingCode> codes_;
  /// The rows, until a question says where the sequences begin.
  std::vector<Records> chunks_;
};

}  // namespace

std::unique_ptr<Service> openHmmQuerying(const Field& input, Channel& /*channel*/) {
  return std::make_unique<HmmQuery>(input);
}

}  // namespace mixwell
