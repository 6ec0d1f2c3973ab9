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

  [[nodiscard]] Records sampleOfRows() const {
    return sampleRows(sequences_, width(), std::max(1024, 32 * candidate_.k), request().seed);
  }

  /// Those that `init` lists, if it is a model; or else, unless every row is to be kept, those that are
  /// found.
  Task<std::vector<MissingCode>> chooseCodes() const {
    if (init()["missingCodes"].exists() || noise_ == NoiseUse::never) co_return readCodes(init(), columns());
    co_return co_await findMissingCodes(sequences_, sampleOfRows());
  }

  /// Makes the cells that hold a code missing, and returns the survey of what is left.
  Task<Survey> eraseCodes() {
    if (codes_.empty()) co_return survey();
    const Rows given = std::exchange(rows_, {});
    for (const Block& block : given.blocks()) {
      Records records{.width = width()};
      for (int r = 0; r < block.rows; ++r) block.copyRow(r, records);
      rows_.append(withoutCodes(std::move(records), codes_), Rows::Order::asGiven);
      co_await Checkpoint(50.0 * blockRows * width());
    }
    sequences_ = Sequences::of(rows_, lengths_);
    Survey left = Survey::of(rows_, width());
    checkHaveValues(left, columns());
    co_return left;
  }

  Task<Problem> pose() override {
    sequences_ = Sequences::of(rows_, lengths_);
    codes_ = co_await chooseCodes();
    const Survey left = co_await eraseCodes();
    if (const int k = candidate_.k; !hasInit() && k > left.distinctRows()) {
      fail("invalid-option", {"`k` is ", k, ", but the series has only ", fact("limit", left.distinctRows()),
                              " distinct rows."});
    }
    const Records sample = sampleOfRows();
    Profile profile = Profile::of(left, sample);
    // Equal rows are separate moments of the series, and a pile that is left may be a state that is constant.
    profile.observationWeight = 1;
    profile.piles.clear();
    settings_ = Settings::of(std::move(profile), regularization_);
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
    describeCodes(codes_, columns(), record);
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
    for (const auto& [column, value] : codes_) {
      warn(warnings, "piled-column",
           {"Column '", fact("column", columns()[column]), "' has the value ", fact("value", value),
            " far more often than those near it, so it is taken as a code for a missing cell. ",
            "Use `noise: false` to keep it."});
    }
    for (int j = 0; j < candidate_.k; ++j) {
      if (candidate_.k > 1 && health[order[j]] == Health::collapsed) {
        warn(warnings, "collapsed-component",
             {"State ", fact("component", j),
              " has too few rows, or rows too much alike, to estimate it. Use a smaller k."});
      } else if (emissions.gaussians.held[order[j]] != 0) {
        warnOfFloor(warnings, emissions.gaussians.select({order[j]}), j);
      }
    }
    co_return;
  }

  /// A state that is constant in a column may be a machine that is off, or a stretch that was filled in.
  void warnOfFloor(Value& warnings, const Gaussians& state, int index) const {
    const Phrase name = fact("component", index);
    for (int c = 0; c < settings_.floor.size(); ++c) {
      if (settings_.profile.isConstant(c) || state.covariance(0)(c, c) > 1.01 * settings_.floor[c]) continue;
      const double unit = std::pow(10, -std::floor(std::log10(settings_.floor[c]) / 2));
      warn(warnings, "variance-floor",
           {"State ", name, " is held at the variance floor, since column '", fact("column", columns()[c]),
            "' stays at ", fact("value", std::round(state.means(c, 0) * unit) / unit + 0.0),
            " in it. If that value fills gaps, use null."});
      return;
    }
    warn(warnings, "variance-floor", {"State ", name, " is held at the variance floor in some direction."});
  }

  std::vector<int> lengths_;
  std::optional<double> regularization_;
  Candidate candidate_;
  NoiseUse noise_ = NoiseUse::automatic;
  /// Empty if every move is.
  Matrix allowed_;
  std::vector<MissingCode> codes_;
  Rows rows_;
  Sequences sequences_;
  Settings settings_;
  std::optional<HmmSeeder> seeder_;
};

class HmmQuery final : public Query {
 public:
  explicit HmmQuery(const Field& input)
      : Query(input),
        saved_(input["model"].value()),
        parameters_(readHmm(input["model"], width())),
        codes_(readCodes(input["model"], columns())) {
    checkRoom(rowCount(), parameters_.count());
  }

 private:
  void append(const Records& records, Value& /*chunk*/) override {
    rows_.append(withoutCodes(records, codes_), Rows::Order::asGiven);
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
  std::vector<MissingCode> codes_;
  Rows rows_;
};

}  // namespace

const ModelKind hmmKind{"hmm", openAs<HmmSolver>, openAs<HmmQuery>, copyHmm};

}  // namespace mixwell
