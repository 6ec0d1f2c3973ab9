#include "numeric/linalg.hpp"

namespace mixwell {

Matrix product(const Matrix& a, const Matrix& b) { return a * b; }

}  // namespace mixwell
