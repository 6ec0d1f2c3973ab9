#include "api/mixture/scorer.hpp"

#include <algorithm>

#include "api/table.hpp"

namespace mixwell {

Scorer::Scorer(const Field& input)
    : querying_(input, channel_),
      posterior_(RowPosterior::of(querying_.density().parameters)),
      cells_(input["width"].integer(1)) {
  const ComponentParameters& parameters = querying_.density().parameters;
  responsibilities_.resize(parameters.count() + (parameters.box.exists() ? 1 : 0));
  chunk_.setNumber("first", 0);
}

Records Scorer::takeRow() {
  chunk_.set("values", cells_);
  std::vector<int> impossible;
  return querying_.admit(takeRecords(chunk_, querying_.density().schema), chunk_, impossible);
}

int Scorer::predict() {
  const Rows rows(takeRow(), Rows::Order::asGiven);
  posterior_->evaluate(rows.blocks()[0], responsibilities_.data());
  const auto best = static_cast<int>(std::ranges::max_element(responsibilities_) - responsibilities_.begin());
  return best == querying_.density().parameters.count() ? -1 : best;
}

double Scorer::logDensity() {
  const Density& density = querying_.density();
  const Records row = takeRow();
  // Outside its box the noise falls away, which the kernel does not know.
  if (density.parameters.box.logFalloff(row.values.data()) != 0)
    return complete(logDensities(density, row))[0];
  const Rows rows(row, Rows::Order::asGiven);
  posterior_->evaluate(rows.blocks()[0], responsibilities_.data());
  return posterior_->logDensity(rows.blocks()[0]) + density.logJacobianOf(row.values.data());
}

}  // namespace mixwell
