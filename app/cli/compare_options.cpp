#include "app/cli/compare_options.hpp"

#include <algorithm>

#include "app/figure/figure_spec.hpp"

namespace pitchlab {
namespace {

// "c=ref", or "c" alone for the program's own reference.
Expectation expectationFromText(const Scene& scene, std::string_view text) {
  const size_t equals = text.find('=');
  const std::string buffer(trimmed(text.substr(0, equals)));
  if (equals != std::string_view::npos)
    return expectationOf(scene, buffer, std::string(trimmed(text.substr(equals + 1))));
  const std::vector<Expectation> references = referencesIn(scene);
  const auto found = std::ranges::find(references, buffer, &Expectation::buffer);
  if (found == references.end()) throw InputError(tr("comparing.say_with_what", excerpt(buffer)));
  return *found;
}

}  // namespace

CliOptions CompareOptions::options() {
  const OptionRules needsIt{.needs = "--compare", .group = "comparing.options"};
  return {{"--compare", &compare, "comparing.option", {.group = needsIt.group}},
          {"--atol", &absolute, "comparing.absolute.tip", needsIt},
          {"--rtol", &relative, "comparing.relative.tip", needsIt},
          {"--compare-step", &step, "comparing.step_option", needsIt}};
}

std::optional<Expectation> CompareOptions::expectationFor(const Scene& scene) const {
  if (!compare) return std::nullopt;
  Expectation expectation = withPlace("--compare", [&] { return expectationFromText(scene, *compare); });
  expectation.tolerance = toleranceOf(absolute, relative);
  if (step) expectation.step = withPlace("--compare-step", [&] { return stepIndexOf(*step, scene); });
  return expectation;
}

}  // namespace pitchlab
