#pragma once

#include <list>

#include "search/entry.hpp"

namespace mixwell {

/// The next best maxima, which lost to others of their own candidate. A subsample cannot tell close maxima
/// apart, and a move from one of them may reach a maximum that no move from the leader does.
class RunnersUp {
 public:
  /// Keeps the loser if it is a sound maximum that is not known already.
  void consider(Entry loser, const Entry& winner);
  void dropNoise() {
    entries_.remove_if([](const Entry& entry) { return entry.candidate.noise; });
  }
  /// Those that trail the leader by little, best first.
  [[nodiscard]] std::vector<const Entry*> closeTo(const Entry& leader) const;

 private:
  std::list<Entry> entries_;
};

}  // namespace mixwell
