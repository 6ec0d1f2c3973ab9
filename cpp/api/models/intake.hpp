#pragma once

#include "api/chunks.hpp"
#include "api/service.hpp"

namespace mixwell {

/// A service that is opened with `{ columns, rows }`, and is sent those rows in order before it is asked
/// anything.
class Intake : public Service {
 public:
  explicit Intake(const Field& input);

  [[nodiscard]] Value opened() const final;
  Task<Value> call(const std::string& command, Value& input) final;

 protected:
  /// Every chunk but the last is a whole number of blocks.
  virtual void append(const Records& records, Value& chunk) = 0;
  virtual Task<Value> obey(const std::string& command, const Field& input) = 0;

  [[nodiscard]] const Names& columns() const { return columns_; }
  [[nodiscard]] int width() const { return static_cast<int>(columns_.size()); }
  [[nodiscard]] int rowCount() const { return rowCount_; }

 private:
  Names columns_;
  int rowCount_;
};

/// Refuses work that would hold more than `mostValues` numbers, at `each` for every row.
void checkRoom(double rows, double each);

}  // namespace mixwell
