#include "app/ui/report_panels.hpp"
#include "app/ui/widgets.hpp"
#include "core/base/text.hpp"
#include "core/edit/sampling_grid.hpp"
#include "core/program/code.hpp"

namespace pitchlab {
namespace {

bool describesResource(const CodeLine& line) {
  const auto& argument = line.front().argument;
  const bool isSampling = argument && argument->role >= Role::AddressMode && argument->role <= Role::Border;
  return !isSampling && !line.front().text.starts_with("cudaTextureDesc") &&
         !line.front().text.starts_with("cudaCreate");
}

// A fetch says little without the texture's creation. To fit the panel, that can leave out its resource.
Code codeOf(const Subject& subject, bool isAbridged) {
  const Scene& scene = subject.request.scene;
  const size_t step = subject.request.step;
  Code code = codeOfStep(scene, subject.plan(), step).statements();
  const auto textureStep = scene.steps[step].call->family == Family::Fetch ? textureStepOf(scene, step) : std::nullopt;
  if (!textureStep) return code;
  Code whole = codeOfStep(scene, subject.plan(), *textureStep).statements();
  if (isAbridged) {
    std::erase_if(whole, describesResource);
    whole.insert(whole.begin(), {{"/* " + tr("code.abridged") + " */"}});
  }
  if (isAbridged && !subject.trace().steps[*textureStep].succeeded) {
    // The creation's error is the one that matters.
    return whole;
  }
  whole.push_back({{"/* " + tr("code.in_kernel") + " */ "}});
  whole.back().insert(whole.back().end(), code.back().begin(), code.back().end());
  return whole;
}

// Short statements share a line and long ones break between arguments, so that the whole call is in sight.
class Flow {
 public:
  Flow(float width, bool isAiry) : width_(width), isAiry_(isAiry) {}

  struct Piece {
    ImVec2 at;
    std::string text;
    Colour colour;
  };

  void add(const CodeLine& line, Colour plain) {
    const std::string text = plainText({line});
    // A remark or a call starts a line, so that it is not lost among the assignments.
    const bool startsLine = text.starts_with("/*") || (!line.front().argument && !text.starts_with("//"));
    if (at_.x > 0 && (at_.x + widthOf(text) > width_ || (startsLine && isAiry_))) breakLine(0);
    for (const CodeSpan& span : line) {
      const float width = widthOf(span.text);
      const bool mayBreak = span.argument || span.text.size() > 2;
      if (mayBreak && &span != line.data() && at_.x + width + widthOf(");") > width_) breakLine(widthOf("    "));
      pieces_.push_back({at_, withoutControlCharacters(span.text), span.argument ? theme().of(*span.argument) : plain});
      at_.x += width;
      widest_ = std::max(widest_, at_.x);
    }
    at_.x += widthOf("  ");
  }

  ImVec2 size() const { return {widest_, at_.y + ImGui::GetFontSize()}; }
  const std::vector<Piece>& pieces() const { return pieces_; }

 private:
  static float widthOf(const std::string& text) { return ImGui::CalcTextSize(text.c_str()).x; }
  void breakLine(float indent) { at_ = {indent, at_.y + std::round(ImGui::GetFontSize() * 1.3F)}; }

  float width_;
  bool isAiry_;
  float widest_ = 0;
  ImVec2 at_;
  std::vector<Piece> pieces_;
};

void drawCode(const Code& code, const CodeLine& comment, Colour commentColour) {
  const ImVec2 room = ImGui::GetContentRegionAvail();
  for (int size = 17;; --size) {
    const FontScope font(Font::Mono, static_cast<float>(size));
    Flow flow(room.x, size > 14);
    for (const CodeLine& line : code) flow.add(line, theme().ink);
    flow.add(comment, commentColour);
    if (size > 12 && (flow.size().y > room.y || flow.size().x > room.x)) continue;
    const ImVec2 corner = ImGui::GetCursorScreenPos();
    for (const Flow::Piece& piece : flow.pieces())
      ImGui::GetWindowDrawList()->AddText(corner + piece.at, packed(piece.colour), piece.text.c_str());
    ImGui::Dummy(flow.size());
    return;
  }
}

}  // namespace

void codePanel(Workspace& workspace, const Subject& subject) {
  const size_t step = subject.request.step;
  heading(tr("code.heading"));
  {
    const FontScope font(Font::Sans, kSmallTextSize);
    const Control call("code.copy_call");
    const Control program("code.copy_program");
    ImGui::SameLine();
    ImGui::SetCursorPosX(ImGui::GetCursorPosX() + ImGui::GetContentRegionAvail().x -
                         ImGui::CalcTextSize((call.label + program.label).c_str()).x - 18);
    std::string copied;
    if (linkButton(call)) copied = plainText(codeOf(subject, false));
    ImGui::SameLine(0, 16);
    if (linkButton(program)) copied = programText(subject.request.scene, subject.plan(), step);
    if (!copied.empty()) {
      ImGui::SetClipboardText(copied.c_str());
      workspace.notice = Notice{tr("notice.copied"), false};
    }
  }
  ImGui::BeginChild("code", {0, 0}, 0, ImGuiWindowFlags_HorizontalScrollbar);
  const auto* fetch = subject.planned().as<Fetch>();
  const size_t last =
      fetch != nullptr && !fetch->texture ? textureStepOf(subject.request.scene, step).value_or(step) : step;
  const bool isFine = subject.trace().steps[last].succeeded && !subject.plan().steps[last].verdict.problem;
  drawCode(codeOf(subject, true), {{"// " + outcomeText(subject.trace(), last)}},
           isFine ? theme().muted : theme().alarm);
  ImGui::EndChild();
}

}  // namespace pitchlab
