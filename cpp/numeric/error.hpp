#pragma once

#include <concepts>
#include <exception>
#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace mixwell {

/// The shortest text that reads back as the number. Whoever links the core defines this: under JavaScript
/// it is the language's own, which keeps `printf` out of the binary.
std::string textOfNumber(double number);

/// A word or a number in a message. It is constructed out of line, which keeps the many messages small.
class Phrase {
 public:
  Phrase(const char* words);
  Phrase(std::string_view words);
  Phrase(const std::string& words);
  Phrase(double number);
  template <std::integral Number>
  Phrase(Number number) : Phrase(static_cast<double>(number)) {}

  void appendTo(std::string& text) const;

 private:
  friend struct Notice;
  friend Phrase fact(const char* name, Phrase phrase);

  std::string_view words_;
  std::optional<double> number_;
  const char* factName_ = nullptr;
};

/// A phrase that the caller also gets as a field, so that no program has to read the message.
/// The names are "column", "component", "row", "value", "count" and "limit".
inline Phrase fact(const char* name, Phrase phrase) {
  phrase.factName_ = name;
  return phrase;
}

std::string sentence(std::initializer_list<Phrase> phrases);

/// What a warning or an error says.
struct Notice {
  /// It is a number or, without one, a text.
  struct Fact {
    const char* name;
    std::string text;
    std::optional<double> number;
  };

  const char* code;
  std::string message;
  std::vector<Fact> facts;

  Notice(const char* stableCode, std::initializer_list<Phrase> phrases);
};

/// A failure that reaches the user. The code is one of the library's `ErrorCode`s.
class Error : public std::exception {
 public:
  Error(const char* code, std::initializer_list<Phrase> message) : notice_(code, message) {}

  [[nodiscard]] const Notice& notice() const { return notice_; }
  [[nodiscard]] const char* what() const noexcept override { return notice_.message.c_str(); }

 private:
  Notice notice_;
};

[[noreturn]] void fail(const char* code, std::initializer_list<Phrase> message);

}  // namespace mixwell
