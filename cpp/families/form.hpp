#pragma once

#include <tuple>

namespace mixwell {

/// One of the constraints under which a family can be fitted, such as a covariance structure. Only the family
/// knows what the code means.
struct Form {
  int code = 0;
  /// Whether the components are also kept from shrinking onto a pile, which the search does until its end.
  bool guarded = false;

  bool operator==(const Form&) const = default;
  auto fields() { return std::tie(code, guarded); }
};

}  // namespace mixwell
