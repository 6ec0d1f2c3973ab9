#pragma once

#include "data/rows.hpp"
#include "data/schema.hpp"
#include "data/survey.hpp"
#include "parallel/store.hpp"
#include "parallel/worker_pool.hpp"

// A table as it arrives: its shape first, and then its rows a chunk at a time.

namespace mixwell {

inline constexpr int maxValues = 100'000'000;

/// Refuses a table of no rows, or of too many values.
void checkSize(double rows, int width);
/// Refuses work that would hold more than `maxValues` numbers, at `each` for every row.
void checkRoom(double rows, double each);

/// What tells the caller how to send the rows: `{ chunkRows, shards, holders, workers }`.
Value describeLayout(const Layout& layout, PoolSize pool = {});

/// Takes the rows out of `{ first, values, rowWeights? or sampleWeights?, labels?, startLabels? }`, and
/// checks each of them. `first` is the index of the chunk's first row, for messages.
Records takeNumbers(Value& chunk, const Schema& schema);
/// The same for columns of any kind. It checks the cells against their kinds, and adds the columns of any
/// piles.
Records takeRecords(Value& chunk, const Schema& schema);

/// A chunk's rows, with each column's transform applied.
Records rescaled(Records rows, const Value& chunk, const Schema& schema);

/// Fails with a message that begins with the cell's place.
[[noreturn]] void refuseCell(const Value& chunk, const Schema& schema, std::size_t cell,
                             std::initializer_list<Phrase> cause);

void checkHaveValues(const Survey& survey, const Schema& schema);
/// A variance is a square, and so must lie within the square root of a double's range.
void checkSpreads(const Survey& survey, const Schema& schema);

/// The shape of a table that one worker holds, in order, from `{ columns, rows }`.
struct TableShape {
  Schema schema;
  int rows = 0;

  static TableShape read(const Field& input, int maxWidth = maxDenseColumns);
  /// Every chunk but the last is a whole number of blocks.
  [[nodiscard]] Value layout() const;
};

}  // namespace mixwell
