#include <cmath>

#include "api/mixture/request.hpp"
#include "api/models/hmm_form.hpp"
#include "api/models/kinds.hpp"
#include "api/models/query.hpp"
#include "api/models/solver.hpp"
#include "models/hmm/search.hpp"
#include "models/mixture/health.hpp"

namespace mixwell {
namespace {

std::vector<int> readLengths(const Field& field, int rows) {
  if (!field.exists()) return {rows};
  const Vector lengths = field.vector(field.size(), 1, mostValues);
  for (int i = 0; i < lengths.size(); ++i) {
    if (lengths[i] != std::floor(lengths[i])) field[i].refuse({"a whole number"});
  }
  if (lengths.sum() != rows) {
    fail("invalid-option", {"`lengths` sums to ", lengths.sum(), ", but the series has ", rows, " rows."});
  }
  return {lengths.begin(), lengths.end()};
}

class HmmSolver final : public Solver<HmmModel> {
 public:
  HmmSolver(const Field& input, Channel& channel)
      : Solver(input, channel, hmmKind.name, "k covariance lengths init noise regularization"),
        lengths_(readLengths(options()["lengths"], rowCount())),
        regularization_(readRegularization(options()["regularization"])) {
    const Field covariance = options()["covariance"];
    candidate_.structure =
        covariance.exists() ? readStructure(covariance, width()) : Structure{}.forWidth(width());
    const Field k = options()["k"];
    if (k.exists() || !hasInit()) candidate_.k = k.integer(1);
    checkCount(candidate_.k, k);
    NoiseUse usual = stepped() ? NoiseUse::never : NoiseUse::automatic;
    if (hasInit()) usual = readInit().emissions.noise > 0 ? NoiseUse::always : NoiseUse::never;
    noise_ = readNoise(options()["noise"], usual);
    if (noise_ == NoiseUse::automatic && usual != NoiseUse::automatic)
      fail("incompatible-options", {"One run, from `init` or stepped through, cannot choose `noise`."});
  }

 private:
  [[nodiscard]] Field init() const { return options()["init"]; }
  [[nodiscard]] bool hasInit() const { return init().exists(); }

  /// Checks `init`, which sets k.
  HmmParameters readInit() {
    // A snapshot or a model will do as a start.
    if (!init()["logLikelihood"].exists()) init().allow("initial transition means covariances noise");
    HmmParameters given = readHmm(init(), width(), Matrix::Identity(width(), width()));
    if (options()["k"].exists() && candidate_.k != given.count())
      fail("incompatible-options",
           {"`init` has ", given.count(), " states, which is not `k`. Leave `k` out."});
    if (request().restarts > 1)
      fail("incompatible-options", {"`init` makes one run, so it cannot be used with `restarts`."});
    candidate_.k = given.count();
    return given;
  }

  void keep(const Records& records, Value& /*chunk*/) override {
    rows_.append(records, Rows::Order::asGiven);
  }

  Task<Problem> pose() override {
    const int k = candidate_.k;
    if (!hasInit() && k > survey().distinctRows()) {
      fail("invalid-option", {"`k` is ", k, ", but the series has only ",
                              fact("limit", survey().distinctRows()), " distinct rows."});
    }
    sequences_ = Sequences::of(rows_, lengths_);
    const Records sample = sampleRows(sequences_, width(), std::max(1024, 32 * k), request().seed);
    settings_ = Settings::of(Profile::of(survey(), sample), regularization_);
    seeder_.emplace(sample, settings_);
    if (hasInit()) allowed_ = (givenStart().chain.array() > 0).cast<double>();
    const HmmModel model = modelWith(noise_ == NoiseUse::always);
    co_return Problem{model, model.passOver(sequences_)};
  }

  [[nodiscard]] HmmModel modelWith(bool noise) const {
    return {settings_, {candidate_.k, candidate_.structure, noise}, allowed_};
  }

  [[nodiscard]] HmmParameters givenStart() const {
    return readHmm(init(), width(), settings_.profile.covariance);
  }

  Task<HmmParameters> start(int index, Seed seed) override {
    if (hasInit()) co_return model().conform(givenStart());
    co_return co_await seeder_->start(model(), index, seed);
  }

  Task<RunState<HmmModel>> search(const RunOptions& limits, Observer observer) override {
    if (hasInit()) co_return co_await Solver::search(limits, observer);
    const HmmQuest quest{rows_,  sequences_,         settings_,      *seeder_, candidate_,
                         noise_, request().restarts, request().seed, limits,   observer};
    co_return co_await searchHmm(quest);
  }

  [[nodiscard]] int parameterCount(const HmmParameters& parameters) const override {
    return modelWith(parameters.emissions.box.exists()).parameterCount();
  }

  /// By their means, unless the caller has set the order or is watching it.
  [[nodiscard]] std::vector<int> orderOf(const HmmParameters& parameters) const {
    if (hasInit() || stepped()) return asTheyAre(candidate_.k);
    return settings_.profile.orderOf(parameters.emissions.gaussians);
  }

  void describe(const HmmParameters& parameters, Value& record) const override {
    describeHmm(parameters, orderOf(parameters), record);
    record.set("covariance", candidate_.structure.code(width()));
  }

  Task<> conclude(const Point<HmmModel>& point, Value& saved, Value& warnings) override {
    const MixtureParameters& emissions = point.parameters.emissions;
    const std::vector<Health> health =
        diagnose(emissions, point.statistics.emissions, candidate_.structure, settings_);
    const std::vector<int> order = orderOf(point.parameters);
    if (beginsFromShares(options())) {
      const Vector visits = point.statistics.moves.rowwise().sum();
      saved.set("shares", Vector((visits(order) / visits.sum()).cwiseMax(leastChance)));
    }
    for (int j = 0; j < candidate_.k; ++j) {
      if (candidate_.k > 1 && health[order[j]] == Health::collapsed) {
        warn(warnings, "collapsed-component",
             {"State ", fact("component", j),
              " has too few rows, or rows too much alike, to estimate it. Use a smaller k."});
      } else if (emissions.gaussians.held[order[j]] != 0) {
        warn(warnings, "variance-floor",
             {"State ", fact("component", j), " is held at the variance floor in some direction."});
      }
    }
    co_return;
  }

  std::vector<int> lengths_;
  std::optional<double> regularization_;
  Candidate candidate_;
  NoiseUse noise_ = NoiseUse::automatic;
  /// Empty if every move is.
  Matrix allowed_;
  Rows rows_;
  Sequences sequences_;
  Settings settings_;
  std::optional<HmmSeeder> seeder_;
};

class HmmQuery final : public Query {
 public:
  explicit HmmQuery(const Field& input)
      : Query(input), saved_(input["model"].value()), parameters_(readHmm(input["model"], width())) {
    checkRoom(rowCount(), parameters_.count());
  }

 private:
  void append(const Records& records, Value& /*chunk*/) override {
    rows_.append(records, Rows::Order::asGiven);
  }

  Task<Answer> answer(const std::string& question, const Field& options) override {
    const Field saved(saved_, "invalid-model");
    parameters_.chain = co_await chainForMethods(saved, parameters_.chain);
    if (question == "sample") {
      const int count = options["count"].integer(0);
      checkRoom(count, width() + 1);
      co_return Answer{co_await sampleSequence(parameters_, count, readSeed(options))};
    }
    checkSize(rowCount(), width());
    const Sequences sequences = Sequences::of(rows_, readLengths(options["lengths"], rowCount()));
    const Frame frame = Frame::around(parameters_.emissions.gaussians, parameters_.emissions.weights);
    if (question == "decode") co_return Answer{co_await likeliestPath(parameters_, frame, sequences)};
    Answer posterior;
    posterior.logLikelihood = co_await findPosteriors(parameters_, frame, sequences, posterior.values);
    co_return posterior;
  }

  Value saved_;
  HmmParameters parameters_;
  Rows rows_;
};

}  // namespace

const ModelKind hmmKind{"hmm", openAs<HmmSolver>, openAs<HmmQuery>, copyHmm};

}  // namespace mixwell
