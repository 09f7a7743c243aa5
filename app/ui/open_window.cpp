#include "app/ui/open_window.hpp"

#include "app/ui/window.hpp"

namespace pitchlab {

Result<Done> openWindow(const WindowOptions& options) {
  auto window = Window::open(options);
  if (!window) return Failure{window.error()};
  (*window)->run();
  return Done{};
}

}  // namespace pitchlab
