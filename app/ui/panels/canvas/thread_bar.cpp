#include "app/ui/panels/canvas/thread_bar.hpp"

#include "app/ui/panels/inside/inside_panels.hpp"
#include "app/ui/widgets/form.hpp"
#include "app/view/inside/inside_drawing.hpp"
#include "core/base/numbers.hpp"
#include "core/base/text.hpp"
#include "core/engine/kernel/incident_text.hpp"

namespace pitchlab {
namespace {

constexpr size_t kDetailsKept = 4;
// A small block runs within this, so its detail comes in the same frame.
constexpr std::chrono::milliseconds kWaitForThread{8};
constexpr float kGroupGap = 12;
constexpr float kNarrowThreadBar = 920;

// Three buttons, or in a narrow bar a list.
template <class Choice>
void choices(const char* heading, const std::array<const char*, 3>& keys, Choice& current) {
  constexpr float kListWidth = 80;
  inlineLabel(tr(heading));
  if (ImGui::GetWindowWidth() < kNarrowThreadBar) {
    const auto labels = labelsOf(keys, [](const char* key) { return tr(key); });
    const Control list{heading, "", Control(keys.at(static_cast<size_t>(current))).tip};
    if (const auto chosen = dropdown(list, labels, static_cast<size_t>(current), kListWidth))
      current = static_cast<Choice>(*chosen);
    return ImGui::SameLine(0, kGroupGap);
  }
  for (size_t i = 0; i < keys.size(); ++i) {
    const auto choice = static_cast<Choice>(i);
    if (button(keys.at(i), current == choice, buttonWidth(keys.at(i)) - 6)) current = choice;
    ImGui::SameLine(0, i + 1 < keys.size() ? 2 : kGroupGap);
  }
}

// From "3, 1" or "(3, 1)".
Result<int64_t> parseIndex(const std::string& text, const Extent& extent) {
  const std::vector<std::string_view> parts = splitAt(text, "(), ");
  Extent index{};
  for (size_t axis = 0; axis < parts.size(); ++axis) {
    const int64_t value = parseInteger(parts[axis]).value_or(-1);
    if (axis >= 3 || value < 0 || value >= extent.at(axis)) return Failure{tr("threads.bad_index", extentText(extent))};
    index.at(axis) = value;
  }
  return index[0] + extent[0] * (index[1] + extent[1] * index[2]);
}

void indexField(SceneEditor& editor, const Control& control, const Extent& extent, std::optional<int64_t> current,
                const std::function<void(int64_t)>& choose) {
  if (ImGui::GetWindowWidth() > 660) {
    ImGui::AlignTextToFramePadding();
    plainText(control.label, theme().muted);
    ImGui::SameLine(0, 4);
  }
  const std::string text = current ? indexText(extent, *current) : "";
  const std::string shown = text.starts_with('(') ? text.substr(1, text.size() - 2) : text;
  formField(editor, control, shown, extent[2] > 1 ? 74 : 58, Accept::WhenDone, [&](const std::string& typed) {
    const auto index = parseIndex(typed, extent);
    if (index) choose(*index);
    return index ? Result(Done{}) : Failure{index.error()};
  });
  ImGui::SameLine(0, 6);
}

// Steps through the memory requests of the warp in focus. The strip shows the sectors of the chosen one.
void requestStepper(ThreadView& view) {
  constexpr float kButton = 24;
  const std::vector<const MemoryEvent*> requests =
      view.inside.isStepping() ? requestsOfMoment(view) : view.requestsOfWarp();
  if (requests.empty()) return ImGui::NewLine();
  const size_t shown = view.shownRequest(requests);
  const bool isCut = !view.inside.isStepping() && view.detailOf(view.focus().block)->isCut;
  std::string text =
      tr(isCut ? "threads.request_of_kept" : "threads.request", static_cast<int64_t>(shown) + 1, std::ssize(requests));
  const float room = freeWidth() - 2 * kButton - 8;
  if (ImGui::CalcTextSize(text.c_str()).x > room) text.clear();
  ImGui::SetCursorPosX(ImGui::GetCursorPosX() + std::max(room - ImGui::CalcTextSize(text.c_str()).x, 0.0F));
  plainText(text, theme().muted);
  if (buttonAfter(kGap, "threads.previous", false, kButton) || shortcut(ImGuiKey_LeftBracket))
    view.request = (shown + requests.size() - 1) % requests.size();
  if (buttonAfter(2, "threads.next", false, kButton) || shortcut(ImGuiKey_RightBracket))
    view.request = (shown + 1) % requests.size();
}

}  // namespace

void ThreadBar::fetchDetails(ThreadView& view, const std::shared_ptr<const Subject>& subject,
                             std::optional<ThreadId> hovered) {
  // Details belong to one run.
  if (subject_.lock() != subject || !subject) {
    subject_ = subject;
    view.details.clear();
    view.standIn = subject ? standInFor(subject->findings()) : ThreadId();
    awaited_.reset();
  }
  const bool hasThreads = subject && subject->hasThreads();
  if (hasThreads) view.picked = threadIn(subject->launch(), view.picked);

  // The block in focus comes first, and then the one under the pointer.
  const bool isHoverNext = hovered && view.detailOf(view.focus().block) != nullptr;
  const int64_t wanted = isHoverNext ? hovered->block : view.focus().block;
  const bool starts = hasThreads && view.detailOf(wanted) == nullptr && awaited_ != wanted;
  if (starts) {
    awaited_ = wanted;
    inspector_.start(
        [subject, wanted](const std::stop_token& stop) { return inspectBlock(subject->trace(), wanted, stop); });
  }
  auto answer = inspector_.take(starts ? kWaitForThread : std::chrono::milliseconds());
  if (!answer || !awaited_) return;
  // The oldest makes room, unless it is the block in focus.
  if (view.details.size() >= kDetailsKept)
    view.details.erase(view.details.begin() + (view.details.front()->block == view.focus().block ? 1 : 0));
  view.details.push_back(
      std::make_shared<const BlockDetail>(*answer ? std::move(**answer) : BlockDetail{*awaited_, {}, {}, true}));
  awaited_.reset();
}

void ThreadBar::draw(SceneEditor& editor, const Subject& subject, ThreadView& view) {
  const FontScope font(Font::Sans, kSmallTextSize);
  const StyleScope padding(ImGuiStyleVar_FramePadding, 4);
  const bool isStepping = view.inside.isStepping();
  if (!isStepping) {
    insideButtons(view);
    ImGui::SameLine(0, kGroupGap);
    choices("threads.colour", {"threads.by_value", "threads.by_block", "threads.by_warp"}, view.colouring);
    choices("threads.pick", {"threads.thread", "threads.warp", "threads.block"}, view.scope);
  }
  const std::optional<ThreadId> picked = isStepping ? view.focus() : view.picked;
  const Launch& launch = *subject.launch();
  indexField(editor, "threads.block_index", launch.grid, picked ? std::optional(picked->block) : std::nullopt,
             [&](int64_t block) { view.picked = ThreadId{block, view.focus().thread}; });
  indexField(editor, "threads.thread_index", launch.block, picked ? std::optional(picked->thread) : std::nullopt,
             [&](int64_t thread) { view.picked = ThreadId{view.focus().block, static_cast<int>(thread)}; });
  if (!isStepping && buttonIf(picked.has_value(), "threads.clear", false, 24, ImGuiKey_Escape)) view.picked.reset();
  ImGui::SameLine(0, kGroupGap);
  requestStepper(view);
}

}  // namespace pitchlab
