#pragma once

#include "families/family.hpp"
#include "families/linear/distributions.hpp"

namespace mixwell {

/// What regressions and covariates have in common: a design, a prior, and coefficients that may be fixed.
class LinearFactor : public Factor {
 public:
  void checkColumns(const Survey& survey, bool iterates) const override;
  void prepare(const Profile& profile, int soleCount) override;
  [[nodiscard]] NoiseBox noiseBox() const override;
  [[nodiscard]] double workPerRow(Form /*form*/) const final { return LinearDistributions::workFor(design_); }
  [[nodiscard]] double givenRows() const final;
  [[nodiscard]] double logPrior(const Distributions& distributions) const final;
  [[nodiscard]] bool fixesAny() const override { return !fixed_.empty(); }
  [[nodiscard]] bool fixesLocations() const final { return !fixed_.empty(); }
  void warnOfColumns(Value& warnings) const final;

 protected:
  /// The terms are the columns in that `role`, and `name` is that of the coefficients.
  LinearFactor(const FactorRequest& request, int Column::* role, const char* name);

  /// The number of components that `parameters` has coefficients for, which is 0 if it has none.
  [[nodiscard]] int countIn(const Field& parameters) const;
  /// The statistics of k components, when row i belongs to `labels[i]`, and has that weight and working
  /// response.
  [[nodiscard]] std::shared_ptr<SumStatistics> leastSquares(
      const Records& rows, const std::vector<int>& labels, int k,
      const std::function<std::pair<double, double>(const double* row)>& weightAndResponse) const;
  /// Component `j`'s sums, with its share of the prior's typical rows.
  [[nodiscard]] Quadratic posteriorOf(const FactorStatistics& statistics, int j) const;
  /// Warns if a term of a logit all but decides the outcome. `logOdds` has a row for each term.
  void warnOfSeparation(const Matrix& logOdds, Value& warnings) const;
  [[nodiscard]] bool isFixed(int j) const { return std::ranges::count(fixed_, j) > 0; }

  Design design_;
  /// The greatest size of each term in the data.
  Vector reach_;
  /// The sums of one typical row.
  Vector typical_;
  std::vector<int> fixed_;

 private:
  const char* name_;
  double strength_;
};

/// A list of k lists of coefficients, as the columns of a matrix.
Matrix readCoefficients(const Field& lists, const Design& design);

}  // namespace mixwell
