#pragma once

#include <algorithm>
#include <any>
#include <optional>
#include <tuple>
#include <type_traits>
#include <vector>

#include "numeric/linalg.hpp"

namespace mixwell {

/// What workers send one another: numbers, in the order of each type's `fields()`.
using Packet = std::vector<double>;

/// Writes values to a packet, or reads them back. One walk over the fields serves both directions.
class Archive {
 public:
  Archive() = default;
  /// The `context` is for values whose type is known only at run time, and which cannot read themselves.
  Archive(Packet packet, std::any context)
      : packet_(std::move(packet)), context_(std::move(context)), reading_(true) {}

  [[nodiscard]] bool isReading() const { return reading_; }
  template <class Context>
  [[nodiscard]] Context context() const {
    return std::any_cast<Context>(context_);
  }

  Packet release() { return std::move(packet_); }

  /// Writing changes no value, though the walk that it shares with reading could.
  template <class T>
  void write(const T& value) {
    (*this)(const_cast<T&>(value));
  }
  template <class T>
  T read() {
    T value{};
    (*this)(value);
    return value;
  }

  template <class T>
    requires std::is_arithmetic_v<T> || std::is_enum_v<T>
  void operator()(T& value) {
    using Number =
        typename std::conditional_t<std::is_enum_v<T>, std::underlying_type<T>, std::type_identity<T>>::type;
    auto number = static_cast<double>(static_cast<Number>(value));
    numbers(&number, 1);
    value = static_cast<T>(static_cast<Number>(number));
  }

  template <int Columns>
  void operator()(Eigen::Matrix<double, Eigen::Dynamic, Columns>& matrix) {
    const Index rows = extent(matrix.rows());
    const Index columns = extent(matrix.cols());
    matrix.resize(rows, columns);
    numbers(matrix.data(), matrix.size());
  }

  template <class T>
  void operator()(std::vector<T>& items) {
    items.resize(extent(std::ssize(items)));
    for (T& item : items) (*this)(item);
  }

  template <class T>
  void operator()(std::optional<T>& item) {
    if (extent(item.has_value() ? 1 : 0) == 0) return;
    (*this)(item ? *item : item.emplace());
  }

  template <class T>
    requires requires(T& record) { record.fields(); }
  void operator()(T& record) {
    std::apply([this](auto&... field) { ((*this)(field), ...); }, record.fields());
  }

  template <class T>
    requires requires(Archive& archive, T& value) { transfer(archive, value); }
  void operator()(T& value) {
    transfer(*this, value);
  }

 private:
  Index extent(Index size) {
    (*this)(size);
    return size;
  }

  [[gnu::noinline]] void numbers(double* values, Index count) {
    if (reading_) {
      std::copy_n(packet_.begin() + position_, count, values);
      position_ += count;
    } else {
      packet_.insert(packet_.end(), values, values + count);
    }
  }

  Packet packet_;
  std::any context_;
  Index position_ = 0;
  bool reading_ = false;
};

}  // namespace mixwell
