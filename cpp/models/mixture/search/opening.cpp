#include "models/mixture/search/opening.hpp"

#include <algorithm>

#include "models/mixture/health.hpp"
#include "models/mixture/search/moves.hpp"

namespace mixwell {
namespace {

constexpr int usualStarts = 6;
constexpr int dearWidth = 24;
/// The counts that are probed, past those listed, whether or not k has been rising.
constexpr int alwaysProbedUpTo = 40;

void append(std::vector<Entry>& entries, std::vector<Entry> more) {
  for (Entry& entry : more) entries.push_back(std::move(entry));
}

class Opening {
 public:
  Opening(Arena& arena, const Plan& plan, const Store& store, Random& random)
      : arena_(arena), plan_(plan), store_(store), random_(random), width_(store.width) {}

  Task<double> startOne() {
    const int k = plan_.counts[0];
    const Structure structure = plan_.structures[0];
    const int count = k == 1 ? 1 : (plan_.restarts > 0 ? plan_.restarts : usualStarts);
    std::vector<Entry> entries = startsFor(k, structure, 0, count, (count + 2) / 3);
    const std::vector<Standing> standings = co_await arena_.race(std::move(entries), {.firstPasses = 4});
    const Standing& best = standings[leaderOf(standings)];
    const auto agrees = [&](const Standing& other) {
      return other.flaws == best.flaws && other.score - other.pace < best.score + 1;
    };
    co_return static_cast<double>(std::ranges::count_if(standings, agrees)) / count;
  }

  /// Two structures scout each k. All the others then start from the better partition.
  Task<> startAll() {
    std::vector<Entry> scouts;
    for (const int k : plan_.counts) append(scouts, scoutsFor(k));
    co_await arena_.race(std::move(scouts), {.firstPasses = 5, .patience = 15});
    if (plan_.mostCount > plan_.counts.back()) co_await probeFurther();

    const int leading = arena_.board().leader().candidate.k;
    std::vector<Entry> entries;
    for (const int k : plan_.counts) {
      const Entry* best = arena_.board().bestWith(k);
      if (best == nullptr) continue;
      const Moves moves(*best, store_.settings, store_.sample().records(), random_);
      for (const Structure& structure : plan_.structures) {
        const Candidate candidate{k, structure, best->candidate.noise};
        // With very many columns, the dearest are tried only at the leader's k, and move on from there.
        if (width_ >= dearWidth && structure.seeksAxes() && k != leading) continue;
        if (candidate != best->candidate && supports(arena_.rows(), candidate, width_))
          entries.push_back(moves.restructured(structure));
      }
    }
    co_await arena_.race(std::move(entries),
                         {.firstPasses = 3, .patience = 15, .incumbent = arena_.board().leader().standing});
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
      return apart(other.volume, wanted.volume) + apart(other.shape, wanted.shape) +
             apart(other.orientation, wanted.orientation) +
             (scoutFor(other, k, arena_.rows(), width_) == other &&
                      supports(arena_.rows(), {k, other}, width_)
                  ? 0
                  : 100);
    };
    return *std::ranges::min_element(plan_.structures, {}, distance);
  }

  std::vector<Entry> scoutsFor(int k) {
    const int each = k == 1 ? 1 : std::max(1, (plan_.restarts + 1) / 2);
    std::vector<Entry> entries =
        startsFor(k, nearestTo({Sharing::equal, Sharing::equal, Sharing::equal}, k), 0, each, k % 2);
    append(entries, startsFor(k, nearestTo({}, k), 1, each, 1 - k % 2));
    return entries;
  }

  /// Clusters on a lattice look like one blur until k is near their number, so k is doubled before it is
  /// given up.
  Task<> probeFurther() {
    const Structure tied{Sharing::equal, Sharing::equal, width_ > 3 ? Sharing::identity : Sharing::equal};
    double last = infinity;
    for (int k = plan_.counts.back(); k < plan_.mostCount;) {
      const bool rising = arena_.board().leader().candidate.k >= k - 1;
      k = std::min(2 * k, plan_.mostCount);
      if (arena_.rows() < (rising ? 5 : 12) * k ||
          (!rising && (width_ == 1 || (k > alwaysProbedUpTo && std::isinf(last)))))
        break;
      const bool noise = arena_.board().leader().candidate.noise;
      const std::vector<Standing> probe = co_await arena_.race(
          freshStarts({k, nearestTo(tied, k), noise}, 0, 1, random_),
          {.firstPasses = 4, .patience = 10, .incumbent = arena_.board().leader().standing});
      co_await mend(k);
      const bool improving = probe[0].score < last;
      last = improving ? probe[0].score : infinity;
      if (!improving && 2 * k > alwaysProbedUpTo) break;
    }
  }

  /// A probe with too many components leaves some all but empty, and is judged without those.
  Task<> mend(int k) {
    const Entry* probe = arena_.board().bestWith(k);
    if (probe == nullptr) co_return;
    const auto collapsed = static_cast<int>(std::ranges::count(
        diagnose(probe->parameters(), probe->statistics(), probe->candidate.structure, store_.settings),
        Health::collapsed));
    if (collapsed == 0 || probe->standing.score > arena_.board().leader().standing.score) co_return;
    std::vector<Entry> entries;
    entries.push_back(Moves(*probe, store_.settings, store_.sample().records(), random_)
                          .shrunk(0, std::min(2 * collapsed, k / 3)));
    co_await arena_.race(std::move(entries),
                         {.firstPasses = 3, .patience = 10, .incumbent = arena_.board().leader().standing});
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
  const double separate = structure.spansAlone() ? k : 1;
  const double needed = width >= 5 ? separate * 2 * (width + 1) : k * leastRows(structure, width);
  return rows >= needed ? structure : Structure{Sharing::equal, Sharing::equal, Sharing::identity};
}

bool supports(int rows, const Candidate& candidate, int width) {
  if (candidate.structure.diagonal()) return true;
  return rows > (candidate.structure.spansAlone() ? candidate.k * (width + 1) : candidate.k + width);
}

Task<double> open(Arena& arena, const Plan& plan, const Store& store, Random& random) {
  Opening opening(arena, plan, store, random);
  if (!wholeLibrary || !plan.chooses()) co_return co_await opening.startOne();
  co_await opening.startAll();
  co_return 0;
}

}  // namespace mixwell
