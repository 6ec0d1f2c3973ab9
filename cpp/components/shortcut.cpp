#include "components/shortcut.hpp"

namespace mixwell {
namespace {

struct ShortenedPass {
  RuledPass pass;
  PassRules rules;
  std::shared_ptr<Shortcut> shortcut;

  Task<ComponentStatistics> operator()(const ComponentParameters& parameters) {
    const bool readsEveryRow = !parameters.box.exists() && parameters.mode.batches == 1;
    std::vector<int>& spared = rules.kernel.spared;
    spared =
        readsEveryRow ? shortcut->spared(*parameters.components, parameters.weights) : std::vector<int>{};
    ComponentStatistics statistics = co_await pass(parameters, rules);
    // A component may turn out to hold far fewer rows than its weight promised.
    if (spared.size() == 1 &&
        statistics.counts()[spared[0]] < parameters.weights[spared[0]] * statistics.rowCount() / 2) {
      spared.clear();
      statistics = co_await pass(parameters, rules);
    }
    if (readsEveryRow) shortcut->complete(statistics.components.edit(), *parameters.components, spared);
    co_return statistics;
  }
};

}  // namespace

Pass<ComponentModel> plainPasses(RuledPass pass, PassRules rules) {
  return [pass = std::move(pass), rules = std::move(rules)](const ComponentParameters& parameters) {
    return pass(parameters, rules);
  };
}

Pass<ComponentModel> passesWithShortcut(RuledPass pass, const Settings& settings, Form form, bool pooled) {
  // Each component expects something else in a missing cell, so then their statistics have no fixed sum.
  std::unique_ptr<Shortcut> shortcut =
      settings.profile.survey.incomplete ? nullptr : settings.factor->shortcut(form, pooled);
  if (!shortcut) return plainPasses(std::move(pass), settings.passRules(form));
  return ShortenedPass{std::move(pass), settings.passRules(form), std::move(shortcut)};
}

}  // namespace mixwell
