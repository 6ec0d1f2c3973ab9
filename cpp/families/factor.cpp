#include "families/factor.hpp"

#include "form/notices.hpp"

namespace mixwell {

NoiseBox Factor::noiseBox() const {
  const Survey& survey = profile().survey;
  NoiseBox box{survey.lowest.segment(columns_.first, width()).array() - 0.5,
               survey.highest.segment(columns_.first, width()).array() + 0.5};
  box.logWidths = (box.highest - box.lowest).array().log();
  box.margins.setConstant(width(), NoiseBox::minMargin);
  return box;
}

void Factor::warnOfCollapses(const FitView& fit, Value& warnings) const {
  const std::vector<Health> health = diagnose(fit);
  for (int j = 0; health.size() > 1 && j < std::ssize(health); ++j) {
    if (health[j] != Health::collapsed) continue;
    warn(warnings, "collapsed-component",
         {"Component ", fact("component", j), " collapsed onto ",
          std::round(10 * fit.statistics.counts()[j]) / 10,
          " rows: too few, or too much alike, to estimate it. Use a smaller k, a prior, or another start."});
  }
}

void Factor::useConjugatePrior(const Field& /*options*/) {
  const Column& column = schema_[columns_.first];
  clash({"`algorithm: 'variational'` cannot be used with the ", column.kind, " column '",
         fact("column", column.name), "': it is for Gaussian components."});
}

void transfer(Archive& archive, SharedDistributions& distributions) {
  bool present = distributions != nullptr;
  archive(present);
  if (!present) return;
  if (archive.isReading()) {
    distributions = archive.context<const Factor*>()->unpack(archive);
  } else {
    distributions->pack(archive);
  }
}

void transfer(Archive& archive, SharedStatistics& statistics) {
  auto present = static_cast<bool>(statistics);
  archive(present);
  if (!present) return;
  if (archive.isReading()) statistics = archive.context<const Factor*>()->summarize({}, {}, 0);
  statistics.edit().archive(archive);
}

}  // namespace mixwell
