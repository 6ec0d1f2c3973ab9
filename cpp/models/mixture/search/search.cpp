#include "models/mixture/search/search.hpp"

#include <algorithm>

#include "models/mixture/search/effort.hpp"
#include "models/mixture/search/moves.hpp"
#include "models/mixture/search/opening.hpp"

namespace mixwell {
namespace {

/// The fit as a start on other rows.
Entry afresh(const Entry& fit) { return Entry::from(fit.candidate, fit.parameters()); }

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
      arena_.moveTo(levels[i], static_cast<double>(i) / stages, static_cast<double>(i + 1) / stages);
      if (i == 0) {
        const bool agreed = co_await open(arena_, plan_, store_, random_);
        evidence_ = {.rugged = !agreed, .firstRows = levels[0]};
      } else {
        std::vector<Entry> contenders =
            wholeLibrary ? contendersFor(levels[i]) : std::vector{afresh(board().leader())};
        board().retire(store_.settings.profile.observations(), plan_);
        co_await arena_.race(std::move(contenders));
      }
      mayAddNoise_ = plan_.noise == NoiseUse::automatic;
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

  /// Finishes the leader. If its noise does not pay its way, there is no more noise on these rows.
  Task<> settle() {
    co_await arena_.settle();
    const Entry& leader = board().leader();
    if (!wholeLibrary || !mayAddNoise_ || !leader.candidate.noise) co_return;
    const Entry* plain = board().bestWith(leader.candidate.k, false);
    if (plain == nullptr || plain->standing.flaws > leader.standing.flaws) co_return;
    const double hope = plain->standing.finished ? 0 : tuning::patience / 2 * plain->standing.pace;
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
    const auto most = static_cast<std::size_t>(tuning::contenders);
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
      if (contenders.size() == most || lags[i] > (plan_.chooses() ? tuning::closeMaximum : 0)) break;
      contenders.push_back(afresh(*ranking[i]));
    }
    // A subsample cannot tell close maxima apart.
    for (const Entry& other : board().runnersUp()) {
      if (contenders.size() == most || ranking[0]->standing.beats(other.standing, tuning::closeMaximum))
        break;
      contenders.push_back(afresh(other));
    }
    // Noise that a subsample seemed to need may prove false, and then a fit without it must be at hand.
    if (std::ranges::all_of(contenders, [](const Entry& entry) { return entry.candidate.noise; }) &&
        plan_.noise == NoiseUse::automatic) {
      const auto plain = std::ranges::find_if(ranking, [](const Entry* entry) {
        return !entry->candidate.noise && entry->stage == Entry::Stage::running;
      });
      contenders.push_back(plain != ranking.end() ? afresh(**plain) : withNoise(*ranking[0], 0, {}));
    }
    return contenders;
  }

  /// Races moves from the leader, round after round, until they stop paying. Once the budget is spent, a
  /// further component or another maximum pays only if it gains `leastGain` for each row.
  Task<> improve() {
    cutShort_ = false;
    for (int failures = 0;;) {
      const Entry leader = board().leader();
      // The moves that most often pay come first, and again after each success.
      std::vector<Entry> entries;
      if (failures == 0) {
        co_await addStrayMoves(leader, entries);
        addNeighbours(leader, entries);
        addPileMoves(leader, entries);
      } else {
        if (failures == 1 && plan_.chooses() && arena_.rows() == evidence_.firstRows)
          addLeaps(leader, entries);
        if (failures <= Effort::of(evidence_, arena_, plan_).rounds)
          addRearrangements(leader, failures - 1, entries);
        if (entries.empty()) co_return;
      }
      addMended(leader, entries);

      co_await arena_.race(std::move(entries), leader.standing);
      const bool couldAddNoise = mayAddNoise_;
      co_await settle();
      const Entry& next = board().leader();
      const bool lostNoise = leader.candidate.noise && couldAddNoise != mayAddNoise_;
      if (!lostNoise && !next.standing.beats(leader.standing, tuning::sameMaximum)) {
        ++failures;
        continue;
      }
      const bool grew = next.candidate.k > leader.candidate.k;
      const bool slight = !next.standing.beats(leader.standing, tuning::leastGain * next.evidence.rowCount);
      cutShort_ = (grew || next.candidate == leader.candidate) && slight &&
                  Effort::of(evidence_, arena_, plan_).spent;
      failures = cutShort_ ? failures + 1 : 0;
      evidence_.rugged = evidence_.rugged || next.candidate == leader.candidate;
    }
  }

  /// Rows that no component accounts for may be a cluster that was missed, or noise.
  Task<> addStrayMoves(const Entry& leader, std::vector<Entry>& entries) {
    const Shortlist strays = co_await arena_.strays(leader);
    const Moves moves = movesFrom(leader);
    const auto [groups, count, farGroups] = moves.unexplained(strays.records(), !arena_.onShards());
    if (mayAddNoise_ && (leader.candidate.noise || count > 0)) {
      entries.push_back(withNoise(leader, leader.candidate.noise ? 0 : count, store_.settings.box));
    }
    for (int g = 0; g < groups.count(); ++g) {
      std::vector<Entry> adoptions;
      if (plan_.allows(leader.candidate.k + 1)) adoptions.push_back(moves.adopting(groups, g));
      if (leader.candidate.k > 1) adoptions.push_back(moves.adoptingInstead(groups, g));
      for (Entry& entry : adoptions) {
        // A covariance of its own would fit the few rows of a hidden group, and admit no others.
        entry.beginsTied = g >= farGroups && arena_.rows() > evidence_.firstRows;
        entries.push_back(entry);
        // The group may have been all that the noise held.
        entry.candidate.noise = false;
        if (leader.candidate.noise && plan_.noise == NoiseUse::automatic) entries.push_back(std::move(entry));
      }
    }
  }

  /// Other structures at the fit's k, and other counts in its structure.
  void addNeighbours(const Entry& fit, std::vector<Entry>& entries) {
    Moves moves = movesFrom(fit);
    const auto [k, own, noise] = fit.candidate;
    for (const Structure& structure : plan_.structures) {
      if (structure != own && !arena_.onShards() && supports(arena_.rows(), {k, structure}, store_.width)) {
        entries.push_back(moves.restructured(structure));
      }
    }
    // A pass over the shards is dear, so only the two likeliest splits are tried there.
    const int tries = arena_.onShards() ? 2 : tuning::rankedSplits;
    for (int rank = 0; rank < tries && plan_.allows(k + 1); ++rank) entries.push_back(moves.grown(rank, 1));
    for (int rank = 0; rank < std::min(tries / 2, k - 1) && plan_.allows(k - 1) && !arena_.onShards(); ++rank)
      entries.push_back(moves.shrunk(rank, 1));
    // Past the listed counts, k is also moved by 2, 4, 8 and so on.
    for (int step = 2; 2 * step <= k && k >= plan_.counts.back(); step *= 2) {
      if (plan_.allows(k + step)) entries.push_back(moves.grown(0, step));
      if (plan_.allows(k - step) && !arena_.onShards()) entries.push_back(moves.shrunk(0, step));
    }
  }

  /// A fit with too many components may lose only because a few of them have collapsed. Past the listed
  /// counts no other fit stands in for it, so the best such fit is tried without them.
  void addMended(const Entry& leader, std::vector<Entry>& entries) {
    const Entry* best = &leader;
    for (const Entry* entry : board().ranking()) {
      if (entry->candidate.k > plan_.counts.back() && entry->standing.score < best->standing.score)
        best = entry;
    }
    if (best == &leader) return;
    Entry entry = movesFrom(*best).mended();
    if (entry.candidate.k < best->candidate.k && plan_.allows(entry.candidate.k))
      entries.push_back(std::move(entry));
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

  /// Other counts and structures at once, for a leader that neither change alone can better: the neighbours
  /// of each other k that is close behind, and every structure at a k near the leader's.
  void addLeaps(const Entry& leader, std::vector<Entry>& entries) {
    const int k = leader.candidate.k;
    for (const int other : plan_.counts) {
      const Entry* rival = board().bestWith(other);
      if (rival != nullptr && other != k && !leader.standing.beats(rival->standing, tuning::closeMaximum))
        addNeighbours(*rival, entries);
    }
    Moves moves = movesFrom(leader);
    // A leader past the listed counts may come from a probe, with far too many components.
    for (const int step : k <= plan_.counts.back() ? std::array{-1, 1} : std::array{-k / 2, -k / 2 / 2}) {
      if (!plan_.allows(k + step)) continue;
      // One component cannot be rearranged, so it is split in several ways instead.
      for (int rank = 0; rank < (k == 1 ? tuning::rankedSplits : 1); ++rank) {
        Entry entry = step > 0 ? moves.grown(rank, step) : moves.shrunk(rank, -step);
        for (const Structure& structure : plan_.structures) {
          entry.candidate.structure = structure;
          if (supports(arena_.rows(), entry.candidate, store_.width)) entries.push_back(entry);
        }
      }
    }
  }

  /// Other maxima, by merging and splitting the leader and its runners-up, and from a fresh start in each
  /// metric.
  void addRearrangements(const Entry& leader, int round, std::vector<Entry>& entries) {
    if (leader.candidate.k == 1) return;
    const auto rearrange = [&](const Entry& entry, int count) {
      Moves moves = movesFrom(entry);
      for (int i = 0; i < count; ++i) entries.push_back(moves.rearranged(round * tuning::moves + i));
    };
    rearrange(leader, tuning::moves);
    for (Entry& start : freshStarts(leader.candidate, 0, Seeder::metrics, random_))
      entries.push_back(std::move(start));
    for (const Entry& other : board().runnersUp()) {
      if (round > 0 && other.candidate.k > 1 && !leader.standing.beats(other.standing, tuning::closeMaximum))
        rearrange(other, tuning::moves / tuning::contenders);
    }
  }

  /// Gives the choices that were dropped on a subsample one step on all the rows, so that each has a true
  /// score.
  Task<> scoreRetired() {
    std::vector<Entry> starts = board().recall(plan_);
    if (starts.empty()) co_return;
    const RaceRules oneStep{.firstPasses = 2, .patience = 0, .incumbent = board().leader().standing};
    co_await arena_.raceUnder(oneStep, std::move(starts));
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
    return {std::move(winner), std::move(trials), cutShort_};
  }

  const Store& store_;
  const Plan& plan_;
  Arena arena_;
  Random random_;
  Evidence evidence_;
  /// Whether noise is the search's to choose, and has not been found wanting on these rows.
  bool mayAddNoise_ = false;
  bool cutShort_ = false;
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
  Outcome finished = co_await finishFrom(std::move(starts), crew, plan, std::move(observer));
  finished.cutShort = outcome.cutShort;
  co_return finished;
}

Task<Outcome> finishFrom(std::vector<Entry> starts, Crew& crew, const Plan& plan, Observer observer) {
  Search planner(crew, plan, std::move(observer));
  co_return co_await planner.runFrom(std::move(starts));
}

}  // namespace mixwell
