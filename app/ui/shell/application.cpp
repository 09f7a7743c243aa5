#include "app/ui/shell/application.hpp"

#include <imgui_impl_opengl3.h>
#include <imgui_internal.h>

#include <algorithm>
#include <cfloat>
#include <cmath>
#include <vector>

#include "app/render/gl_object.hpp"
#include "app/render/gl_program.hpp"
#include "app/ui/widgets/fonts.hpp"

namespace pitchlab {
namespace {

// What a presentation is laid out in, whatever the screen.
constexpr Point kSlide{880, 620};
constexpr Point kRoomy{1440, 780};

// ImGui takes a few frames to settle after input, and a tooltip appears after a pause.
constexpr int kSettlingFrames = 4;
constexpr int kTooltipFrames = 4;
constexpr double kTooltipTick = 0.16;
constexpr double kProgressTick = 0.25;
constexpr double kPlayingTick = 0.03;

// Starts a frame in which the user can look around but change nothing, because an edit is still compiling and the next
// one must start from it. Hovering and the wheel go on working. A click or a key stays in ImGui's queue with all that
// follows it, and takes effect once the edit is in.
void newFrameWithInputHeld() {
  ImVector<ImGuiInputEvent>& queue = ImGui::GetCurrentContext()->InputEventsQueue;
  const auto onlyLooks = [](const ImGuiInputEvent& event) {
    const bool isMotion = event.Type == ImGuiInputEventType_MousePos || event.Type == ImGuiInputEventType_MouseWheel;
    return isMotion && !ImGui::IsAnyMouseDown();
  };
  const std::vector<ImGuiInputEvent> held(std::ranges::find_if_not(queue, onlyLooks), queue.end());
  queue.shrink(queue.Size - static_cast<int>(held.size()));
  ImGui::NewFrame();
  for (const ImGuiInputEvent& event : held) queue.push_back(event);
}

// After a quick tap, the key's press and the modifier's release can arrive in the same frame. The modifier then still
// counts, for ImGui's own fields too, unless text has been typed since.
void keepReleasedModifiers() {
  ImGuiIO& io = ImGui::GetIO();
  if (!io.InputQueueCharacters.empty()) return;
  io.KeyCtrl = io.KeyCtrl || ImGui::IsKeyReleased(ImGuiMod_Ctrl);
  io.KeyShift = io.KeyShift || ImGui::IsKeyReleased(ImGuiMod_Shift);
  if (io.KeyCtrl) io.KeyMods |= ImGuiMod_Ctrl;
  if (io.KeyShift) io.KeyMods |= ImGuiMod_Shift;
}

void beginFrame(const Screen& screen, float scale, bool holdsInput) {
  static const float usualRepeatDelay = ImGui::GetIO().KeyRepeatDelay;
  ImGui_ImplOpenGL3_NewFrame();
  ImGuiIO& io = ImGui::GetIO();
  io.DisplayFramebufferScale = {scale, scale};
  // The half pixel keeps the product with the scale from falling just short of the true size.
  const float slack = scale == std::round(scale) ? 0 : 0.5F;
  io.DisplaySize = ImVec2(static_cast<float>(screen.width) + slack, static_cast<float>(screen.height) + slack) / scale;
  // A key whose release is held back must not repeat.
  io.KeyRepeatDelay = holdsInput ? FLT_MAX : usualRepeatDelay;
  if (holdsInput) {
    newFrameWithInputHeld();
  } else {
    ImGui::NewFrame();
  }
  keepReleasedModifiers();
  // ImGui does this only for fonts that are pushed, and pictures use fonts directly.
  for (ImFont* font : io.Fonts->Fonts) font->CurrentRasterizerDensity = scale;
}

}  // namespace

Application::Application(const WindowOptions& options, Platform platform) : chosenScale_(options.scale) {
  ImGui::CreateContext();
  ImGui::GetIO().IniFilename = nullptr;
  ImGui::GetIO().UserData = &widgetMemory_;
  loadFonts();
  ImGui_ImplOpenGL3_Init(std::string(splitAt(shaderPreamble(), "\n").front()).c_str());
  workbench_ = std::make_unique<Workbench>(options, std::move(platform));
}

Application::~Application() {
  workbench_.reset();
  ImGui_ImplOpenGL3_Shutdown();
  ImGui::DestroyContext();
}

float Application::scaleOn(const Screen& screen) const {
  const auto filling = [&](Point size) {
    return std::max(std::min(screen.width / size.x, screen.height / size.y), 0.5);
  };
  if (workbench_->classroom().isPresenting) return static_cast<float>(filling(kSlide));
  // In a browser, its zoom says how large things are. A small page shrinks them to fit.
  if (workbench_->page() != nullptr)
    return static_cast<float>(std::min(screen.contentScale * workbench_->settings().zoom, filling(smallest())));
  // A large window is often on a projector, so its text grows with it, in quarter steps.
  const double automatic = std::max<double>(screen.contentScale, std::floor(filling(kRoomy) * 4) / 4);
  const double usual = chosenScale_ > 0 ? chosenScale_ : automatic;
  // Zooming in stops where the interface would no longer fit.
  return static_cast<float>(std::min(usual * workbench_->settings().zoom, std::max(usual, filling(kSmallest))));
}

void Application::drawFrame(const Screen& screen) {
  const ThemeScope colours(workbench_->settings().theme);
  if (std::exchange(theme_, workbench_->settings().theme) != workbench_->settings().theme) applyLook();
  hadInput_ = !ImGui::GetCurrentContext()->InputEventsQueue.empty();
  const bool wasAsleep = !pause();
  const bool wasAnimating = workbench_->needsFrames();

  beginFrame(screen, scaleOn(screen), workbench_->isCompiling());
  workbench_->draw();
  ImGui::Render();
  glViewport(0, 0, screen.width, screen.height);
  const ImVec4 canvas = colourVector(theme().canvas);
  glClearColor(canvas.x, canvas.y, canvas.z, canvas.w);
  glClear(GL_COLOR_BUFFER_BIT);
  ImGui_ImplOpenGL3_RenderDrawData(ImGui::GetDrawData());

  const bool hasChanged = hadInput_ || wasAsleep || wasAnimating != workbench_->needsFrames();
  quietFrames_ = hasChanged ? 0 : quietFrames_ + 1;
}

std::optional<double> Application::pause() const {
  // Input that is held back is no reason to draw at full speed, and take a core from the compiler.
  if (workbench_->isCompiling()) return kPlayingTick;
  if (quietFrames_ < kSettlingFrames) return 0;
  if (workbench_->needsFrames()) return kPlayingTick;
  if (quietFrames_ < kSettlingFrames + kTooltipFrames || ImGui::GetIO().WantTextInput) return kTooltipTick;
  if (workbench_->showsProgress()) return kProgressTick;
  return std::nullopt;
}

}  // namespace pitchlab
