#pragma once

#include "numeric/linalg.hpp"
#include "numeric/task.hpp"

namespace mixwell {

/// The `count` greatest eigenvalues of Xᵀ X, in descending order, and their eigenvectors. There are fewer if
/// the rows of X span fewer directions. It suits an X with many columns, since it never forms Xᵀ X.
Task<Spectrum> leadingAxes(const Matrix& x, int count);

}  // namespace mixwell
