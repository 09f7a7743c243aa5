// The browser's engine behind Pitchlab's command line, for Node.js. The tests hold it against the GPU's recordings.
#include <cstdlib>
#include <iostream>

#include "app/cli/commands.hpp"
#include "app/platform/web/web_backends.hpp"
#include "app/view/drawing/cell_pixels.hpp"
#include "core/base/files.hpp"
#include "core/engine/module/precompiled.hpp"

namespace pitchlab {
namespace {

[[noreturn]] void refuse() { throw InputError(tr("web.needs_desktop")); }

struct MissingCommand : CliCommand {
  CliOptions options(SharedOptions& /*shared*/) override { return {}; }
  int run(const CommandContext& /*context*/) override { refuse(); }
};

}  // namespace
}  // namespace pitchlab

int main(int argc, char** argv) try {
  using namespace pitchlab;
  MissingCommand window;
  const auto noCells = []() -> std::unique_ptr<CellSource> { refuse(); };
  const auto noNvcc = [](const auto&, auto&, auto&) -> int { refuse(); };
  const auto noJobs = [](const auto&) { refuse(); };
  // Beside the lessons' kernels, it knows those in this file. tools/pitchlab-wasm has the desktop's build make it.
  Backends backends = webBackends();
  const auto more = readFile(std::getenv("PITCHLAB_KERNELS") != nullptr ? std::getenv("PITCHLAB_KERNELS") : "");
  PrecompiledKernels kernels(CompilerAnswers::fromJson(more ? *more : "{}"), backends.compiler);
  backends.compiler = &kernels;
  return runCommandLine({argv, argv + argc}, PITCHLAB_VERSION, window, std::make_unique<MissingCommand>(),
                        {backends, noCells, noNvcc, noJobs, std::cout, std::cerr});
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return pitchlab::kExitBadInput;
}
