#pragma once

#include "models/mixture/settings.hpp"

namespace mixwell {

/// The components that it starts with, unless it is told.
inline constexpr int usualUpperBound = 10;

/// Variational Bayes (Bishop 2006, section 10.2). The posterior of the weights is Dirichlet(α + n), and that
/// of a component is normal-Wishart with κ + n and ν + n. Ordinary parameters hold all of it: the expected
/// weights, which give each n; the expected means; and the inverses of the expected precisions.
///
/// A diagonal precision is d Wisharts of one column. A spherical or tied one pools their rows and priors.
class Variational {
 public:
  Variational(const GaussianPrior& prior, const Settings& settings, const Candidate& candidate);

  /// Whether the structure has a conjugate prior.
  static bool suits(const Structure& structure);

  /// For each term, the noise's last: E[log w f(x)] less its value at the parameters. It is the same for all
  /// rows, and far below 0 for a component that has few.
  [[nodiscard]] Vector doubts(const MixtureParameters& parameters) const;
  /// What −KL(posterior ‖ prior) adds to the log density of the prior's kernel at the parameters.
  [[nodiscard]] double evidenceTerms(const MixtureParameters& parameters) const;

 private:
  /// n, for each term.
  [[nodiscard]] Vector rowsOf(const MixtureParameters& parameters) const;
  /// The degrees of freedom of the Wishart that covers component `j`.
  [[nodiscard]] double degreesOf(const Vector& rows, int j) const;

  int k_;
  int width_;
  bool tied_;
  /// The columns in one Wishart, and how many such blocks of all the components share one.
  int blockWidth_;
  int pooled_;
  double rowCount_;
  double concentration_;
  double shrinkage_;
  double degrees_;
  /// log |Λ / ν|, for the prior's scale in the model's structure.
  double logDeterminant_;
};

/// Whether a component with that many rows has been emptied.
inline bool isEmpty(double rows, const Settings& settings) {
  return rows < 0.5 * settings.profile.survey.unit();
}

}  // namespace mixwell
