#include "form/field.hpp"

#include <algorithm>
#include <cmath>

namespace mixwell {
namespace {

using Kind = Value::Kind;

std::string rangeOf(double least, double most) {
  if (least == -Field::any) return "";
  const bool open = most == Field::any || most == std::numeric_limits<int>::max();
  return open ? sentence({" of at least ", least}) : sentence({" from ", least, " to ", most});
}

}  // namespace

bool isListed(std::string_view name, std::string_view names) {
  return !name.empty() && name.find(' ') == std::string::npos &&
         sentence({" ", names, " "}).find(sentence({" ", name, " "})) != std::string::npos;
}

Field::Field(const Value& value, const char* code) : value_(&value), code_(code) {}
Field::Field(const Field& other) = default;
Field::Field(Field&& other) noexcept = default;
Field::~Field() = default;

Field Field::operator[](std::string_view name) const {
  if (exists() && !is(Kind::record)) refuse({"an object"});
  Field member = *this;
  member.value_ = exists() ? value_->find(name) : nullptr;
  member.path_ = sentence({path_, path_.empty() ? "" : ".", name});
  return member;
}

Field Field::operator[](int index) const {
  Field item = *this;
  item.path_ = sentence({path_, "[", index, "]"});
  item.isItem_ = !is(Kind::list);
  if (item.isItem_) {
    item.item_ = value_->numbers()[index];
  } else {
    item.value_ = &value_->items()[index];
  }
  return item;
}

Field Field::root(std::string_view name, const char* code) const {
  Field member = (*this)[name];
  member.path_.clear();
  member.code_ = code;
  return member;
}

bool Field::is(std::string_view text) const { return is(Kind::text) && value_->text() == text; }

bool Field::isList() const { return is(Kind::list) || is(Kind::numbers); }

int Field::size(int wanted) const {
  const auto size = isList() ? static_cast<int>(value_->items().size() + value_->numbers().size()) : anySize;
  if (wanted != anySize && size != wanted) refuse({"a list of ", wanted});
  if (size == anySize) refuse({"a list"});
  return size;
}

bool Field::flag() const {
  if (!is(Kind::flag)) refuse({"true or false"});
  return value_->number() != 0;
}

double Field::number(double least, double most) const {
  if (!is(Kind::number) || !(value().number() >= least && value().number() <= most)) {
    refuse({"a finite number", rangeOf(least, most)});
  }
  return value().number();
}

double Field::positive() const {
  if (number() <= 0) refuse({"above 0"});
  return number();
}

double Field::whole(double least, double most, std::string_view otherwise) const {
  const double number = is(Kind::number) ? value().number() : missingCell;
  if (!(number >= least && number <= most && number == std::floor(number))) {
    refuse({"a whole number", rangeOf(least, most), otherwise});
  }
  return number;
}

int Field::integer(int least, int most, std::string_view otherwise) const {
  return static_cast<int>(whole(least, most, otherwise));
}

const std::string& Field::text() const {
  if (!is(Kind::text)) refuse({"text"});
  return value_->text();
}

int Field::choice(std::span<const std::string_view> names) const {
  std::string listed;
  for (int i = 0; i < std::ssize(names); ++i) {
    if (is(names[i])) return i;
    listed += sentence({i == 0 ? "'" : (i + 1 < std::ssize(names) ? ", '" : " or '"), names[i], "'"});
  }
  refuse({listed});
}

std::vector<Field> Field::oneOrMore() const {
  if (!isList()) return {*this};
  if (size() == 0) refuse({"a list of at least one"});
  std::vector<Field> items;
  items.reserve(size());
  for (int i = 0; i < size(); ++i) items.push_back((*this)[i]);
  return items;
}

std::vector<int> Field::components(int count) const {
  if (exists() && !isList() && !is(Kind::flag)) refuse({"true, false or a list of components"});
  std::vector<int> listed(count, static_cast<int>(is(Kind::flag) && flag()));
  for (int i = 0; isList() && i < size(); ++i) listed[(*this)[i].integer(0, count - 1)] = 1;
  std::vector<int> indices = indicesBelow(count);
  std::erase_if(indices, [&](int j) { return listed[j] == 0; });
  return indices;
}

Vector Field::vector(int size, double least, double most) const {
  if (size == 1 && is(Kind::number)) return Vector::Constant(1, number(least, most));
  Vector result(this->size(size));
  for (int i = 0; i < result.size(); ++i) {
    const double held = is(Kind::list) ? missingCell : value_->numbers()[i];
    result[i] = held >= least && held <= most ? held : (*this)[i].number(least, most);
  }
  return result;
}

Matrix Field::columns(int count, int size) const {
  if (count == 1 && size == 1 && is(Kind::number)) return vector(1);
  Matrix result(size, this->size(count));
  for (int c = 0; c < result.cols(); ++c) result.col(c) = (*this)[c].vector(size);
  return result;
}

Matrix Field::covariance(int d) const {
  Matrix matrix = columns(d, d);
  for (int c = 0; c < d; ++c) {
    for (int r = 0; r < c; ++r) {
      const double size = std::sqrt(std::abs(matrix(r, r))) * std::sqrt(std::abs(matrix(c, c)));
      if (std::abs(matrix(r, c) - matrix(c, r)) > 1e-6 * size)
        fail(code_, {"`", path_, "` must be symmetric."});
      matrix(r, c) = matrix(c, r);
    }
  }
  if (!invertPositive(matrix)) {
    fail(code_,
         {"`", path_, "` must be positive definite: variances above 0, and correlations between -1 and 1."});
  }
  return matrix;
}

Matrix Field::covariances(int count, int d) const {
  Matrix stack(d * d, size(count));
  for (int j = 0; j < count; ++j) square(stack, j, d) = (*this)[j].covariance(d);
  return stack;
}

void Field::allow(std::string_view names) const {
  if (!is(Kind::record)) refuse({"an object"});
  for (const std::string& name : value_->names()) {
    if (isListed(name, names)) continue;
    std::string listed;
    for (const char letter : names) listed += letter == ' ' ? ", " : std::string(1, letter);
    fail("unknown-option",
         {"There is no option `", (*this)[name].path_, "`. The options are: ", listed, "."});
  }
}

std::string Field::found() const {
  if (!exists()) return "missing";
  if (isList()) return sentence({"a list of ", size()});
  switch (value().kind()) {
    case Kind::flag:
      return value().number() != 0 ? "true" : "false";
    case Kind::number:
      return sentence({value().number()});
    case Kind::text:
      return value().text().size() > 60 ? "text" : sentence({"'", value().text(), "'"});
    case Kind::record:
      return "an object";
    default:
      return "null";
  }
}

void Field::refuse(std::initializer_list<Phrase> wanted) const {
  const std::string place = path_.empty() ? "The argument" : sentence({"`", path_, "`"});
  fail(code_, {place, " must be ", sentence(wanted), ", but is ", found(), "."});
}

}  // namespace mixwell
