// The services of the models module.

#include <array>

#include "api/models/kinds.hpp"
#include "api/models/saved.hpp"

namespace mixwell {
namespace {

const ModelKind& kindOf(const Field& name) {
  const std::array kinds{&hmmKind, &stateSpaceKind, &censoredKind};
  std::array<std::string_view, kinds.size()> names;
  std::ranges::transform(kinds, names.begin(), &ModelKind::name);
  return *kinds.at(name.choice(names));
}

/// Its first answer is a checked copy of a saved model.
class Loading final : public Service {
 public:
  explicit Loading(const Field& saved) {
    checkVersion(saved);
    const ModelKind& kind = kindOf(saved["kind"]);
    const auto width = static_cast<int>(readColumns(saved["columns"]).size());
    copy_ = readSummary(saved);
    kind.copyParameters(saved, width, copy_);
  }

  [[nodiscard]] Value opened() const override { return copy_; }
  Task<Value> call(const std::string& /*command*/, Value& /*input*/) override { co_return Value(); }

 private:
  Value copy_;
};

}  // namespace

std::unique_ptr<Service> openService(const std::string& name, const Field& input, Channel& channel) {
  if (name == "fitting") return kindOf(input["kind"]).solver(input, channel);
  if (name == "querying") return kindOf(input["model"]["kind"]).query(input);
  if (name == "loading") return std::make_unique<Loading>(input.root("model", "invalid-model"));
  return nullptr;
}

}  // namespace mixwell
