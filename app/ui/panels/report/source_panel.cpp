#include "app/ui/panels/report/source_panel.hpp"

#include "app/ui/panels/report/line_marks.hpp"
#include "core/base/matching.hpp"
#include "core/base/text.hpp"

namespace pitchlab {
namespace {

// Long enough not to flash an error for every half-typed word.
constexpr std::chrono::milliseconds kTypingPause{250};
constexpr float kStatusHeight = 20;

}  // namespace

std::optional<Scene> SourcePanel::takeCompiledDraft(const Scene& open) {
  auto answer = worker_.take();
  // An answer about a scene that has been edited since is of no use.
  if (!answer || seen_->scene != open || !open.sourceDraft) return std::nullopt;
  SourceChange change = *answer ? std::move(**answer) : SourceChange{std::nullopt, {{0, answer->error()}}};
  errors_ = std::move(change.errors);
  return std::move(change.scene);
}

void SourcePanel::follow(const std::shared_ptr<const Snapshot>& open) {
  if (seen_ == open) return;
  if (const auto before = std::exchange(seen_, open); before && before->scene == open->scene) return;
  const Scene& scene = open->scene;
  if (std::string text = joined(scene.sourceDraft.value_or(scene.source), "\n"); text != text_.text()) {
    // It is another scene, or the scene's own undo has been used, and so the editor's history does not apply.
    text_ = TextBuffer(std::move(text));
    errors_.clear();
  }
  if (!scene.sourceDraft) {
    errors_ = open->plan.sourceError.empty() ? std::vector<CompilerError>() : scene.compiled.result->errors;
    return;
  }
  const auto compile = [open, draft = *scene.sourceDraft, compiler = &compiler_](const std::stop_token& stop) {
    return withSource(open->scene, open->plan, draft, *compiler, stop);
  };
  worker_.start(compile, kTypingPause);
}

SourcePanel::Requests SourcePanel::draw(const Scene& scene, const Subject* subject, const View& view, int litLine) {
  // The subject's lines are those of the source that it ran.
  const bool hasRun = subject != nullptr && !scene.sourceDraft && subject->request.scene.source == scene.source;
  std::vector<LineMark> marks = hasRun ? marksOfRun(*subject, view, litLine) : std::vector<LineMark>();
  int wanted = hasRun ? tellingLine(*subject, marks) : revealed_;
  if (!errors_.empty()) wanted = errors_.front().line;
  if (std::exchange(revealed_, wanted) != wanted && !editor_.hasFocus()) editor_.reveal(wanted);
  for (const CompilerError& error : errors_)
    marks.push_back({error.line, theme().alarm, error.text, LineMark::Kind::Error});
  const bool hasStatus = !errors_.empty() || scene.sourceDraft;
  const ImVec2 room = ImGui::GetContentRegionAvail();
  editor_.isReadOnly = !compiler_.takesAnySource();
  const StyleScope spacing(ImGuiStyleVar_ItemSpacing, 3);
  const int64_t revision = text_.revision();
  const auto click =
      editor_.draw(editor_.isReadOnly ? Control("source.text", "", tr("source.read_only.tip")) : "source.text", text_,
                   {room.x, room.y - (hasStatus ? kStatusHeight : 0)}, marks);
  if (hasStatus) {
    const FontScope small(Font::Sans, kSmallTextSize);
    const bool isCurrent = isIdle() && !errors_.empty();
    const std::string summary = Compiled{nullptr, errors_}.summary();
    const std::string text = isCurrent ? summary : tr("source.compiling");
    ImGui::SetCursorPosX(ImGui::GetCursorPosX() + 8);
    lowLabel(text, {Font::Sans, kSmallTextSize, isCurrent ? theme().alarm : theme().muted});
    finishControl({"source/status", text, summary + (scene.sourceDraft ? "\n" + tr("source.showing_older") : "")});
  }
  if (text_.revision() == revision) return {std::nullopt, hasRun ? click : std::nullopt};
  if (text_.text().empty()) return {std::vector<std::string>(), std::nullopt};
  const std::vector<std::string_view> lines = linesIn(text_.text());
  return {std::vector<std::string>(lines.begin(), lines.end()), std::nullopt};
}

}  // namespace pitchlab
