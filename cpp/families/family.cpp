#include "families/family.hpp"

#include <algorithm>
#include <vector>

#include "form/notices.hpp"

namespace mixwell {
namespace {

std::string_view kindOf(const Schema& schema, ColumnRange columns) {
  const std::string_view kind = schema[columns.first].group;
  for (int c = columns.first; c < columns.end(); ++c) {
    if (schema[c].group != kind) return mixedKind;
  }
  return kind;
}

}  // namespace

void checkCount(double count, const Field& place) {
  if (count <= maxComponents) return;
  fail("limit-exceeded", {"`", place.path(), "` asks for ", fact("count", count),
                          " components, and the limit is ", fact("limit", maxComponents), "."});
}

double readPriorStrength(const Field& prior) {
  if (prior.is(Value::Kind::record) && prior["strength"].exists()) return prior["strength"].number(0, 1e15);
  return prior.isOn() ? 1 : 0;
}

const Family& familyOf(const Field& options, const Schema& schema, ColumnRange columns) {
  std::vector<const Family*> families;
  std::vector<std::string_view> names;
  int highest = 0;
  for (const Family* family : linkedFamilies()) {
    if (family->names.kind != kindOf(schema, columns) || family->priority(options, columns) < highest)
      continue;
    if (family->priority(options, columns) > highest) {
      ++highest;
      families.clear();
      names.clear();
    }
    families.push_back(family);
    names.push_back(family->names.name);
  }
  const Field asked = options["family"];
  const Family* chosen = families[asked.exists() && families.size() > 1 ? asked.choice(names) : 0];
  for (const Family* family : families) {
    const std::string_view sign = family->names.impliedBy;
    if (!asked.exists() && (options[sign].exists() || options["init"][sign].exists())) chosen = family;
  }
  for (const Family* family : families) {
    for (const std::string& option : options.value().names()) {
      if (!isListed(option, family->names.options) || isListed(option, chosen->names.options)) continue;
      const bool isModel = std::string_view(options.code()) == "invalid-model";
      fail(isModel ? options.code() : "incompatible-options",
           {"`", option, "` needs `family: '", family->names.name, "'`."});
    }
  }
  return *chosen;
}

std::string namesInFamilies(std::string_view Family::Names::* list, std::string_view common) {
  std::string names(common);
  for (const Family* family : linkedFamilies()) {
    for (std::string_view left = family->names.*list; !left.empty();) {
      const std::string_view name = left.substr(0, left.find(' '));
      left.remove_prefix(std::min(left.size(), name.size() + 1));
      if (!isListed(name, names)) names += sentence({" ", name});
    }
  }
  return names;
}

}  // namespace mixwell
