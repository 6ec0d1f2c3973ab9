#include "families/univariate/distributions.hpp"

#include <cmath>

#include "families/family.hpp"

namespace mixwell {

SharedDistributions UnivariateDistributions::read(const Field& model, const Schema& schema,
                                                  ColumnRange columns, std::vector<SharedUnivariate> each) {
  std::vector<Matrix> own;
  for (int c = 0; c < columns.width; ++c) {
    const Field record = model["distributions"][schema[columns.first + c].name];
    if (!record.is(Value::Kind::record)) record.refuse({"the column's parameters"});
    const Index k = own.emplace_back(each[c]->read(record)).cols();
    checkCount(static_cast<double>(k), record);
    if (k == 0 || k != own[0].cols())
      record.refuse({"the parameters of ", std::max<Index>(own[0].cols(), 1), " components"});
  }
  return std::make_shared<UnivariateDistributions>(columns, std::move(each), std::move(own));
}

SharedDistributions UnivariateDistributions::select(const std::vector<int>& which) const {
  std::vector<Matrix> selected = parameters;
  for (Matrix& own : selected) own = selectColumns(own, which);
  return std::make_shared<UnivariateDistributions>(columns(), univariates, std::move(selected));
}

void UnivariateDistributions::describe(const Schema& schema, Value& record) const {
  for (int c = 0; c < columns().width; ++c)
    univariates[c]->describe(parameters[c],
                             record.member("distributions").member(schema[columns().first + c].name));
}

/// The terms of a large count's log density nearly cancel.
double UnivariateDistributions::logDensityError() const {
  double size = 0;
  for (int c = 0; c < columns().width; ++c) {
    size += univariates[c]
                ->naturalParameters(parameters[c])
                .cwiseProduct(univariates[c]->meanStatistics(parameters[c]))
                .cwiseAbs()
                .maxCoeff();
  }
  return 1e-15 * size;
}

double UnivariateDistributions::expectedLogDensity(const FactorStatistics& statistics) const {
  double total = 0;
  for (int c = 0; c < columns().width; ++c)
    total += univariates[c]->naturalParameters(parameters[c]).cwiseProduct(sumsOf(statistics)[c]).sum();
  return total;
}

/// (η − η′) · E t(x).
double UnivariateDistributions::divergence(int i, const Distributions& other, int j) const {
  double total = 0;
  for (int c = 0; c < columns().width; ++c) {
    const Univariate& univariate = *univariates[c];
    const Matrix own = parameters[c].col(i);
    total += (univariate.naturalParameters(own) - univariate.naturalParameters(parametersOf(other)[c].col(j)))
                 .cwiseProduct(univariate.meanStatistics(own))
                 .sum();
  }
  return total;
}

void UnivariateDistributions::admit(Records& rows, std::vector<int>& impossible) const {
  for (int c = 0; c < columns().width; ++c) {
    const double highest = univariates[c]->support().highest;
    for (int i = 0; i < rows.size(); ++i) {
      double& cell = rows.values[static_cast<std::size_t>(i) * rows.width + columns().first + c];
      if (!(cell > highest)) continue;
      cell = missingCell;
      impossible.push_back(i);
    }
  }
}

void UnivariateDistributions::draw(int j, Random& random, double* row) const {
  for (int c = 0; c < columns().width; ++c)
    row[columns().first + c] = univariates[c]->draw(parameters[c].col(j), random);
}

void UnivariateDistributions::drawNoise(const NoiseBox& box, Random& random, double* row) const {
  for (int c = columns().first; c < columns().end(); ++c) {
    row[c] = std::lerp(box.lowest[c], box.highest[c], random.uniform());
    if (univariates[c - columns().first]->support().isWhole) row[c] = std::floor(row[c] + 0.5);
  }
}

SharedDistributions UnivariateDistributions::marginal(const std::vector<int>& kept) const {
  std::vector<SharedUnivariate> each;
  std::vector<Matrix> own;
  for (const int c : columns().within(kept)) {
    each.push_back(univariates[c]);
    own.push_back(parameters[c]);
  }
  return std::make_shared<UnivariateDistributions>(columns().among(kept), std::move(each), std::move(own));
}

Task<> UnivariateDistributions::impute(const Rows& rows, const Matrix& responsibilities,
                                       const Schema& /*schema*/, Matrix& cells) const {
  for (int c = 0; c < columns().width; ++c) {
    const Matrix means = univariates[c]->meanStatistics(parameters[c]);
    const int column = columns().first + c;
    Index first = 0;
    for (const Block& block : rows.blocks()) {
      for (int r = 0; r < block.rows; ++r) {
        if (std::isnan(block.column(column)[r]))
          cells(column, first + r) =
              univariates[c]->guess(means.lazyProduct(responsibilities.col(first + r)));
      }
      first += block.rows;
      co_await Checkpoint(blockRows * static_cast<double>(means.size()));
    }
  }
}

}  // namespace mixwell
