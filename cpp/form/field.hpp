#pragma once

#include <initializer_list>
#include <limits>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "form/value.hpp"
#include "numeric/error.hpp"

namespace mixwell {

/// Whether `name` is among `names`, which are parted by spaces.
bool isListed(std::string_view name, std::string_view names);

/// Reads one place in a caller's value. What is not as asked for is refused, with a message that names
/// the place, what was wanted and what was found.
class Field {
 public:
  static constexpr double any = std::numeric_limits<double>::max();
  static constexpr int anySize = -1;

  /// `value` must outlive the field. `code` is that of its errors.
  Field(const Value& value, const char* code);
  Field(const Field& other);
  Field(Field&& other) noexcept;
  Field& operator=(const Field&) = delete;
  Field& operator=(Field&&) = delete;
  ~Field();

  /// A record's member, which need not exist.
  Field operator[](std::string_view name) const;
  Field operator[](int index) const;
  /// The same member as the root of its own messages, with another code.
  [[nodiscard]] Field root(std::string_view name, const char* code) const;

  [[nodiscard]] bool exists() const { return value_ != nullptr; }
  [[nodiscard]] bool is(Value::Kind kind) const { return exists() && value().kind() == kind; }
  [[nodiscard]] bool is(std::string_view text) const;
  [[nodiscard]] bool isList() const;
  /// Whether it exists, and is anything but `false`.
  [[nodiscard]] bool isOn() const { return exists() && (!is(Value::Kind::flag) || flag()); }
  [[nodiscard]] const Value& value() const { return isItem_ ? item_ : *value_; }
  [[nodiscard]] const std::string& path() const { return path_; }
  [[nodiscard]] const char* code() const { return code_; }

  /// The length of a list, which must be `wanted` unless that is `anySize`.
  [[nodiscard]] int size(int wanted = anySize) const;
  [[nodiscard]] bool flag() const;
  [[nodiscard]] double number(double least = -any, double most = any) const;
  [[nodiscard]] double positive() const;
  /// `otherwise` names what else the place may hold, as in " or 'auto'".
  [[nodiscard]] double whole(double least, double most, std::string_view otherwise = "") const;
  [[nodiscard]] int integer(int least, int most = std::numeric_limits<int>::max(),
                            std::string_view otherwise = "") const;
  [[nodiscard]] const std::string& text() const;
  /// The index of the text among `names`.
  [[nodiscard]] int choice(std::span<const std::string_view> names) const;
  /// The items of a list, which must not be empty; or, if this is no list, itself.
  [[nodiscard]] std::vector<Field> oneOrMore() const;
  /// The ascending indices below `count` that a list names. `true` names them all, and `false` none.
  [[nodiscard]] std::vector<int> components(int count) const;
  /// A lone number stands for a list of one.
  [[nodiscard]] Vector vector(int size, double least = -any, double most = any) const;
  /// A list of `count` lists of `size` numbers, as the columns of a matrix.
  [[nodiscard]] Matrix columns(int count, int size) const;
  /// A symmetric, positive definite d × d matrix.
  [[nodiscard]] Matrix covariance(int d) const;
  /// A list of `count` such matrices, as a d² × `count` stack.
  [[nodiscard]] Matrix covariances(int count, int d) const;

  /// Requires a record with no members but those in `names`, which are parted by spaces.
  void allow(std::string_view names) const;
  [[noreturn]] void refuse(std::initializer_list<Phrase> wanted) const;

 private:
  [[nodiscard]] std::string found() const;

  const Value* value_;
  /// A number in an array has no value of its own.
  Value item_;
  bool isItem_ = false;
  std::string path_;
  const char* code_;
};

}  // namespace mixwell
