#pragma once

#include "api/models/intake.hpp"

namespace mixwell {

/// Asks a `model` about some rows. An answer has a column for each row, and is fetched in chunks.
class Query : public Intake {
 public:
  using Intake::Intake;

 protected:
  struct Answer {
    Matrix values;
    /// Of the rows, where that is found on the way.
    double logLikelihood = 0;
    /// The rows that were set aside.
    std::vector<int> outliers;
  };

  virtual Task<Answer> answer(const std::string& question, const Field& options) = 0;

 private:
  Task<Value> obey(const std::string& command, const Field& input) final;

  Matrix values_;
};

}  // namespace mixwell
