#pragma once

#include "families/family.hpp"

namespace mixwell {

/// Gaussian or Student-t components whose covariances are W Wᵀ + Ψ: mixtures of factor analysers (Ghahramani
/// and Hinton 1996) and of probabilistic PCA (Tipping and Bishop 1999). With no factors they also serve the
/// diagonal structures, in tables too wide for a d × d matrix.
class LowRankFamily final : public Family {
 public:
  using Family::Family;

  [[nodiscard]] int priority(const Field& options, ColumnRange columns) const override;
  [[nodiscard]] std::unique_ptr<Factor> factor(const FactorRequest& request) const override;
  [[nodiscard]] SharedDistributions read(const Field& model, const Schema& schema,
                                         ColumnRange columns) const override;
  void checkSaved(const Field& saved, const Schema& schema, ColumnRange columns, int k) const override;

 private:
  [[nodiscard]] bool isStudent() const { return names.name == "t"; }
};

extern const LowRankFamily lowRankGaussianFamily;
extern const LowRankFamily lowRankStudentFamily;

}  // namespace mixwell
