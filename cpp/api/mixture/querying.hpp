#pragma once

#include <optional>

#include "api/mixture/saved.hpp"
#include "api/table.hpp"
#include "models/mixture/outliers.hpp"

namespace mixwell {

/// Answers the questions that a figure asks of a mixture. It opens with `{ model }`. Each row answers by
/// itself, so the rows come a chunk at a time.
class BasicMixtureQuerying : public Service {
 public:
  BasicMixtureQuerying(const Field& input, Channel& channel);

  Task<Value> call(const std::string& command, Value& input) override;
  [[nodiscard]] const Density& density() const { return density_; }

 protected:
  BasicMixtureQuerying(const Field& model, Schema (*readSchema)(const Field&));

  /// A chunk's rows in the model's columns.
  virtual Records take(Value& chunk) const { return takeNumbers(chunk, density_.schema); }
  /// Takes the cells out of rows on the parameters' scale, and gives them as the caller reads them.
  virtual Value describeDraws(Records& rows) const { return {std::move(rows.values), Value::Kind::bulk}; }
  /// A chunk's rows, ready to be scored. Those with a cell that no component could have drawn are
  /// `impossible`.
  [[nodiscard]] virtual Records admit(Records rows, const Value& chunk, std::vector<int>& impossible) const;

 private:
  [[nodiscard]] Value projected(const Field& projection) const;
  Value draw(const Field& input);

  Density density_;
  std::optional<Random> random_;
};

/// Answers the rest too.
class MixtureQuerying : public BasicMixtureQuerying {
 public:
  MixtureQuerying(const Field& input, Channel& channel);

  Task<Value> call(const std::string& command, Value& input) override;
  [[nodiscard]] Records admit(Records rows, const Value& chunk, std::vector<int>& impossible) const override;

 private:
  Records take(Value& chunk) const override { return takeRecords(chunk, density().schema); }
  Value describeDraws(Records& rows) const override;
  /// The caller's columns of rows that have all the model's.
  [[nodiscard]] Value describeCells(std::vector<double> cells) const;
  /// A chunk that `has` only some of the columns, ready to be scored with the others missing.
  Records takeSome(Value& chunk, const std::function<bool(int)>& has) const;

  Task<Value> conditioned(const Records& row) const;
  /// Rows that are drawn at the given cells of the chunk's.
  Task<Value> drawFor(Value& chunk) const;
  Task<Value> expectResponse(Value& chunk) const;

  std::optional<OutlierScorer> outliers_;
};

}  // namespace mixwell
