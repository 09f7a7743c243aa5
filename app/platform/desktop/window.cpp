#include "app/platform/desktop/window.hpp"

#include <GLFW/glfw3.h>
#include <glad/glad.h>
#include <imgui_impl_glfw.h>

#include <cfloat>
#include <future>

#include "app/platform/desktop/desktop_backends.hpp"
#include "app/platform/desktop/image_clipboard.hpp"
#include "app/platform/desktop/system_dialog.hpp"
#include "app/render/read_pixels.hpp"
#include "app/sharing/link.hpp"
#include "app/ui/shell/top_bar.hpp"
#include "core/base/text.hpp"

namespace pitchlab {
namespace {

constexpr Point kComfortable{1600, 900};

Window& owner(GLFWwindow* handle) { return *static_cast<Window*>(glfwGetWindowUserPointer(handle)); }

// On X11 the desktop counts real pixels, and on Wayland scaled ones.
double pixelsPerDesktopUnit(GLFWwindow* handle) {
  int width = 0;
  int pixels = 0;
  glfwGetWindowSize(handle, &width, nullptr);
  glfwGetFramebufferSize(handle, &pixels, nullptr);
  return width > 0 && pixels > 0 ? static_cast<double>(pixels) / width : 1;
}

}  // namespace

Result<std::unique_ptr<Window>> Window::open(const WindowOptions& options) {
  // A bad file must fail before there is a window, so this waits, but it leaves the compiling to another thread.
  const auto load = [&] { return Document::load(options.file, *options.backends.compiler); };
  const bool isAddress = isLink(options.file);
  if (const auto link = readLink(isAddress ? options.file : ""); !link)
    return Failure{tr("link.not_opened", link.error())};
  const bool hasScene = !options.file.empty() && !isAddress && FileCommands::holdsScene(options.file);
  const Result<Document> document = hasScene ? std::async(std::launch::async, load).get() : Failure{};
  if (hasScene && !document) return Failure{document.error()};
  if (options.backends.choice == BackendChoice::Gpu && !options.backends.findGpu())
    return Failure{tr("gpu.cannot_run", options.backends.findGpu().error())};

  auto window = GlWindow::open(1280, 720);
  if (!window) return Failure{window.error()};
  auto opened = std::make_unique<Window>(std::move(*window), options);
  FileCommands& files = opened->workbench().files();
  if (document) files.openLoaded(*document, options.file);
  if (document || options.file.empty()) return opened;
  const auto other =
      isAddress ? files.openLink(options.file) : files.open(options.file, options.program, options.runsProgram);
  if (!other) return Failure{other.error()};
  return opened;
}

Window::Window(GlWindow window, const WindowOptions& options)
    : window_(std::move(window)),
      application_(options, {options.usesSystemDialog ? systemFileDialog : nullptr, imageClipboard(), makeCudaAtlas,
                             glfwPostEmptyEvent}) {
  ImGui_ImplGlfw_InitForOpenGL(handle(), true);
  glfwSetWindowUserPointer(handle(), this);
  // ImGui's backend would pass on positions unscaled, and polls for them unless it takes the pointer to be inside.
  ImGui_ImplGlfw_CursorEnterCallback(handle(), GLFW_TRUE);
  glfwSetCursorPosCallback(handle(), [](GLFWwindow* own, double x, double y) {
    const ImVec2 position = vectorOf(Point{x, y} * (pixelsPerDesktopUnit(own) / owner(own).scale()));
    ImGui::GetIO().AddMousePosEvent(position.x, position.y);
    ImGui::GetIO().MouseDrawCursor = false;
  });
  glfwSetCursorEnterCallback(handle(), [](GLFWwindow* /*own*/, int entered) {
    if (entered == GLFW_FALSE && !ImGui::IsAnyMouseDown()) ImGui::GetIO().AddMousePosEvent(-FLT_MAX, -FLT_MAX);
  });
  glfwSetDropCallback(handle(), [](GLFWwindow* own, int count, const char** paths) {
    if (count > 0) owner(own).workbench().openFile(*paths);
  });
  glfwSetWindowCloseCallback(handle(), [](GLFWwindow* own) { owner(own).workbench().files().quit(); });

  // A lecturer's notes may be on the other screen.
  glfwSetWindowAttrib(handle(), GLFW_AUTO_ICONIFY, GLFW_FALSE);
  showAtComfortableSize();
  glfwSwapInterval(1);
}

Window::~Window() { ImGui_ImplGlfw_Shutdown(); }

Screen Window::screen() const {
  Screen now;
  glfwGetFramebufferSize(handle(), &now.width, &now.height);
  glfwGetWindowContentScale(handle(), &now.contentScale, nullptr);
  return now;
}

// A presentation fills the monitor that has the window's middle.
void Window::followPresenter() {
  if (workbench().classroom().isPresenting == windowed_.has_value()) return;
  if (const auto before = std::exchange(windowed_, std::nullopt)) {
    const auto [x, y, width, height] = *before;
    return glfwSetWindowMonitor(handle(), nullptr, x, y, width, height, GLFW_DONT_CARE);
  }
  auto& [x, y, width, height] = windowed_.emplace();
  glfwGetWindowPos(handle(), &x, &y);
  glfwGetWindowSize(handle(), &width, &height);
  int count = 0;
  GLFWmonitor** monitors = glfwGetMonitors(&count);
  GLFWmonitor* chosen = glfwGetPrimaryMonitor();
  for (GLFWmonitor* monitor : std::span(monitors, static_cast<size_t>(count))) {
    std::array<int, 4> area{};
    glfwGetMonitorWorkarea(monitor, area.data(), &area[1], &area[2], &area[3]);
    if (Box{0, 0, area[2] * 1.0, area[3] * 1.0}.contains({x + width / 2.0 - area[0], y + height / 2.0 - area[1]}))
      chosen = monitor;
  }
  if (const GLFWvidmode* mode = chosen != nullptr ? glfwGetVideoMode(chosen) : nullptr)
    glfwSetWindowMonitor(handle(), chosen, 0, 0, mode->width, mode->height, mode->refreshRate);
}

void Window::showAtComfortableSize() {
  const double unit = scale() / pixelsPerDesktopUnit(handle());
  Point size = kComfortable * unit;
  if (GLFWmonitor* monitor = glfwGetPrimaryMonitor()) {
    int width = 0;
    int height = 0;
    glfwGetMonitorWorkarea(monitor, nullptr, nullptr, &width, &height);
    if (width > 0 && height > 0) size = {std::min<double>(size.x, width), std::min<double>(size.y, height)};
  }
  glfwSetWindowSizeLimits(handle(), static_cast<int>(std::min(Application::kSmallest.x * unit, size.x)),
                          static_cast<int>(std::min(Application::kSmallest.y * unit, size.y)), GLFW_DONT_CARE,
                          GLFW_DONT_CARE);
  glfwSetWindowSize(handle(), static_cast<int>(size.x), static_cast<int>(size.y));
  glfwShowWindow(handle());
}

void Window::drawFrame() {
  followPresenter();
  ImGui_ImplGlfw_NewFrame();
  application_.drawFrame(screen());
  const std::string document = documentTitle(workbench().workspace());
  if (std::exchange(title_, document) != document)
    glfwSetWindowTitle(handle(), document.empty() ? "Pitchlab" : tr("window.title", document).c_str());
}

void Window::settle() {
  for (int quiet = 0; quiet < 2;) {
    drawFrame();
    glfwSwapBuffers(handle());
    quiet = application_.isSettled() ? quiet + 1 : 0;
  }
}

Image Window::capture() {
  drawFrame();
  Image image = readPixels(screen().width, screen().height);
  for (Colour& pixel : image.pixels) pixel.alpha = 255;
  return image;
}

void Window::run() {
  while (true) {
    drawFrame();
    glfwSwapBuffers(handle());
    if (workbench().files().hasQuit()) return;
    if (const std::optional<double> pause = application_.pause()) {
      glfwWaitEventsTimeout(*pause);
    } else {
      glfwWaitEvents();
    }
  }
}

}  // namespace pitchlab
