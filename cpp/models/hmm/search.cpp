#include "models/hmm/search.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <ranges>

#include "models/hmm/edits.hpp"
#include "models/mixture/health.hpp"
#include "numeric/error.hpp"

namespace mixwell {
namespace {

using Result = Restarts<HmmModel>::Result;

constexpr int firstStarts = 6;
constexpr int furtherStarts = 12;
constexpr int mostRivals = 2;
constexpr int mostMergers = 6;
constexpr int mostSplits = 8;
/// On the scale of −2 × the log-likelihood: a gain that is worth a further round of moves.
constexpr double worthwhile = 2;

/// One for each round. States that last can be told apart by a slight difference, and a bolder start would
/// only be drawn to the shape of the rows' histogram.
constexpr std::array partings{Parting{.shift = 0.4}, Parting{.swell = 0.3},
                              Parting{.shift = 1, .lasts = false}};

/// No chance starts at 0, from which EM could not raise it.
Task<HmmParameters> startFrom(const HmmModel& model, HmmStatistics statistics) {
  statistics.moves.array() += 0.1;
  statistics.emissions.noiseCount += 0.1;
  co_return model.estimate(statistics, nullptr);
}

/// Whether two runs are bound for one maximum: each state of either has its like in the other.
bool agree(const Result& one, const Result& other) {
  const auto covers = [](const Gaussians& a, const Gaussians& b) {
    for (int i = 0; i < a.count(); ++i) {
      double nearest = infinity;
      for (int j = 0; j < b.count(); ++j) {
        const double swell = a.logDeterminants[i] - b.logDeterminants[j];
        nearest = std::min(nearest, b.distance(j, a.means.col(i)) + swell * swell / a.width());
      }
      if (nearest > 0.25) return false;
    }
    return true;
  };
  const Gaussians& a = one.state.point.parameters.emissions.gaussians;
  const Gaussians& b = other.state.point.parameters.emissions.gaussians;
  return covers(a, b) && covers(b, a);
}

/// The search with noise, or that without.
class ChainSearch {
 public:
  ChainSearch(const HmmQuest& quest, bool noise)
      : quest_(quest),
        k_(quest.candidate.k),
        model_(quest.settings, {k_, quest.candidate.structure, noise}) {}

  Task<Result> run() {
    if (quest_.restarts > 0 || k_ == 1)
      co_return (co_await raceStarts(0, std::max(1, quest_.restarts), {}))[0];

    const auto blocks = static_cast<int>(quest_.sequences.blocks.size());
    int size = std::clamp(blocks / 8, std::max(8, 3 * k_), std::max(48, 8 * k_));
    moveTo(size);
    std::vector<Result> field = co_await open();
    while (true) {
      leader_ = field[0];
      const bool spare = co_await improve();
      if (!excerpt_) co_return std::move(leader_);
      const std::vector<Result> carried = contenders(std::move(field));
      // A spare state may be one that the excerpt lacked, and moves cost less on a longer one than on the
      // whole.
      size = spare ? 6 * size : blocks;
      moveTo(size);
      leader_ = {};
      field =
          co_await race(static_cast<int>(carried.size()), {.firstPasses = 3, .patience = 10},
                        [&](int index) { return startFrom(model_, carried[index].state.point.statistics); });
    }
  }

 private:
  [[nodiscard]] const Sequences& ground() const { return excerpt_ ? *excerpt_ : quest_.sequences; }

  /// To an excerpt of that many blocks, or to the whole if it is not much longer.
  void moveTo(int blocks) {
    excerpt_.reset();
    if (2 * blocks < std::ssize(quest_.sequences.blocks)) excerpt_ = quest_.sequences.excerpt(blocks);
  }

  Task<std::vector<Result>> race(int count, RaceRules rules, Restarts<HmmModel>::Starter starter) {
    RunOptions options = quest_.run;
    if (excerpt_) options.tolerance = 1;
    const auto report = [this](const RunState<HmmModel>& best) {
      if (!excerpt_ && quest_.observer)
        quest_.observer(-2 * best.point.objective < leader_.standing.score ? best : leader_.state);
    };
    Restarts<HmmModel> restarts(model_, model_.passOver(ground()), options, std::move(starter), report);
    co_return co_await restarts.ranked(count, rules);
  }

  Task<std::vector<Result>> raceStarts(int first, int count, RaceRules rules) {
    return race(count, rules, [this, first](int index) {
      return quest_.seeder.start(model_, first + index, deriveSeed(quest_.seed, first + index));
    });
  }

  /// A few starts, and more unless half of them agree.
  Task<std::vector<Result>> open() {
    std::vector<Result> field = co_await raceStarts(0, firstStarts, {.firstPasses = 4});
    const auto agreed = std::ranges::count_if(field, [&](const Result& run) { return agree(run, field[0]); });
    if (2 * agreed >= firstStarts) co_return field;
    leader_ = field[0];
    const RaceRules brief{.firstPasses = 3, .incumbent = leader_.standing};
    for (Result& run : co_await raceStarts(firstStarts, furtherStarts, brief))
      field.push_back(std::move(run));
    Restarts<HmmModel>::rank(field);
    co_return field;
  }

  /// The leader, and the other maxima that an excerpt is too short to rule out.
  [[nodiscard]] std::vector<Result> contenders(std::vector<Result> field) const {
    std::vector<Result> kept{leader_};
    for (Result& run : field) {
      if (kept.size() > mostRivals || leader_.standing.beats(run.standing, 2 * std::sqrt(ground().rows)))
        break;
      if (std::ranges::none_of(kept, [&](const Result& other) { return agree(run, other); }))
        kept.push_back(std::move(run));
    }
    return kept;
  }

  /// The leader with two states merged, if it can spare one: if that one has collapsed, or gains little more
  /// than its parameters would by chance.
  Task<std::optional<HmmStatistics>> withoutSpare() const {
    const auto& [parameters, statistics, objective] = leader_.state.point;
    const double little = leader_.standing.flaws > 0 ? infinity : 50 + 1.0 * model_.parameterCount() / k_;
    Candidate fewer = model_.candidate();
    --fewer.k;
    const HmmModel smaller(quest_.settings, fewer);
    const Pass<HmmModel> pass = smaller.passOver(ground());
    const std::vector<Merger> mergers = co_await cheapestMergers(statistics, parameters.emissions.gaussians);
    std::optional<HmmStatistics> best;
    for (const Merger& merger : std::views::take(mergers, mostMergers)) {
      if (merger.cost > little) break;
      const HmmParameters start = co_await startFrom(smaller, withStatesMerged(statistics, merger));
      HmmStatistics merged = co_await pass(start);
      if (merged.logLikelihood > (best ? best->logLikelihood : objective - little)) best = std::move(merged);
    }
    co_return best;
  }

  /// Races splits of the states of `merged`, and returns whether one was worthwhile.
  Task<bool> splitBetter(const HmmStatistics& merged) {
    const Vector& counts = merged.emissions.moments.counts;
    const std::vector<int> bySize = ascendingOrder({counts.begin(), counts.end()});
    int turn = 0;
    for (const Parting& parting : partings) {
      // With many states, the rounds go on from the largest to the smaller.
      const auto start = [&](int /*index*/) {
        return startFrom(model_, withStateSplit(merged, bySize[k_ - 2 - turn++ % (k_ - 1)], parting));
      };
      const Standing before = leader_.standing;
      std::vector<Result> splits =
          co_await race(std::min(k_ - 1, mostSplits), {.firstPasses = 5, .incumbent = before}, start);
      if (!splits.empty() && splits[0].standing.finished && splits[0].standing.beats(before, 0.1))
        leader_ = std::move(splits[0]);
      if (leader_.standing.beats(before, worthwhile)) co_return true;
    }
    co_return false;
  }

  /// Moves spare states for as long as that pays. Returns whether one is left.
  Task<bool> improve() {
    for (int moves = 0; moves < 2 * k_ && quest_.run.maxIterations > 0; ++moves) {
      const std::optional<HmmStatistics> merged = co_await withoutSpare();
      if (!merged) co_return false;
      if (!co_await splitBetter(*merged)) break;
    }
    co_return true;
  }

  const HmmQuest& quest_;
  int k_;
  HmmModel model_;
  std::optional<Sequences> excerpt_;
  Result leader_;
};

/// Whether a state holds only a few scattered rows, or some row lies far from every state.
Task<bool> hasFarRows(const HmmQuest& quest, const HmmParameters& parameters) {
  const double rows = quest.sequences.rows;
  const double few = 3 * leastRows(quest.candidate.structure, quest.rows.width());
  MixtureParameters mixture = parameters.emissions;
  for (int j = 0; j < mixture.count(); ++j) {
    if (mixture.weights[j] * rows < few || (mixture.weights[j] < 0.02 && parameters.chain(j, j) < 0.5))
      co_return true;
  }
  mixture.noise = 1e-4 / rows;
  mixture.box = quest.settings.box;
  const PassRules rules{
      .frame = quest.settings.profile.frame, .precision = Precision::automatic, .crossProducts = false};
  co_return (co_await expect(mixture, rules, quest.rows)).noiseCount > 0.5;
}

/// Noise must pay for its parameters, and for each of its rows more than a heavy tail could.
bool noiseIsWorthHaving(const Result& noisy, const Result& plain, double rows) {
  const auto& [parameters, statistics, objective] = noisy.state.point;
  const double count = statistics.emissions.noiseCount;
  return count > 0.5 && holdsOutliers(parameters.emissions, statistics.emissions) &&
         noisy.standing.beats(plain.standing, 2 * std::log(rows) + 20 * count);
}

}  // namespace

Task<RunState<HmmModel>> searchHmm(const HmmQuest& quest) {
  ChainSearch first(quest, quest.noise == NoiseUse::always);
  Result best = co_await first.run();
  if (quest.noise != NoiseUse::automatic || quest.run.maxIterations == 0) co_return std::move(best.state);
  if (co_await hasFarRows(quest, best.state.point.parameters)) {
    ChainSearch second(quest, true);
    try {
      Result noisy = co_await second.run();
      if (noiseIsWorthHaving(noisy, best, quest.sequences.rows)) best = std::move(noisy);
    } catch (const Error&) {
      // Without a floor, every start with noise may collapse where one without it did not.
      co_return std::move(best.state);
    }
  }
  co_return std::move(best.state);
}

}  // namespace mixwell
