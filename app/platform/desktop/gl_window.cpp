#include "app/platform/desktop/gl_window.hpp"

#include <GLFW/glfw3.h>
#include <dlfcn.h>
#include <glad/glad.h>

#include <cstdlib>

#include "core/base/text.hpp"

namespace pitchlab {
namespace {

std::string lastGlfwError() {
  const char* description = nullptr;
  glfwGetError(&description);
  return description != nullptr ? description : "";
}

// A socket that was handed down, one with a whole path, or a folder to find it in.
bool hasWaylandAddress() {
  const auto isPath = [](const char* name) {
    const char* value = std::getenv(name);
    return value != nullptr && *value == '/';
  };
  return std::getenv("WAYLAND_SOCKET") != nullptr || isPath("WAYLAND_DISPLAY") || isPath("XDG_RUNTIME_DIR");
}

}  // namespace

Result<GlWindow> GlWindow::open(int width, int height) {
  // X11 is preferred: without libdecor, some Wayland desktops would give the window no title bar.
  const char* display = std::getenv("DISPLAY");
  const bool usesX11 = display != nullptr && *display != '\0' && glfwPlatformSupported(GLFW_PLATFORM_X11) == GLFW_TRUE;
  // Wayland's library prints a complaint of its own if it is asked to connect with nowhere to look.
  if (!usesX11 && !hasWaylandAddress()) return Failure{tr("window.no_display", tr("window.no_address"))};
  glfwInitHint(GLFW_PLATFORM, usesX11 ? GLFW_PLATFORM_X11 : GLFW_ANY_PLATFORM);
  if (glfwInit() == GLFW_FALSE) return Failure{tr("window.no_display", lastGlfwError())};

  glfwWindowHint(GLFW_CONTEXT_VERSION_MAJOR, 3);
  glfwWindowHint(GLFW_CONTEXT_VERSION_MINOR, 3);
  glfwWindowHint(GLFW_OPENGL_PROFILE, GLFW_OPENGL_CORE_PROFILE);
  glfwWindowHint(GLFW_VISIBLE, GLFW_FALSE);
  glfwWindowHintString(GLFW_X11_CLASS_NAME, "pitchlab");
  // Ending GLFW destroys the window too.
  GlWindow window{
      {glfwCreateWindow(width, height, "Pitchlab", nullptr, nullptr), [](GLFWwindow* /*window*/) { glfwTerminate(); }}};
  if (!window.handle) return Failure{tr("window.no_opengl", lastGlfwError())};
  // ImGui keeps the addresses that it finds for the first window, so these must stay where they are.
  for (const char* library : {"libGLX.so.0", "libOpenGL.so.0", "libGL.so.1"})
    dlopen(library, RTLD_LAZY | RTLD_NODELETE);
  glfwMakeContextCurrent(window.handle.get());
  if (gladLoadGLLoader([](const char* name) { return reinterpret_cast<void*>(glfwGetProcAddress(name)); }) == 0)
    return Failure{tr("window.no_opengl", lastGlfwError())};
  return window;
}

std::string GlWindow::renderer() {
  return tr("window.renderer", reinterpret_cast<const char*>(glGetString(GL_RENDERER)),
            reinterpret_cast<const char*>(glGetString(GL_VERSION)));
}

}  // namespace pitchlab
