#include "app/ui/panels/report/report_panels.hpp"
#include "app/ui/widgets/widgets.hpp"
#include "core/analysis/account/describe.hpp"
#include "core/base/text.hpp"
#include "core/engine/memory/drawing_layout.hpp"

namespace pitchlab {

void HistoryPanel::draw(SceneEditor& editor, const std::shared_ptr<const Snapshot>& open, const Subject& subject,
                        std::optional<Inspection>& chosen) {
  const Inspection inspection = chosen.value_or(inspected_);
  // Only a run of this very scene tells what its kernels wrote.
  const auto diagnosis = subject.diagnosis->scene.steps == open->scene.steps ? subject.diagnosis : nullptr;
  const LaunchReports& launches = diagnosis ? diagnosis->launches : kNoLaunchReports;
  if (historyOf_.lock() != open || inspected_ != inspection || diagnosis_.lock() != diagnosis) {
    diagnosis_ = diagnosis;
    historyOf_ = open;
    inspected_ = inspection;
    history_ = historyOf(open->plan, inspection.cell, inspection.step + 1, launches);
  }
  const Buffer& buffer = open->plan.buffers[inspection.cell.buffer];
  const Layout layout = drawingLayout(open->plan, inspection.cell.buffer, launches);
  const std::string cell = cellName(excerpt(buffer.name), buffer.type, layout, inspection.cell.offset);
  const FontScope font(Font::Sans, kSmallTextSize);
  const Control close("history.close");
  lowLabel(tr("history.heading", cell), {Font::MonoBold, 14, theme().muted}, freeWidth() - 60);
  alignLinksRight({close});
  const bool closes = linkButton(close) || shortcut(ImGuiKey_Escape);

  const Child child("history");
  for (size_t i = 0; i < history_.size(); ++i) {
    const HistoryEntry& entry = history_[i];
    if (entry.isOverwritten && (i == 0 || !history_[i - 1].isOverwritten)) heading(tr("history.overwritten"));
    ImGui::SetCursorPosX(ImGui::GetCursorPosX() + 14 * static_cast<float>(std::min(entry.depth, 6)));
    std::string text = entry.text;
    if (entry.step) {
      const Step& step = open->scene.steps[*entry.step];
      const std::string label = tr("history.step", static_cast<int64_t>(*entry.step) + 1);
      if (linkButton({"history/" + std::to_string(i), label, tr("history.go", stepTitle(step))}))
        editor.showStep(*entry.step);
      ImGui::SameLine(0, 8);
      if (entry.depth == 0 && !isHostCode(step)) text = tr("history.by", text, step.call->name);
    }
    wrappedText(text, entry.isOverwritten ? theme().muted : theme().ink);
  }
  // Going to one of its steps leaves the history open.
  chosen = closes ? std::nullopt : std::optional(inspection);
}

}  // namespace pitchlab
