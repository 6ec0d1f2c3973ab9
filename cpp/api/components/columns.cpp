#include "api/components/columns.hpp"

#include <algorithm>

#include "api/saved.hpp"

namespace mixwell {
namespace {

/// A kind is a word, or a record that has one as its `kind`.
void readKind(const Field& given, Column& column) {
  std::vector<const Family*> families;
  std::vector<std::string_view> kinds;
  for (const Family* family : linkedFamilies()) {
    if (family->names.kind == mixedKind || std::ranges::count(kinds, family->names.kind) > 0) continue;
    families.push_back(family);
    kinds.push_back(family->names.kind);
  }
  const bool isRecord = given.is(Value::Kind::record);
  const Family& family = *families[(isRecord ? given["kind"] : given).choice(kinds)];
  column.kind = family.names.kind;
  if (isRecord) given.allow(sentence({"kind ", family.names.settings}));
  column.support = family.supportOf(given, column);
  for (const std::string& name : given.value().names()) {
    if (isListed(name, "kind levels")) continue;
    if (column.settings.kind() == Value::Kind::null) column.settings = Value::record();
    column.settings.set(name, given[name].value());
  }
}

/// `kinds` is one kind for all the columns, or a kind by name.
void readKinds(const Field& kinds, Schema& schema) {
  if (!kinds.exists()) return;
  const bool forAll = !kinds.is(Value::Kind::record) || (kinds["kind"].exists() && schema.find("kind") < 0);
  for (Column& column : schema.columns) {
    if (const Field given = forAll ? kinds : kinds[column.name]; given.exists()) readKind(given, column);
  }
  if (!std::ranges::is_partitioned(schema.columns,
                                   [](const Column& column) { return column.kind == numericKind; }))
    fail(kinds.code(), {"The numeric `columns` must come before the others."});
}

void readLevels(const Field& levels, Column& column) {
  if (levels.exists() && levels.size() > 0) column.levels = levels.value();
}

/// The column's `kind`, and its settings.
Value describeKind(const Column& column) {
  Value record = Value::record();
  record.set("kind", column.kind);
  for (const std::string& name : column.settings.names()) record.set(name, *column.settings.find(name));
  return record;
}

}  // namespace

Schema schemaOfFit(const Field& input) {
  Schema schema = Schema::named(input["columns"]);
  for (Column& column : schema.columns) readLevels(input["levels"][column.name], column);
  readKinds(input.root("options", "invalid-option")["kinds"], schema);
  return schema;
}

Schema columnNamesOf(const Field& model) {
  if (model["columns"].exists()) return Schema::named(model["columns"]);
  const Field means = model["means"];
  return Schema::numbered(means.size() > 0 && means[0].isList() ? means[0].size() : 1);
}

Schema schemaOfModel(const Field& model) {
  Schema schema = columnNamesOf(model);
  for (Column& column : schema.columns) readLevels(model["distributions"][column.name]["levels"], column);
  readKinds(model["kinds"], schema);
  readTransforms(model["transform"], schema);
  return schema;
}

void readTransforms(const Field& transforms, Schema& schema) {
  if (!transforms.exists()) return;
  if (!transforms.is(Value::Kind::record)) transforms.refuse({"an object such as { income: 'log' }"});
  for (const std::string& name : transforms.value().names()) {
    const int c = schema.find(name);
    if (c < 0 || c >= schema.numericWidth())
      transforms[name].refuse(
          {"left out, as the model has no ", c < 0 ? "" : "numeric ", "column of that name"});
    schema.columns[c].transform =
        static_cast<Transform>(1 + transforms[name].choice(std::span(transformNames).subspan(1)));
  }
}

SharedDistributions readComponents(const Field& model, const Schema& schema) {
  const ColumnRange all{0, schema.width()};
  return familyOf(model, schema, all).read(model, schema, all);
}

void describeComponents(const Distributions& components, const Schema& schema, Value& record) {
  const int numeric = schema.numericWidth();
  for (int c = 0; numeric < schema.width() && c < schema.width(); ++c) {
    const Column& column = schema[c];
    record.member("kinds").set(column.name,
                               column.settings.names().empty() ? Value(column.kind) : describeKind(column));
    if (c < numeric) continue;
    Value& distribution = record.member("distributions").member(column.name) = describeKind(column);
    if (column.levels.kind() != Value::Kind::null) distribution.set("levels", column.levels);
  }
  for (const char* name : {"means", "covariances"})
    record.set(name, Value::ofColumns(Matrix(0, components.count())));
  components.describe(schema, record);
}

std::string_view familyName(const Value& record, const Schema& schema) {
  const int numeric = schema.numericWidth();
  return (numeric > 0 ? familyOf({record, "invalid-model"}, schema, {0, numeric}) : *linkedFamilies()[0])
      .names.name;
}

void copyComponents(const Field& saved, const Schema& schema, int k, Value& copy) {
  std::ignore = saved["columns"].size();
  std::ignore = saved["covariance"].text();
  const ColumnRange all{0, schema.width()};
  familyOf(saved, schema, all).checkSaved(saved, schema, all, k);
  if (readComponents(saved, schema)->count() != k) saved["k"].refuse({"the number of components"});
  copyMembers(saved, namesInFamilies(&Family::Names::parameters, "k columns kinds family covariance"), copy);
}

}  // namespace mixwell
