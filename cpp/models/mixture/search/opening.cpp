#include "models/mixture/search/opening.hpp"

#include <algorithm>

#include "models/mixture/search/moves.hpp"

namespace mixwell {
namespace {

constexpr Structure tiedScout{Sharing::equal, Sharing::equal, Sharing::equal};

void append(std::vector<Entry>& entries, std::vector<Entry> more) {
  for (Entry& entry : more) entries.push_back(std::move(entry));
}

class Opening {
 public:
  Opening(Arena& arena, const Plan& plan, const Store& store, Random& random)
      : arena_(arena), plan_(plan), store_(store), random_(random), width_(store.width) {}

  Task<bool> startOne() {
    const int k = plan_.counts[0];
    const Structure structure = plan_.structures[0];
    const int count = k == 1 ? 1 : (plan_.restarts > 0 ? plan_.restarts : tuning::starts);
    std::vector<Entry> entries =
        startsFor(k, structure, 0, count, (count + Seeder::metrics - 1) / Seeder::metrics);
    const std::vector<Standing> standings = co_await arena_.race(std::move(entries));
    const Standing& best = standings[leaderOf(standings)];
    const auto agrees = [&](const Standing& other) {
      return other.flaws == best.flaws && other.score - other.pace < best.score + tuning::sameMaximum;
    };
    co_return 2 * std::ranges::count_if(standings, agrees) >= count;
  }

  /// Two structures scout each k, and the others start from the better partition.
  Task<> startAll() {
    std::vector<Entry> scouts;
    for (const int k : plan_.counts) append(scouts, scoutsFor(k));
    co_await arena_.race(std::move(scouts));
    if (plan_.mostCount > plan_.counts.back()) co_await probeFurther();

    // The most promising counts come first, since a wide table's budget may not reach to them all.
    std::vector<Entry> entries;
    double work = 0;
    for (const Entry* best : arena_.board().ranking()) {
      const int k = best->candidate.k;
      if (work > tuning::leastWork) break;
      if (k > plan_.counts.back() || best != arena_.board().bestWith(k)) continue;
      const Moves moves(*best, store_.settings, store_.sample().records(), random_);
      for (const Structure& structure : plan_.structures) {
        const Candidate candidate{k, structure, best->candidate.noise};
        if (candidate == best->candidate || !supports(arena_.rows(), candidate, width_)) continue;
        entries.push_back(moves.restructured(structure));
        work += tuning::firstPasses * arena_.workOfPass(candidate);
      }
    }
    co_await arena_.race(std::move(entries), arena_.board().leader().standing);
  }

 private:
  std::vector<Entry> startsFor(int k, const Structure& structure, int first, int count, int withNoise) {
    std::vector<Entry> entries =
        freshStarts({k, structure, plan_.noise == NoiseUse::always}, first, count, random_);
    if (plan_.noise == NoiseUse::automatic)
      append(entries, freshStarts({k, structure, true}, first, withNoise, random_));
    return entries;
  }

  /// The listed structure nearest to `wanted` that the rows support.
  [[nodiscard]] Structure nearestTo(const Structure& wanted, int k) const {
    const auto distance = [&](const Structure& other) {
      const auto apart = [](Sharing a, Sharing b) {
        return std::abs(static_cast<int>(a) - static_cast<int>(b));
      };
      const bool usable =
          scoutFor(other, k, arena_.rows(), width_) == other && supports(arena_.rows(), {k, other}, width_);
      return std::pair{!usable, apart(other.volume, wanted.volume) + apart(other.shape, wanted.shape) +
                                    apart(other.orientation, wanted.orientation)};
    };
    return *std::ranges::min_element(plan_.structures, {}, distance);
  }

  std::vector<Entry> scoutsFor(int k) {
    const int each = k == 1 ? 1 : std::max(1, (plan_.restarts + 1) / 2);
    std::vector<Entry> entries = startsFor(k, nearestTo(tiedScout, k), 0, each, k % 2);
    append(entries, startsFor(k, nearestTo({}, k), 1, each, 1 - k % 2));
    return entries;
  }

  /// Clusters on a lattice look like one blur until k is near their number. So the most components that the
  /// rows could show are tried too, then half as many, and so on down to the listed counts.
  Task<> probeFurther() {
    const Entry& leader = arena_.board().leader();
    const int most = std::min(plan_.mostCount, arena_.rows() / (tuning::rowsPerProbe * (width_ + 1)));
    std::vector<Entry> probes;
    for (int k = most; k > plan_.counts.back(); k /= 2)
      append(probes, freshStarts({k, nearestTo(tiedScout, k), leader.candidate.noise}, 0, 1, random_));
    co_await arena_.race(std::move(probes), leader.standing);
  }

  Arena& arena_;
  const Plan& plan_;
  const Store& store_;
  Random& random_;
  int width_;
};

}  // namespace

std::vector<Entry> freshStarts(const Candidate& candidate, int first, int count, Random& random) {
  std::vector<Entry> entries;
  for (int recipe = first; recipe < first + count; ++recipe) {
    entries.push_back({.candidate = candidate, .recipe = recipe, .seed = random.seed()});
  }
  return entries;
}

Structure scoutFor(const Structure& structure, int k, int rows, int width) {
  if (structure.diagonal()) return structure;
  // A covariance wants twice the rows that would just span the columns.
  const int needed = (structure.spansAlone() ? k : 1) * 2 * (width + 1);
  return rows >= needed ? structure : Structure{Sharing::equal, Sharing::equal, Sharing::identity};
}

bool supports(int rows, const Candidate& candidate, int width) {
  if (candidate.structure.diagonal()) return true;
  return rows > (candidate.structure.spansAlone() ? candidate.k * (width + 1) : candidate.k + width);
}

Task<bool> open(Arena& arena, const Plan& plan, const Store& store, Random& random) {
  Opening opening(arena, plan, store, random);
  if (!wholeLibrary || !plan.chooses()) co_return co_await opening.startOne();
  co_await opening.startAll();
  co_return false;
}

}  // namespace mixwell
