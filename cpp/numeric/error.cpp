#include "numeric/error.hpp"

#include <array>
#include <cmath>
#include <cstdio>

namespace mixwell {

void Phrase::appendTo(std::string& text) const {
  if (!isNumber_) {
    text += words_;
  } else if (std::isnan(number_)) {
    text += "NaN";
  } else if (std::isinf(number_)) {
    text += number_ > 0 ? "Infinity" : "-Infinity";
  } else {
    std::array<char, 32> digits{};
    text.append(digits.data(), std::snprintf(digits.data(), digits.size(), "%.16g", number_));
  }
}

std::string sentence(std::initializer_list<Phrase> phrases) {
  std::string text;
  for (const Phrase& phrase : phrases) phrase.appendTo(text);
  return text;
}

void fail(const char* code, std::initializer_list<Phrase> message) { throw Error(code, sentence(message)); }

}  // namespace mixwell
