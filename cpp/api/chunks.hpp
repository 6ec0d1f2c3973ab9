#pragma once

#include <string>
#include <vector>

#include "api/field.hpp"
#include "gaussian/survey.hpp"
#include "gaussian/transform.hpp"
#include "numeric/rows.hpp"

// Data as it arrives: its shape first, and then its rows a chunk at a time.

namespace mixwell {

inline constexpr int mostColumns = 256;
inline constexpr int mostValues = 100'000'000;

using Names = std::vector<std::string>;

/// The columns' names, which must differ, and be no more than the limit.
Names readColumns(const Field& columns);
/// The names of columns that have none: their indices.
Names numberedColumns(int width);
Value describeColumns(const Names& columns);

/// Refuses a table of no rows, or of too many values.
void checkSize(double rows, int width);

/// Takes the rows out of `{ first, values, rowWeights? or sampleWeights?, labels?, startLabels? }`, and
/// checks each of them. `first` is the index of the chunk's first row, for messages.
Records takeRecords(Value& chunk, const Names& columns);

/// A chunk's rows, on the parameters' scale.
Records rescaled(Records rows, const Value& chunk, const Names& columns,
                 const std::vector<Transform>& transforms);

/// Fails with a message that begins with the cell's place.
[[noreturn]] void refuseCell(const Value& chunk, const Names& columns, std::size_t cell,
                             std::initializer_list<Phrase> cause);

void checkHaveValues(const Survey& survey, const Names& columns);
/// A variance is a square, and so must lie within the square root of a double's range.
void checkSpreads(const Survey& survey, const Names& columns);

}  // namespace mixwell
