#pragma once

#include <functional>

#include "em/model.hpp"
#include "models/mixture/model.hpp"

namespace mixwell {

/// The E-step on one set of rows, by any rules.
using RuledPass = std::function<Task<MixtureStatistics>(const MixtureParameters&, const PassRules&)>;

/// Whether anyone will look at a component's own scatter where the covariances are tied, as a split does.
enum class Scatters : bool { own, pooled };

/// The passes of one run, of which all but the first save work.
///
/// A row's shares add up to its weight, so the components' moments add up to those of all the rows, which
/// never change. One component's cross products are therefore what the others leave, and need no summing.
/// Tied covariances need only the sum of the scatters, so there none does.
Pass<MixtureModel> thriftyPass(RuledPass pass, const Settings& settings, const Structure& structure,
                               Scatters scatters);

}  // namespace mixwell
