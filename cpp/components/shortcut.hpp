#pragma once

#include <functional>

#include "components/model.hpp"

namespace mixwell {

/// The E-step on one set of rows, by any rules.
using RuledPass = std::function<Task<ComponentStatistics>(const ComponentParameters&, const PassRules&)>;

/// The passes of one run, all by the same rules.
Pass<ComponentModel> plainPasses(RuledPass pass, PassRules rules);

/// The same, with any shortcut that the family has. If `pooled`, nobody will look at a component's own spread
/// where the form ties them, as a split would.
Pass<ComponentModel> passesWithShortcut(RuledPass pass, const Settings& settings, Form form, bool pooled);

}  // namespace mixwell
