#include "models/mixture/search/search.hpp"

#include <algorithm>

#include "models/mixture/search/effort.hpp"
#include "models/mixture/search/moves.hpp"
#include "models/mixture/search/opening.hpp"

namespace mixwell {
namespace {

/// A fall in the criterion smaller than this is the same maximum, found again.
constexpr double realGain = 0.5;
/// A maximum that trails by less than this may be the better one on other rows, or be next to a better one.
constexpr double closeMaximum = 20;

class Search {
 public:
  Search(Crew& crew, const Plan& plan, Observer observer)
      : store_(crew.store()), plan_(plan), arena_(crew, plan, std::move(observer)), random_(plan.seed) {}

  Task<Outcome> run() {
    const int rows = store_.settings.profile.survey.rows;
    std::vector<int> levels = plan_.levels(rows, store_.width);
    for (int& level : levels) level = std::min(level, store_.sample().records().size());
    if (levels.back() < rows) levels.push_back(rows);
    const auto stages = static_cast<double>(levels.size());
    for (std::size_t i = 0; i < levels.size(); ++i) {
      if (wholeLibrary && i > 0 && !plan_.chooses()) {
        if (isBeyondDoubt(board().leader())) i = levels.size() - 1;
        evidence_.decided = evidence_.decided || leadsByFar(board());
      }
      std::vector<Entry> contenders;
      if (i > 0) {
        contenders = wholeLibrary ? contendersFor(levels[i])
                                  : std::vector{onMoreRows(board().leader(), store_.settings)};
        board().retire(store_.settings.profile.observations(), plan_);
      }
      arena_.moveTo(levels[i], static_cast<double>(i) / stages, static_cast<double>(i + 1) / stages);
      evidence_.firstLevel = i == 0;
      mayAddNoise_ = plan_.noise == NoiseUse::automatic;
      if (i == 0) {
        evidence_.agreement = co_await open(arena_, plan_, store_, random_);
      } else {
        const int passes = contenders.size() == 1 ? 48 : 4;
        co_await arena_.race(std::move(contenders), {.firstPasses = passes, .patience = 10});
      }
      co_await settle();
      checkLeader(" in every start");
      if (wholeLibrary && plan_.restarts == 0) co_await improve();
    }
    if (wholeLibrary && (plan_.listsEveryChoice || !arena_.onShards())) co_await scoreRetired();
    co_return co_await finish();
  }

  Task<Outcome> runFrom(std::vector<Entry> starts) {
    arena_.moveToShards();
    for (Entry& start : starts) board().record(co_await arena_.finish(std::move(start)));
    checkLeader(starts.size() > 1 ? " in every start" : "");
    mayAddNoise_ = plan_.noise == NoiseUse::automatic;
    co_await settle();
    co_return outcome();
  }

 private:
  [[nodiscard]] Board& board() { return arena_.board(); }
  [[nodiscard]] Moves movesFrom(const Entry& entry) {
    return {entry, store_.settings, store_.sample().records(), random_};
  }

  /// With many columns, a component can stretch over a small cluster and leave none of its rows far out.
  [[nodiscard]] bool hidesSmallClusters(const Entry& fit) const {
    return !evidence_.firstLevel && store_.width >= manyColumns &&
           fit.candidate.structure.has(Sharing::variable) && !fit.candidate.structure.diagonal();
  }

  /// Finishes the leader. If its noise does not pay its way, there is no more noise on these rows.
  Task<> settle() {
    co_await arena_.settle();
    const Entry& leader = board().leader();
    if (!wholeLibrary || !mayAddNoise_ || !leader.candidate.noise) co_return;
    const Entry* plain = board().bestWith(leader.candidate.k, false);
    if (plain == nullptr || plain->standing.flaws > leader.standing.flaws) co_return;
    const double hope = plain->standing.finished ? 0 : 10 * plain->standing.pace;
    const double gain = plain->standing.score - hope - leader.standing.score;
    if (noisePays(gain, leader.parameters(), leader.statistics(), store_.settings)) co_return;
    mayAddNoise_ = false;
    board().dropNoise();
    co_await arena_.settle();
  }

  void checkLeader(const char* where) {
    if (board().leader().stage == Entry::Stage::failed) failForCollapse(where);
  }

  /// The entries that could still win on `rows` rows, as starts there.
  std::vector<Entry> contendersFor(int rows) {
    const Profile& profile = store_.settings.profile;
    const double rowCount = profile.survey.rowCount * rows / profile.survey.rows;
    const double observations = rowCount / profile.observationWeightIn(rowCount);
    const std::size_t most = rows > store_.sample().records().size() ? 3 : 8;
    const std::vector<const Entry*> ranking = board().ranking();
    std::vector<double> lags;
    lags.reserve(ranking.size());
    for (const Entry* entry : ranking) {
      lags.push_back(entry->standing.flaws > ranking[0]->standing.flaws
                         ? infinity
                         : board().lagAt(*entry, observations, plan_.criterion));
    }
    lags[0] = -infinity;
    std::vector<Entry> contenders;
    for (const int i : ascendingOrder(lags)) {
      if (contenders.size() == most || lags[i] > (plan_.chooses() ? closeMaximum : 0)) break;
      contenders.push_back(onMoreRows(*ranking[i], store_.settings));
    }
    // A subsample cannot tell close maxima apart.
    for (const Entry& other : board().runnersUp()) {
      if (contenders.size() == most || ranking[0]->standing.beats(other.standing, closeMaximum)) break;
      contenders.push_back(onMoreRows(other, store_.settings));
    }
    // Noise that a subsample seemed to need may prove false, and then a fit without it must be at hand.
    if (std::ranges::all_of(contenders, [](const Entry& entry) { return entry.candidate.noise; }) &&
        plan_.noise == NoiseUse::automatic) {
      const auto plain = std::ranges::find_if(ranking, [](const Entry* entry) {
        return !entry->candidate.noise && entry->stage == Entry::Stage::running;
      });
      contenders.push_back(plain != ranking.end() ? onMoreRows(**plain, store_.settings)
                                                  : withNoise(*ranking[0], 0, {}));
    }
    return contenders;
  }

  /// Races moves from the leaders, round after round, until they stop paying or the budget is spent.
  Task<> improve() {
    int stride = 1;
    for (int failures = 0;;) {
      const Entry leader = board().leader();
      const Effort effort = Effort::of(leader, evidence_, arena_, plan_);
      std::vector<Entry> entries;
      if (failures == 0) co_await addStrayMoves(leader, effort, entries);
      if (arena_.workDone() < effort.budget) {
        if (failures == 0) addNeighbours(leader, stride, entries);
        if (failures == 0) addPileMoves(leader, entries);
        if (failures == 1) addLeaps(leader, effort, entries);
        addRearrangements(leader, failures, effort.moves, entries);
      }
      if (entries.empty()) co_return;

      co_await arena_.race(std::move(entries), {.firstPasses = 5,
                                                .patience = effort.patience,
                                                .slack = effort.slack,
                                                .incumbent = leader.standing});
      const bool couldAddNoise = mayAddNoise_;
      co_await settle();
      const Entry& next = board().leader();
      const bool lostNoise = leader.candidate.noise && couldAddNoise != mayAddNoise_;
      if (lostNoise || next.standing.beats(leader.standing, realGain)) {
        stride = std::max(1, std::abs(next.candidate.k - leader.candidate.k) * 2);
        evidence_.rugged = evidence_.rugged || next.candidate == leader.candidate;
        failures = 0;
        if (arena_.workDone() > 2 * effort.budget) co_return;
      } else if (++failures >= effort.rounds) {
        co_return;
      }
    }
  }

  /// Rows that no component accounts for may be a cluster that was missed, or noise.
  Task<> addStrayMoves(const Entry& leader, const Effort& effort, std::vector<Entry>& entries) {
    const Shortlist strays = co_await arena_.strays(leader);
    const Moves moves = movesFrom(leader);
    const bool suspicious = effort.moves > 0 && hidesSmallClusters(leader);
    const auto [groups, count] = moves.unexplained(strays.records(), suspicious);
    if (mayAddNoise_ && (leader.candidate.noise || count > 0)) {
      entries.push_back(withNoise(leader, leader.candidate.noise ? 0 : count, store_.settings.box));
    }
    for (int g = 0; g < groups.count(); ++g) {
      std::vector<Entry> adoptions;
      if (plan_.allows(leader.candidate.k + 1)) adoptions.push_back(moves.adopting(groups, g));
      if (leader.candidate.k > 1) adoptions.push_back(moves.adoptingInstead(groups, g, 0));
      for (Entry& entry : adoptions) {
        entry.beginsTied = suspicious;
        entries.push_back(entry);
        // The group may have been all that the noise held.
        entry.candidate.noise = false;
        if (leader.candidate.noise && plan_.noise == NoiseUse::automatic) entries.push_back(std::move(entry));
      }
    }
  }

  /// Other structures at the leader's k, and other counts in its structure.
  void addNeighbours(const Entry& leader, int stride, std::vector<Entry>& entries) {
    Moves moves = movesFrom(leader);
    const auto [k, own, noise] = leader.candidate;
    for (const Structure& structure : plan_.structures) {
      if (structure != own && !arena_.onShards() && supports(arena_.rows(), {k, structure}, store_.width)) {
        entries.push_back(moves.restructured(structure));
      }
    }
    const int tries = arena_.onShards() ? 2 : 4;
    for (int rank = 0; rank < tries && plan_.allows(k + 1); ++rank) entries.push_back(moves.grown(rank, 1));
    for (int rank = 0; rank < std::min(tries / 2, k - 1) && plan_.allows(k - 1) && !arena_.onShards(); ++rank)
      entries.push_back(moves.shrunk(rank, 1));
    // While k keeps moving, it is also moved in longer strides.
    stride = std::max(stride, k / 8);
    if (stride > 1 && plan_.allows(k + stride)) entries.push_back(moves.grown(0, stride));
    if (stride > 1 && plan_.allows(k - stride) && !arena_.onShards())
      entries.push_back(moves.shrunk(0, stride));
  }

  /// No split leads to a narrow component at the edge of a wide one, so that is tried on the greatest pile,
  /// in the leader's structure with a volume and a shape of its own.
  void addPileMoves(const Entry& leader, std::vector<Entry>& entries) {
    const std::vector<Pile>& piles = store_.settings.profile.piles;
    if (piles.empty() || !plan_.allows(leader.candidate.k + 1)) return;
    std::optional<Entry> entry = movesFrom(leader).onPile(std::ranges::max(piles, {}, &Pile::share));
    if (!entry) return;
    const Structure freer =
        Structure{Sharing::variable, Sharing::variable, leader.candidate.structure.orientation}.forWidth(
            store_.width);
    if (std::ranges::count(plan_.structures, freer) > 0) entry->candidate.structure = freer;
    entries.push_back(std::move(*entry));
  }

  /// Other counts and structures at once, for a leader that neither change alone can better.
  void addLeaps(const Entry& leader, const Effort& effort, std::vector<Entry>& entries) {
    Moves moves = movesFrom(leader);
    const int k = leader.candidate.k;
    const bool listed = k <= plan_.counts.back();
    for (const int step : listed ? std::array{-1, 1} : std::array{-k / 3, -k / 6}) {
      if (!evidence_.firstLevel || !plan_.allows(k + step)) continue;
      // Which pair to merge is a guess, and a richer structure may want another than this one does.
      for (int rank = 0; rank < (step == -1 ? std::min(effort.merges, k - 1) : 1); ++rank) {
        Entry entry = step > 0 ? moves.grown(0, step) : moves.shrunk(rank, -step);
        for (const Structure& structure : plan_.structures) {
          entry.candidate.structure = structure;
          if (supports(arena_.rows(), entry.candidate, store_.width)) entries.push_back(entry);
        }
      }
    }
  }

  /// Other maxima of the leader, and of the fits close behind it. Later rounds look further behind.
  void addRearrangements(const Entry& leader, int round, int count, std::vector<Entry>& entries) {
    const auto rearrange = [&](const Entry& entry, int firstRank, int share) {
      if (entry.candidate.k == 1) return;
      Moves moves = movesFrom(entry);
      for (int rank = firstRank; rank < firstRank + share; ++rank) entries.push_back(moves.rearranged(rank));
      for (Entry& start : freshStarts(entry.candidate, 2 + firstRank, share / 3, random_)) {
        start.beginsTied = hidesSmallClusters(entry);
        entries.push_back(std::move(start));
      }
    };
    if (count == 0) return;
    rearrange(leader, round * count, count);
    for (const Entry& other : board().runnersUp()) {
      if (round > 0 && !leader.standing.beats(other.standing, closeMaximum))
        rearrange(other, round * count, count / 4);
    }
    int rivals = 0;
    for (const Entry* entry : board().ranking()) {
      if (!plan_.chooses() || leader.standing.beats(entry->standing, (round + 1) * closeMaximum) ||
          rivals == 3 + 6 * round)
        break;
      if (entry->candidate != leader.candidate && entry == board().find(entry->candidate)) {
        const int fewer = entry->candidate.k - 1;
        for (int rank = 0; round > 0 && plan_.allows(fewer) && rank < std::min(fewer, 2); ++rank)
          entries.push_back(movesFrom(*entry).shrunk(rank, 1));
        rearrange(*entry, 2 * round, std::max(count / (++rivals + 1), count / 4));
      }
    }
  }

  /// Gives the choices that were dropped on a subsample one step on all the rows, so that each has a true
  /// score.
  Task<> scoreRetired() {
    std::vector<Entry> starts = board().recall(plan_);
    if (starts.empty()) co_return;
    co_await arena_.race(std::move(starts),
                         {.firstPasses = 2, .patience = 0, .incumbent = board().leader().standing});
    co_await settle();
  }

  /// Finishing can reveal a collapse, or change the order, so it goes on until a finished entry leads.
  Task<Outcome> finish() {
    while (!board().leader().polished) board().record(co_await arena_.finish(board().takeLeader()));
    checkLeader(" in every start");
    co_return outcome();
  }

  Outcome outcome() {
    Entry winner = board().takeLeader();
    std::vector<Trial> trials =
        wholeLibrary && plan_.chooses() ? board().trials(winner, plan_.criterion) : std::vector<Trial>{};
    return {std::move(winner), std::move(trials)};
  }

  const Store& store_;
  const Plan& plan_;
  Arena arena_;
  Random random_;
  Evidence evidence_;
  /// Whether noise is the search's to choose, and has not been found wanting on these rows.
  bool mayAddNoise_ = false;
};

}  // namespace

Task<Outcome> search(Crew& crew, const Plan& plan, Observer observer) {
  Plan scouting = plan;
  if (!plan.chooses() && plan.counts[0] > 1) {
    scouting.structures = {scoutFor(plan.structures[0], plan.counts[0],
                                    crew.store().settings.profile.survey.rows, crew.store().width)};
  }
  const bool handsOver = scouting.structures != plan.structures;
  Search planner(crew, scouting, handsOver ? Observer{} : observer);
  Outcome outcome = co_await planner.run();
  if (!handsOver) co_return outcome;

  Candidate candidate = outcome.winner.candidate;
  candidate.structure = plan.structures[0];
  std::vector<Entry> starts;
  starts.push_back(Entry::from(candidate, outcome.winner.parameters()));
  co_return co_await finishFrom(std::move(starts), crew, plan, std::move(observer));
}

Task<Outcome> finishFrom(std::vector<Entry> starts, Crew& crew, const Plan& plan, Observer observer) {
  Search planner(crew, plan, std::move(observer));
  co_return co_await planner.runFrom(std::move(starts));
}

}  // namespace mixwell
