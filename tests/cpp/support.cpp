#include <array>
#include <charconv>

#include "numeric/error.hpp"

namespace mixwell {

std::string textOfNumber(double number) {
  std::array<char, 32> digits{};
  return {digits.data(), std::to_chars(digits.data(), digits.data() + digits.size(), number).ptr};
}

}  // namespace mixwell
