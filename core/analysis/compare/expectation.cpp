#include "core/analysis/compare/expectation.hpp"

#include <algorithm>

#include "core/base/files.hpp"
#include "core/base/numbers.hpp"
#include "core/base/text.hpp"
#include "core/formats/table/table.hpp"

namespace pitchlab {
namespace {

std::vector<const HostReference*> hostReferencesOf(const Scene& scene) {
  std::vector<const HostReference*> all;
  for (const Step& step : scene.steps) {
    if (!step.recorded) continue;
    for (const HostReference& each : step.recorded->references) all.push_back(&each);
  }
  std::ranges::stable_sort(all, std::greater(),
                           [](const HostReference* each) { return std::pair(each->disagrees, each->isEvident); });
  return all;
}

Expectation expectationFrom(const HostReference& reference) {
  return {reference.result, Expectation::Kind::Reference, reference.name};
}

double partOfTolerance(std::string_view text) {
  const auto value = trimmed(text).empty() ? 0 : parseReal(trimmed(text));
  if (!value || *value < 0) throw InputError(tr("comparing.bad_tolerance", excerpt(text)));
  return *value;
}

}  // namespace

std::vector<Expectation> referencesIn(const Scene& scene) {
  std::vector<Expectation> all;
  for (const HostReference* each : hostReferencesOf(scene)) {
    if (std::ranges::count(all, expectationFrom(*each)) == 0) all.push_back(expectationFrom(*each));
  }
  return all;
}

std::optional<Expectation> failedReferenceIn(const Scene& scene) {
  const std::vector<const HostReference*> all = hostReferencesOf(scene);
  return !all.empty() && all.front()->disagrees ? std::optional(expectationFrom(*all.front())) : std::nullopt;
}

Expectation expectationOfFile(const std::string& buffer, const std::string& path) {
  const auto contents = readFile(path);
  auto table = contents ? readTable(*contents) : Failure{contents.error()};
  if (!table) throw InputError(tr("place.field", withoutControlCharacters(path), table.error()));
  return {buffer, Expectation::Kind::File, path, std::make_shared<const Table>(std::move(*table))};
}

Expectation expectationOf(const Scene& scene, const std::string& buffer, const std::string& source) {
  if (isTablePath(source) || extensionOf(source) == ".txt") return expectationOfFile(buffer, source);
  const std::vector<Expectation> references = referencesIn(scene);
  Expectation expectation{buffer, Expectation::Kind::Reference, source};
  if (std::ranges::count(references, source, &Expectation::source) > 0) return expectation;
  // A symbol is no step, and is looked for when the expression is read.
  const auto makesIt = [&](const Step& step) { return step.field("name") == source; };
  expectation.kind =
      std::ranges::any_of(scene.steps, makesIt) ? Expectation::Kind::Buffer : Expectation::Kind::Expression;
  return expectation;
}

std::optional<Tolerance> toleranceOf(std::string_view absolute, std::string_view relative) {
  if (trimmed(absolute).empty() && trimmed(relative).empty()) return std::nullopt;
  return Tolerance{partOfTolerance(absolute), partOfTolerance(relative)};
}

}  // namespace pitchlab
