#pragma once

#include <cstdint>

#include "families/linear/distributions.hpp"

namespace mixwell {

/// How a response follows from its linear predictor.
struct Response {
  enum class Link : std::uint8_t { identity, log, logit };

  Link link = Link::identity;
  /// Under the logit link.
  double trials = 1;
  /// Under the identity link, the parameters are those of the response less this centre, over this scale.
  double centre = 0;
  double scale = 1;

  /// Refuses a column whose kind has no link.
  static Response of(const Column& column);

  [[nodiscard]] bool isNumeric() const { return link == Link::identity; }
  [[nodiscard]] double meanAt(double predictor) const;
  auto fields() { return std::tie(link, trials, centre, scale); }
};

/// The errors of a numeric response: each component's σ, and for Student-t errors its degrees of freedom.
struct Errors {
  Vector sigmas;
  Vector degrees;

  auto fields() { return std::tie(sigmas, degrees); }
};

/// For a numeric response, `squares` is Σ w y². A Student-t error is a Gaussian one whose precision is scaled
/// by a hidden u, so then w = r E[u], and `tails` is Σ r E[log u − u].
class Regressions final : public LinearDistributions {
 public:
  Regressions(ColumnRange columns, Design terms, Matrix own, Response how, Errors spreads)
      : LinearDistributions(columns, std::move(terms), std::move(own)),
        response(how),
        errors(std::move(spreads)) {}

  /// From `coefficients`, `sigmas` and `errorDegreesOfFreedom`, in terms of that design and that response.
  static std::shared_ptr<Regressions> read(const Field& parameters, ColumnRange columns, const Design& design,
                                           Response response);

  [[nodiscard]] SharedDistributions select(const std::vector<int>& which) const override;
  void pack(Archive& archive) const override;
  void describe(const Schema& schema, Value& record) const override;

  void evaluate(const Block& block, Work& work) const override;
  void weigh(const Block& block, Work& work, Matrix& sums) const override;
  [[nodiscard]] double varyingPartOfQ(int j, const Quadratic& sums) const override;
  [[nodiscard]] double logDensityError() const override;

  [[nodiscard]] double divergence(int i, const Distributions& other, int j) const override;
  [[nodiscard]] double tailProbability(int j, const double* row) const override;
  [[nodiscard]] double probabilityBelow(int j, double logRatio, const NoiseBox& box) const override;

  void admit(Records& rows, std::vector<int>& impossible) const override;
  void draw(int j, Random& random, double* row) const override;
  void drawNoise(const NoiseBox& box, Random& random, double* row) const override;
  [[nodiscard]] SharedDistributions marginal(const std::vector<int>& kept) const override;
  [[nodiscard]] SharedDistributions conditional(const std::vector<int>& missing,
                                                const Records& row) const override;
  Task<> impute(const Rows& rows, const Matrix& responsibilities, const Schema& schema,
                Matrix& cells) const override;

  [[nodiscard]] bool hasHeavyTails() const { return errors.degrees.size() > 0; }

  Response response;
  Errors errors;

 private:
  [[nodiscard]] double predictorAt(int j, const double* row) const {
    return design.termsAt(row).dot(coefficients.col(j));
  }
};

/// The residual sum of squares at `beta`.
inline double residualSquares(const Quadratic& sums, const Vector& beta) {
  return sums[Quadratic::squares] - 2 * sums.valueAt(beta);
}

}  // namespace mixwell
