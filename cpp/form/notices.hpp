#pragma once

#include "form/value.hpp"
#include "numeric/error.hpp"

namespace mixwell {

/// A warning or an error as the caller gets it: `{ code, message }`, and its facts.
Value describeNotice(const Notice& notice);

/// Adds a warning to a list.
void warn(Value& warnings, const char* code, std::initializer_list<Phrase> message);

/// Refuses options that cannot be used together.
[[noreturn]] inline void clash(std::initializer_list<Phrase> message) {
  fail("incompatible-options", message);
}

}  // namespace mixwell
