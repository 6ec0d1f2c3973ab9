#pragma once

namespace mixwell {

/// The chance that a χ² variable with `degrees` degrees of freedom exceeds `value`.
double chiSquaredTail(double value, double degrees);

}  // namespace mixwell
