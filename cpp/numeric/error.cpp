#include "numeric/error.hpp"

namespace mixwell {

Phrase::Phrase(const char* words) : words_(words) {}
Phrase::Phrase(std::string_view words) : words_(words) {}
Phrase::Phrase(const std::string& words) : words_(words) {}
Phrase::Phrase(double number) : number_(number) {}

void Phrase::appendTo(std::string& text) const {
  if (number_) {
    text += textOfNumber(*number_);
  } else {
    text += words_;
  }
}

std::string sentence(std::initializer_list<Phrase> phrases) {
  std::string text;
  for (const Phrase& phrase : phrases) phrase.appendTo(text);
  return text;
}

Notice::Notice(const char* stableCode, std::initializer_list<Phrase> phrases)
    : code(stableCode), message(sentence(phrases)) {
  for (const Phrase& phrase : phrases) {
    if (phrase.factName_ != nullptr)
      facts.push_back({phrase.factName_, std::string(phrase.words_), phrase.number_});
  }
}

void fail(const char* code, std::initializer_list<Phrase> message) { throw Error(code, message); }

}  // namespace mixwell
