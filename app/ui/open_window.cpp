#include "app/ui/open_window.hpp"

#include "app/ui/window.hpp"

namespace pitchlab {

Result<Done> openWindow(const WindowOptions& options) {
  auto window = Window::open(options);
  if (!window) {
    // With no window to show it in, a bad file is the more useful thing to report.
    const auto document = options.file.empty() ? std::nullopt : std::optional(Workspace::load(options.file));
    return Failure{document && !*document ? document->error() : window.error()};
  }
  (*window)->run();
  return Done{};
}

}  // namespace pitchlab
