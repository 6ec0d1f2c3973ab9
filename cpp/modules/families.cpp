// The families of the core and models modules.

#include <array>

#include "families/product/family.hpp"
#include "families/student/family.hpp"

namespace mixwell {

std::span<const Family* const> linkedFamilies() {
  static constexpr auto families = std::to_array<const Family*>({
      &gaussianFamily,
      &studentFamily,
      &productFamily,
  });
  return families;
}

}  // namespace mixwell
