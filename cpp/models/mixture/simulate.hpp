#pragma once

#include "models/mixture/queries.hpp"

namespace mixwell {

/// The table as it might have been if `density` were true. Each row gets a component and its modelled cells
/// afresh, and keeps its weight and its other cells. A missing cell stays missing, and a row whose component
/// was known is labelled with its new one. The rows and the result are in the original units.
Task<Records> simulate(const Density& density, const Records& rows, Random& random);

}  // namespace mixwell
