#include "models/mixture/search/store.hpp"

#include <algorithm>
#include <bit>

#include "models/mixture/thrifty_pass.hpp"

namespace mixwell {

Layout Layout::of(double rows, int width) {
  const double worthwhile = std::clamp(std::min(rows / 4096, rows * width / 32768), 1.0, 8.0);
  const auto shards = static_cast<int>(std::bit_floor(static_cast<unsigned>(worthwhile)));
  // Each shard gets the same number of chunks, of at most a megabyte.
  const double chunks = shards * std::ceil(rows * width / shards / (1 << 17));
  return {static_cast<int>(std::ceil(rows / chunks / blockRows)) * blockRows, shards};
}

Ground Store::ground(int rows, const Structure& structure) {
  if (!level_ || level_->size != rows) {
    const Records records = sample_.subsample(rows, settings.profile.survey.unit());
    level_.emplace(rows, Rows(records), Seeder(records, settings));
  }
  const auto pass = [this](const MixtureParameters& parameters, const PassRules& rules) {
    return expect(parameters, rules, level_->rows);
  };
  return {settings, thriftyPass(pass, settings, structure, Scatters::own), &level_->seeder, &level_->rows};
}

}  // namespace mixwell
