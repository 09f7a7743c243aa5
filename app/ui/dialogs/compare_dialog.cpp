#include "app/ui/dialogs/compare_dialog.hpp"

#include "app/ui/widgets/dialog.hpp"
#include "app/ui/widgets/form.hpp"
#include "core/base/free_memory.hpp"
#include "core/base/numbers.hpp"
#include "core/base/text.hpp"
#include "core/engine/effects.hpp"
#include "core/language/expression_tree.hpp"

namespace pitchlab {
namespace {

class CompareForm : public std::enable_shared_from_this<CompareForm> {
 public:
  CompareForm(const Snapshot& open, const Subject* subject, FileDialog& files, std::function<void(Expectation)> use)
      : files_(files), use_(std::move(use)), references_(referencesIn(open.scene)), step_(open.step) {
    for (const Buffer& buffer : open.plan.buffers) {
      if (!buffer.size.isZero() && std::ranges::count(buffers_, buffer.name) == 0) buffers_.push_back(buffer.name);
    }
    if (!buffers_.empty()) buffer_ = buffers_.back();
    if (subject == nullptr || !open.isShownBy(*subject)) return;
    const Pane& last = subject->panes.back();
    if (last.buffer && *last.buffer < open.plan.buffers.size()) buffer_ = open.plan.buffers[*last.buffer].name;
    for (size_t later = step_ + 1; later < open.plan.steps.size(); ++later) {
      for (const BufferId id : buffersChangedBy(open.plan, later, subject->diagnosis->launches.at(later))) {
        if (open.plan.buffers[id].isAliveAfter(step_)) changedLater_.insert(open.plan.buffers[id].name);
      }
    }
    looksAtStep_ = subject->hasThreads();
  }

  void startFrom(const std::optional<Expectation>& current) {
    if (!current && references_.empty()) return;
    const Expectation& start = current ? *current : references_.front();
    buffer_ = start.buffer;
    kind_ = start.kind;
    source() = start.source;
    if (current) looksAtStep_ = start.step.has_value();
    // The latest run may have none.
    if (kind_ == Kind::Reference && references_.empty()) kind_ = Kind::Expression;
    if (!start.tolerance) return;
    absolute_ = exactText(start.tolerance->absolute);
    relative_ = exactText(start.tolerance->relative);
  }

  bool draw() {
    // Only some buffers have a reference.
    choiceRow("comparing.buffer", kind_ == Kind::Reference ? namesAmongReferences(&Expectation::buffer) : buffers_,
              buffer_);
    kindRow();
    sourceRow();
    if (kind_ != Kind::Reference && changedLater_.contains(buffer_)) checkbox("comparing.at_step", looksAtStep_);
    toleranceRow();
    if (!problem_.empty()) wrappedText(problem_, theme().alarm);
    const bool isEntered = ImGui::IsKeyPressed(ImGuiKey_Enter) && !isCoveredByPopup();
    const bool compares = mainButton("comparing.start", !source().empty()) || (isEntered && !source().empty());
    return cancelButton() || (compares && submit());
  }

 private:
  using Kind = Expectation::Kind;

  std::string& source() { return sources_.at(static_cast<size_t>(kind_)); }

  void kindRow() {
    std::vector kinds{Kind::Reference, Kind::Buffer, Kind::File, Kind::Expression};
    std::vector<Control> controls{"comparing.by_reference", "comparing.by_buffer", "comparing.by_file",
                                  "comparing.by_expression"};
    rowLabel(tr("comparing.with"));
    for (size_t i = references_.empty() ? 1 : 0; i < kinds.size(); ++i) {
      if (button(controls[i], kind_ == kinds[i]) && std::exchange(kind_, kinds[i]) != kinds[i]) problem_.clear();
      ImGui::SameLine(0, 3);
    }
    ImGui::NewLine();
  }

  // The first name stands in for one that is not among them.
  static void choiceRow(const Control& control, const std::vector<std::string>& names, std::string& chosen) {
    if (names.empty()) return;
    const size_t current = positionIn(names, chosen) % names.size();
    const auto labels = labelsOf(names, [](const std::string& name) { return excerpt(name); });
    chosen = names[dropdownRow(control, labels, current).value_or(current)];
  }

  // The results that have references, or the references of the chosen one.
  std::vector<std::string> namesAmongReferences(std::string Expectation::* part) const {
    std::vector<std::string> names;
    for (const Expectation& each : references_) {
      if ((part == &Expectation::buffer || each.buffer == buffer_) && std::ranges::count(names, each.*part) == 0)
        names.push_back(each.*part);
    }
    return names;
  }

  void sourceRow() {
    if (kind_ == Kind::Reference) {
      choiceRow("comparing.reference", namesAmongReferences(&Expectation::source), source());
    } else if (kind_ == Kind::Buffer) {
      std::vector<std::string> others = buffers_;
      std::erase(others, buffer_);
      choiceRow("comparing.other", others, source());
    } else if (kind_ == Kind::Expression) {
      textRow("comparing.expression", source());
      hint(tr("comparing.expression_help"));
    } else {
      rowLabel(tr("comparing.file"));
      plainField("comparing.file", source(), freeWidth() - buttonWidth("comparing.browse") - kGap);
      if (buttonAfter(kGap, "comparing.browse")) chooseFile();
    }
  }

  void chooseFile() {
    const FileQuestion question{
        tr("comparing.choose_file"), source(), {".csv", ".tsv", ".txt", ".npy", ".png", ".jpg", ".jpeg"}, false};
    files_.open(question, [form = shared_from_this()](const std::string& path) {
      form->source() = path;
      return Done{};
    });
  }

  void toleranceRow() {
    constexpr float kField = 90;
    rowLabel(tr("comparing.tolerance"));
    inlineLabel(tr("comparing.absolute"));
    plainField("comparing.absolute", absolute_, kField);
    ImGui::SameLine(0, 14);
    inlineLabel(tr("comparing.relative"));
    plainField("comparing.relative", relative_, kField);
    hint(tr("comparing.tolerance_help"));
  }

  static void hint(const std::string& text) {
    const FontScope font(Font::Sans, kSmallTextSize);
    ImGui::SetCursorPosX(ImGui::GetCursorPosX() + kLabelWidth + ImGui::GetStyle().ItemSpacing.x);
    wrappedText(text, theme().muted);
  }

  bool submit() {
    const auto chosen = catchLackOfMemory([&] {
      Expectation expectation =
          kind_ == Kind::File ? expectationOfFile(buffer_, source()) : Expectation{buffer_, kind_, source()};
      if (const std::string error = kind_ == Kind::Expression ? parseExpression(source()).error : ""; !error.empty())
        throw InputError(tr("place.field", tr("comparing.expression"), error));
      expectation.tolerance = toleranceOf(absolute_, relative_);
      if (kind_ != Kind::Reference && looksAtStep_ && changedLater_.contains(buffer_)) expectation.step = step_;
      return expectation;
    });
    if (chosen) use_(*chosen);
    problem_ = chosen ? "" : chosen.error();
    return problem_.empty();
  }

  FileDialog& files_;
  std::function<void(Expectation)> use_;
  std::vector<Expectation> references_;
  std::vector<std::string> buffers_;
  // The step on show, and the buffers that get other values after it.
  size_t step_;
  std::set<std::string> changedLater_;

  std::string buffer_;
  Kind kind_ = Kind::Expression;
  // By kind, so that switching loses nothing.
  std::array<std::string, 4> sources_;
  bool looksAtStep_ = false;
  std::string absolute_;
  std::string relative_;
  std::string problem_;
};

}  // namespace

void showCompareDialog(const Snapshot& open, const Subject* subject, const std::optional<Expectation>& current,
                       FileDialog& files, std::function<void(Expectation)> use) {
  const auto form = std::make_shared<CompareForm>(open, subject, files, std::move(use));
  form->startFrom(current);
  showDialog({.title = tr("comparing.title"), .draw = [form] { return form->draw(); }, .comesBack = true});
}

}  // namespace pitchlab
