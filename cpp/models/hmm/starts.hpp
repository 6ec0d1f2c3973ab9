#pragma once

#include "models/hmm/model.hpp"
#include "models/mixture/starts.hpp"

namespace mixwell {

/// Rows from all along the sequences, in random order.
Records sampleRows(const Sequences& sequences, int width, int count, Seed seed);

/// A chain that stays put with the chance `persistence`, and otherwise goes to any state alike.
Matrix evenChain(int k, double persistence);

/// Makes starts of several kinds: states that differ in their means or in their spread, and that last or not.
class HmmSeeder {
 public:
  /// `settings` must outlive the seeder.
  HmmSeeder(const Records& sample, const Settings& settings)
      : seeder_(sample, settings), sample_(sample), settings_(settings) {}

  Task<HmmParameters> start(const HmmModel& model, int recipe, Seed seed) const;

 private:
  Seeder seeder_;
  Rows sample_;
  const Settings& settings_;
};

}  // namespace mixwell
