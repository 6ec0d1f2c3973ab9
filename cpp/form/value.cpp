#include "form/value.hpp"

#include <algorithm>
#include <utility>

namespace mixwell {

Value::Value(Kind kind) : kind_(kind) {}
Value::Value(bool flag) : kind_(Kind::flag), number_(flag ? 1 : 0) {}
Value::Value(double number) : kind_(Kind::number), number_(number) {}
Value::Value(std::string_view text) : kind_(Kind::text), text_(text) {}
Value::Value(std::vector<double> numbers, Kind kind) : kind_(kind), numbers_(std::move(numbers)) {}
Value::Value(const Vector& numbers)
    : kind_(Kind::numbers), numbers_(numbers.data(), numbers.data() + numbers.size()) {}
Value::Value(const Value& other) = default;
Value::Value(Value&& other) noexcept = default;
Value& Value::operator=(const Value& other) = default;
Value& Value::operator=(Value&& other) noexcept = default;
Value::~Value() = default;

Value Value::bulk(const Matrix& matrix) {
  return {{matrix.data(), matrix.data() + matrix.size()}, Kind::bulk};
}

Value Value::ofColumns(const Matrix& matrix) {
  Value columns = list();
  for (Index c = 0; c < matrix.cols(); ++c) columns.add(Vector(matrix.col(c)));
  return columns;
}

Value Value::ofSquares(const Matrix& stack, int d) {
  Value squares = list();
  for (Index j = 0; j < stack.cols(); ++j) squares.add(ofColumns(square(stack, j, d)));
  return squares;
}

void Value::add(Value item) { items_.push_back(std::move(item)); }

void Value::set(std::string_view name, Value member) {
  const auto place = std::ranges::find(names_, name) - names_.begin();
  if (place < std::ssize(names_)) {
    items_[place] = std::move(member);
    return;
  }
  names_.emplace_back(name);
  add(std::move(member));
}

void Value::setNumber(std::string_view name, double number) { set(name, number); }

const Value* Value::find(std::string_view name) const {
  const auto place = std::ranges::find(names_, name) - names_.begin();
  return place < std::ssize(names_) ? &items_[place] : nullptr;
}

Value& Value::member(std::string_view name) {
  if (find(name) == nullptr) set(name, record());
  return items_[find(name) - items_.data()];
}

std::vector<double> Value::takeNumbers(std::string_view name) {
  const Value* member = find(name);
  return member != nullptr ? std::move(items_[member - items_.data()].numbers_) : std::vector<double>{};
}

}  // namespace mixwell
