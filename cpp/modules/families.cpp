// The families of the core and models modules.

#include <array>

#include "families/categorical/family.hpp"
#include "families/circular/family.hpp"
#include "families/counts/family.hpp"
#include "families/covariates/family.hpp"
#include "families/low_rank/family.hpp"
#include "families/product/family.hpp"
#include "families/regression/family.hpp"
#include "families/student/family.hpp"

namespace mixwell {

std::span<const Family* const> linkedFamilies() {
  static constexpr auto families = std::to_array<const Family*>({
      &gaussianFamily,
      &studentFamily,
      &lowRankGaussianFamily,
      &lowRankStudentFamily,
      &categoricalFamily,
      &pilesFamily,
      &poissonFamily,
      &negativeBinomialFamily,
      &binomialFamily,
      &circularFamily,
      &regressionFamily,
      &covariatesFamily,
      &productFamily,
  });
  return families;
}

}  // namespace mixwell
