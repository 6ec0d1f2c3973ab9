#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

#include "models/mixture/search/entry.hpp"
#include "models/mixture/search/tuning.hpp"

namespace mixwell {

inline constexpr int mostComponents = 256;

/// A few megabytes, since every worker holds a copy of the sample.
inline int mostSampleRows(int width) {
  return std::clamp(tuning::mostCells / width, tuning::growth * tuning::firstRows, tuning::mostRows);
}

enum class NoiseUse : std::uint8_t { never, always, automatic };

/// What a search may choose among, and how it goes about it.
struct Plan {
  /// Ascending.
  std::vector<int> counts;
  /// The search may go past the last of `counts`, up to this.
  int mostCount = 0;
  /// The user has listed the choices, and gets a score for each even where passes are dear.
  bool listsEveryChoice = false;
  std::vector<Structure> structures;
  NoiseUse noise = NoiseUse::automatic;
  Criterion criterion = Criterion::bic;
  /// 0 leaves the number of starts to the search, which then also makes moves.
  int restarts = 0;
  Seed seed = 0;
  RunOptions run;

  [[nodiscard]] bool allows(int k) const {
    return (k > counts.back() && k <= mostCount) || std::ranges::find(counts, k) != counts.end();
  }
  [[nodiscard]] bool choosesCount() const { return counts.size() > 1 || mostCount > counts.back(); }
  [[nodiscard]] bool chooses() const { return choosesCount() || structures.size() > 1; }

  /// The sizes of the subsamples on which starts are raced before all `rows` rows are, smallest first.
  /// If the rows are few enough to be copied to every worker, the last size is all of them.
  [[nodiscard]] std::vector<int> levels(int rows, int width) const;
};

}  // namespace mixwell
