#include "families/univariate/family.hpp"

#include "families/univariate/factor.hpp"

namespace mixwell {

std::vector<SharedUnivariate> UnivariateFamily::univariatesOf(const Schema& schema,
                                                              ColumnRange columns) const {
  std::vector<SharedUnivariate> each;
  for (int c = columns.first; c < columns.end(); ++c)
    each.push_back(maker_({schema[c].settings, "invalid-option"}, schema[c]));
  return each;
}

std::unique_ptr<Factor> UnivariateFamily::factor(const FactorRequest& request) const {
  return std::make_unique<UnivariateFactor>(request, univariatesOf(request.schema, request.columns));
}

SharedDistributions UnivariateFamily::read(const Field& model, const Schema& schema,
                                           ColumnRange columns) const {
  return UnivariateDistributions::read(model, schema, columns, univariatesOf(schema, columns));
}

}  // namespace mixwell
