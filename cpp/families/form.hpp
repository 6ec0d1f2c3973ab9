#pragma once

#include <tuple>

namespace mixwell {

/// One of the constraints under which a family can be fitted, such as a covariance structure. Only the family
/// knows what the code means.
struct Form {
  int code = 0;
  /// Whether the components are also kept from shrinking onto a pile, which the search does until its end.
  bool guarded = false;
  /// The number of factors, in a form that has them.
  int rank = 0;

  /// Whether the search may come to this form from the `other` in one step. Dropping the weakest factors
  /// gives a good start, but new ones have to be found, so they are added only a few at a time.
  [[nodiscard]] bool isNear(Form other) const { return rank <= other.rank + 2; }

  bool operator==(const Form&) const = default;
  auto fields() { return std::tie(code, guarded, rank); }
};

}  // namespace mixwell
