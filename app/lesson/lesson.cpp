#include "app/lesson/lesson.hpp"

#include "core/base/packed_bytes.hpp"
#include "core/engine/module/module.hpp"
#include "core/scene/variables.hpp"

namespace pitchlab {

const std::string& LessonText::get() const {
  const std::string& own = versions.at(static_cast<size_t>(language()));
  const auto first = std::ranges::find_if_not(versions, &std::string::empty);
  return own.empty() && first != versions.end() ? *first : own;
}

std::optional<int64_t> Slider::valueIn(const Scene& scene, size_t step) const {
  if (step >= scene.steps.size()) return std::nullopt;
  return Variables(scene.defines).tryEvaluate(isField ? scene.steps[step].field(name) : name);
}

Scene Slider::movedTo(Scene scene, size_t step, int64_t value) const {
  if (!isField) scene.define(name, std::to_string(value));
  if (isField && step < scene.steps.size()) scene.steps[step].set(name, std::to_string(value));
  return scene;
}

Scene atSize(Scene scene, const std::vector<Define>& size) {
  for (const Define& define : size) scene.define(define.name, define.expression);
  return scene;
}

std::vector<std::vector<std::string>> Challenge::choices() const {
  std::vector<std::vector<std::string>> sources;
  if (solution.source == start.source) return sources;
  for (const Scene& wrong : wrongChoices) sources.push_back(wrong.source);
  // Its place is always the same, and yet follows no rule that a learner could see.
  const uint64_t place = checksumOf(joined(solution.source, "\n")) % (sources.size() + 1);
  sources.insert(sources.begin() + static_cast<ptrdiff_t>(place), solution.source);
  return sources;
}

Lesson withCompiledScenes(Lesson lesson, Compiler& compiler, const std::stop_token& stop) {
  // Most pages share one source, and then also what it compiles to.
  CompiledSource latest;
  const auto compile = [&](Scene& variant) {
    variant.compiled = latest;
    variant = withCompiledSource(std::move(variant), compiler, stop);
    latest = variant.compiled;
  };
  for (LessonPage& page : lesson.pages) compile(page.scene);
  if (std::optional<Challenge>& challenge = lesson.challenge) {
    compile(challenge->start);
    compile(challenge->solution);
  }
  return lesson;
}

}  // namespace pitchlab
