#pragma once

#include "api/service.hpp"
#include "api/table.hpp"

namespace mixwell {

/// Asks a `model` about a whole table, such as a series, which it is first sent in order. An answer has a
/// column for each row, and is fetched in chunks.
class Query : public Service {
 public:
  explicit Query(const Field& input) : shape_(TableShape::read(input, maxColumns)) {}

  [[nodiscard]] Value opened() const final { return shape_.layout(); }
  Task<Value> call(const std::string& command, Value& input) final;

 protected:
  struct Answer {
    Matrix values;
    /// Of the rows, where that is found on the way.
    double logLikelihood = 0;
    /// The rows that were set aside.
    std::vector<int> outliers;
  };

  virtual void keep(Records records, Value& chunk) = 0;
  virtual Task<Answer> answer(const std::string& question, const Field& options) = 0;

  [[nodiscard]] Schema& schema() { return shape_.schema; }
  [[nodiscard]] int width() const { return shape_.schema.width(); }
  [[nodiscard]] int rowCount() const { return shape_.rows; }

 private:
  TableShape shape_;
  Matrix values_;
};

}  // namespace mixwell
