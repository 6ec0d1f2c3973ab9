#pragma once

#include <exception>
#include <initializer_list>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>

namespace mixwell {

/// A word or a number in a message.
class Phrase {
 public:
  Phrase(const char* words) : words_(words) {}
  Phrase(std::string_view words) : words_(words) {}
  Phrase(const std::string& words) : words_(words) {}
  template <class Number>
    requires std::is_arithmetic_v<Number>
  Phrase(Number number) : number_(static_cast<double>(number)), isNumber_(true) {}

  void appendTo(std::string& text) const;

 private:
  std::string_view words_;
  double number_ = 0;
  bool isNumber_ = false;
};

std::string sentence(std::initializer_list<Phrase> phrases);

/// A failure that reaches the user. The code is one of the library's `ErrorCode`s.
class Error : public std::exception {
 public:
  Error(const char* code, std::string message) : code_(code), message_(std::move(message)) {}
  [[nodiscard]] const char* code() const { return code_; }
  [[nodiscard]] const char* what() const noexcept override { return message_.c_str(); }

 private:
  const char* code_;
  std::string message_;
};

[[noreturn]] void fail(const char* code, std::initializer_list<Phrase> message);

}  // namespace mixwell
