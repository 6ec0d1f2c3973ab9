#pragma once

namespace mixwell {

/// The chance that a χ² variable with `degrees` degrees of freedom exceeds `value`.
double chiSquaredTail(double value, double degrees);

/// The regularised incomplete beta function, Iₓ(a, b).
double incompleteBeta(double a, double b, double x);

/// The first and second derivatives of log Γ.
double digamma(double x);
double trigamma(double x);

}  // namespace mixwell
