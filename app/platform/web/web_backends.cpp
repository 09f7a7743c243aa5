#include "app/platform/web/web_backends.hpp"
#include "core/backends/race/race.hpp"
#include "core/base/text.hpp"
#include "core/engine/module/precompiled.hpp"

namespace pitchlab {

// The file that PITCHLAB_LESSON_KERNELS names, which the build embeds.
std::string_view embeddedKernels(std::string_view path);

Backends webBackends() {
  static PrecompiledKernels kernels(CompilerAnswers::fromJson(embeddedKernels("lesson-kernels.json")));
  const auto findNoGpu = []() -> const Result<Gpu>& {
    static const Result<Gpu> none = Failure{tr("gpu.not_built")};
    return none;
  };
  const auto recordNothing = [](const auto&... /*program*/) {
    return Result<RecordedProgram>(Failure{tr("web.no_programs")});
  };
  const auto replay = [](const auto& laps, bool /*usesGpu*/, const auto& report, const auto& /*stop*/) {
    replayRace(laps, report);
  };
  return {&kernels, findNoGpu, recordNothing, replay, BackendChoice::Model};
}

}  // namespace pitchlab
