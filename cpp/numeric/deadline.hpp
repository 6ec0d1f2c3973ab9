#pragma once

#include <ctime>
#include <tuple>

#include "numeric/linalg.hpp"

namespace mixwell {

/// Whether a module obeys deadlines. Each defines this once. Where it is false, the linker drops all that
/// would follow from one.
extern const bool keepsDeadlines;

/// A moment by the wall clock, which the caller and all the workers share.
struct Deadline {
  /// In milliseconds since 1970, as JavaScript's `Date.now()` counts.
  double time = infinity;

  static Deadline after(double milliseconds) { return {keepsDeadlines ? now() + milliseconds : infinity}; }
  [[nodiscard]] bool hasPassed() const { return keepsDeadlines && time < infinity && now() >= time; }

  auto fields() { return std::tie(time); }

 private:
  static double now() {
    timespec clock{};
    clock_gettime(CLOCK_REALTIME, &clock);
    return 1e3 * static_cast<double>(clock.tv_sec) + 1e-6 * static_cast<double>(clock.tv_nsec);
  }
};

}  // namespace mixwell
