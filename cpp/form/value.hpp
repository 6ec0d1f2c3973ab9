#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

#include "numeric/linalg.hpp"

namespace mixwell {

/// What passes between the core and its caller: JSON's kinds of value, and arrays of numbers.
/// Its members are defined out of line, which keeps the code that builds results small.
class Value {
 public:
  /// `numbers` reaches the caller as a plain array, and `bulk` as a typed one.
  enum class Kind : std::uint8_t { null, flag, number, text, numbers, bulk, list, record };

  Value() : Value(Kind::null) {}
  explicit Value(Kind kind);
  Value(bool flag);
  Value(double number);
  Value(int number) : Value(static_cast<double>(number)) {}
  Value(std::string_view text);
  Value(const char* text) : Value(std::string_view(text)) {}
  Value(const std::string& text) : Value(std::string_view(text)) {}
  Value(std::vector<double> numbers, Kind kind = Kind::numbers);
  Value(const Vector& numbers);
  Value(const Value& other);
  Value(Value&& other) noexcept;
  Value& operator=(const Value& other);
  Value& operator=(Value&& other) noexcept;
  ~Value();

  static Value list() { return Value(Kind::list); }
  static Value record() { return Value(Kind::record); }
  static Value bulk(const Matrix& matrix);
  /// A list with an array for each column.
  static Value ofColumns(const Matrix& matrix);
  /// A list of d × d matrices, from a d² × k stack.
  static Value ofSquares(const Matrix& stack, int d);

  /// Adds an item to a list.
  void add(Value item);
  /// Adds a member to a record, or replaces it.
  void set(std::string_view name, Value member);
  /// The same for a number, without a temporary at each call.
  void setNumber(std::string_view name, double number);

  [[nodiscard]] Kind kind() const { return kind_; }
  [[nodiscard]] double number() const { return number_; }
  [[nodiscard]] const std::string& text() const { return text_; }
  [[nodiscard]] const std::vector<double>& numbers() const { return numbers_; }
  /// A list's items, or a record's members in the order of `names`.
  [[nodiscard]] const std::vector<Value>& items() const { return items_; }
  [[nodiscard]] const std::vector<std::string>& names() const { return names_; }
  /// A record's member, or null.
  [[nodiscard]] const Value* find(std::string_view name) const;
  /// A record's member, which is added as an empty record if it is not there.
  Value& member(std::string_view name);
  /// Moves a member's numbers out. They are empty if there is no such member.
  std::vector<double> takeNumbers(std::string_view name);

 private:
  Kind kind_;
  double number_ = 0;
  std::string text_;
  std::vector<double> numbers_;
  std::vector<Value> items_;
  std::vector<std::string> names_;
};

}  // namespace mixwell
