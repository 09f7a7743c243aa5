#include <unistd.h>

#include <csignal>
#include <iostream>

#include "app/cli/commands.hpp"
#include "app/cli/terminal.hpp"
#include "app/platform/desktop/desktop_backends.hpp"
#include "app/platform/desktop/doctor.hpp"
#include "app/platform/desktop/window.hpp"
#include "app/ui/shell/settings.hpp"
#include "app/view/drawing/cell_pixels.hpp"
#include "core/backends/process/job_pool.hpp"
#include "core/base/files.hpp"
#include "core/base/interrupt.hpp"
#include "core/formats/image/png.hpp"

namespace pitchlab {
namespace {

// `pitchlab [FILE]` opens the window. It is the one command outside app/cli, which knows no window.
struct WindowCommand : CliCommand {
  WindowOptions window;

  CliOptions options(SharedOptions& shared) override {
    const CliOptions own{{"FILE", &window.file, "cli.file"},
                         shared.backend(),
                         {"--scale", &window.scale, "cli.scale", {.realRange = std::pair(0.5, 4.0)}},
                         {"--no-interop", &window.avoidInterop, "cli.no_interop"},
                         {"--screenshot", &window.screenshot, "cli.screenshot"},
                         {"--run", &window.runsProgram, "cli.run_program"},
                         shared.language()};
    return own + optionsOf(window.program);
  }

  int run(const CommandContext& context) override {
    window.backends = context.backends;
    window.language = context.language;
    if (!window.screenshot.empty()) {
      // Nobody is there to type into the window.
      window.program.console = terminalConsole(context.errors);
      return takeScreenshot();
    }
    window.settings = usualSettingsPath();
    window.autosave = usualAutosaveFolder();
    window.usesSystemDialog = true;
    required(Window::open(window))->run();
    return kExitSuccess;
  }

  // It neither depends on the user's settings nor changes them.
  int takeScreenshot() const {
    checkOutput(window.screenshot, kPngFile, {window.file});
    const std::unique_ptr<Window> opened = required(Window::open(window));
    opened->settle();
    required(writeFileAtomically(window.screenshot, encodePng(opened->capture()), kPngFile));
    return kExitSuccess;
  }
};

}  // namespace
}  // namespace pitchlab

int main(int argc, char** argv) {
  using namespace pitchlab;
  // A file that outgrows its limit is then an error like a full disk, after which nothing is left behind.
  std::signal(SIGXFSZ, SIG_IGN);
  cleanUpOnInterrupt();
  WindowCommand window;
  return runCommandLine({argv, argv + argc}, PITCHLAB_VERSION, window, std::make_unique<DoctorCommand>(),
                        {desktopBackends(), offscreenCells, runAsNvcc, runIsolatedJobs, std::cout, std::cerr,
                         isatty(STDERR_FILENO) != 0, PITCHLAB_BUILT_SITE});
}
