#include "families/gaussian/structure.hpp"

#include <array>
#include <cstdlib>
#include <utility>

namespace mixwell {
namespace {

constexpr std::string_view letters = "IEV";
constexpr std::array<std::string_view, 14> codes = {"EII", "VII", "EEI", "VEI", "EVI", "VVI", "EEE",
                                                    "VEE", "EVE", "VVE", "EEV", "VEV", "EVV", "VVV"};
constexpr std::array<std::pair<std::string_view, std::string_view>, 6> aliases = {
    {{"full", "VVV"}, {"tied", "EEE"}, {"diag", "VVI"}, {"spherical", "VII"}, {"E", "EII"}, {"V", "VII"}}};

Structure fromCode(std::string_view code) {
  const auto sharing = [&](int i) { return static_cast<Sharing>(letters.find(code[i])); };
  return {sharing(0), sharing(1), sharing(2)};
}

}  // namespace

std::optional<Structure> Structure::named(std::string_view name) {
  for (const auto& [alias, code] : aliases) {
    if (name == alias) return fromCode(code);
  }
  if (std::ranges::find(codes, name) == codes.end()) return std::nullopt;
  return fromCode(name);
}

std::vector<Structure> Structure::all(int width) {
  std::vector<Structure> structures;
  for (const std::string_view code : codes) {
    if (width > 1 || code.ends_with("II")) structures.push_back(fromCode(code));
  }
  return structures;
}

Structure Structure::of(Form form) { return fromCode(codes.at(form.code)); }

Form Structure::form() const { return {static_cast<int>(std::ranges::find(codes, code(2)) - codes.begin())}; }

Structure Structure::forWidth(int width) const {
  return width > 1 ? *this : Structure{volume, Sharing::identity, Sharing::identity};
}

std::string Structure::code(int width) const {
  std::string text;
  for (const Sharing sharing : {volume, shape, orientation}) text += letters[static_cast<int>(sharing)];
  return text.substr(0, width > 1 ? 3 : 1);
}

int Structure::parameterCount(int width, int count) const {
  const auto copies = [&](Sharing sharing) {
    return std::array{0, std::min(count, 1), count}[static_cast<int>(sharing)];
  };
  return copies(volume) + copies(shape) * (width - 1) + copies(orientation) * width * (width - 1) / 2;
}

int Structure::distanceFrom(bool tied) const {
  const auto wanted = static_cast<int>(tied ? Sharing::equal : Sharing::variable);
  int distance = 0;
  for (const Sharing sharing : {volume, shape, orientation})
    distance += std::abs(static_cast<int>(sharing) - wanted);
  return distance;
}

double Structure::minRows(int width) const {
  if (spansAlone()) return minRowsToSpan(width);
  return has(Sharing::variable) ? 4 : 1.5;
}

}  // namespace mixwell
