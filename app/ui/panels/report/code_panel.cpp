#include "app/ui/panels/report/report_panels.hpp"
#include "app/ui/widgets/widgets.hpp"
#include "app/view/grid/emphasis.hpp"
#include "core/base/text.hpp"

namespace pitchlab {
namespace {

float lineHeight() { return std::round(ImGui::GetFontSize() * 1.3F); }

// Assignments share a line and long calls break between arguments, so that much is in sight.
struct Flow {
  float width;
  std::vector<CodePanel::Piece> pieces = {};
  ImVec2 at = {};
  float widest = 0;

  void add(const CodeLine& line, Colour plain, std::optional<size_t> step, bool mayShareLine) {
    if (at.x > 0 && (!mayShareLine || at.x + widthOf(plainText({line})) > width)) breakLine(0);
    for (CodeSpan span : line) {
      span.text = withoutControlCharacters(span.text);
      const bool mayBreak = at.x > widthOf("    ") && (span.argument || span.text.size() > 3);
      if (mayBreak && at.x + widthOf(span.text) + widthOf("));") > width) breakLine(widthOf("    "));
      const Colour colour = span.argument ? theme().of(*span.argument) : plain;
      std::string_view rest = span.text;
      for (size_t cut = cutIn(rest); cut > 0; cut = cutIn(rest)) {
        place({std::string(rest.substr(0, cut)), span.argument}, colour, step);
        breakLine(widthOf("    "));
        rest.remove_prefix(cut + 1);
      }
      place({std::string(rest), span.argument}, colour, step);
    }
    at.x += widthOf("  ");
  }

  float nextTop() const { return at.y + (at.x > 0 ? lineHeight() : 0); }

  static float widthOf(const std::string& text) { return ImGui::CalcTextSize(text.c_str()).x; }
  void breakLine(float indent) { at = {indent, at.y + lineHeight()}; }

  // The last space at which a text that is too long for the line can break, or else 0.
  size_t cutIn(std::string_view text) const {
    const auto columns = static_cast<size_t>(std::max(width - at.x, 0.0F) / widthOf("m"));
    const size_t space = text.size() > columns ? text.rfind(' ', columns) : std::string_view::npos;
    return space == std::string_view::npos || space + 1 == text.size() ? 0 : space;
  }

  void place(CodeSpan span, Colour colour, std::optional<size_t> step) {
    const float own = widthOf(span.text);
    pieces.push_back({at, own, std::move(span), colour, step});
    at.x += own;
    widest = std::max(widest, at.x);
  }
};

}  // namespace

// Breaks the listing into pieces for that width. The step on show, and each that failed before it, gets its outcome as
// a comment.
void CodePanel::layOut(const Subject& subject, float width) {
  const Listing& listing = subject.diagnosis->listing;
  Flow flow{width};
  for (const std::string& line : listing.source) flow.add({{line}}, theme().muted, std::nullopt, false);
  for (size_t step = 0; step < listing.steps.size(); ++step) {
    const FoldedRounds* fold = foldAround(subject.diagnosis->folds, step);
    if (fold != nullptr && fold->first == step) flow.add({{"// " + foldText(*fold)}}, theme().muted, step, false);
    if (fold != nullptr && step != subject.request.step) continue;
    const float top = flow.nextTop();
    bool followsAssignment = false;
    for (const CodeLine& line : listing.steps[step]) {
      const bool isAssignment = line.size() == 1 && (line[0].argument || line[0].text.starts_with("const "));
      const bool isComment = line[0].text.starts_with("//");
      flow.add(line, isComment ? theme().muted : theme().ink, step,
               std::exchange(followsAssignment, isAssignment) && isAssignment);
    }
    if (step > subject.request.step) continue;
    const bool isFine = subject.trace().steps[step].succeeded && !subject.trace().verdict(step).problem;
    if (step == subject.request.step ? !isHidden_ : !isFine)
      flow.add({{"// " + outcomeText(subject.trace(), step)}}, isFine ? theme().muted : theme().alarm, step, true);
    current_ = {top, flow.nextTop()};
  }
  size_ = {flow.widest, flow.nextTop()};
  pieces_ = std::move(flow.pieces);
}

std::optional<size_t> CodePanel::drawCode(const Subject& subject, View& view) {
  const ImVec2 corner = ImGui::GetCursorScreenPos() + ImVec2(6, 0);
  const ImVec2 pointer = ImGui::GetIO().MousePos - corner;
  const bool isClicked = ImGui::InvisibleButton("code", {std::max(size_.x + 8, freeWidth()), std::max(size_.y, 1.0F)});
  const bool isHovered = ImGui::IsItemHovered();
  ImDrawList& list = *ImGui::GetWindowDrawList();
  list.AddRectFilled(corner + ImVec2(-6, current_.x), {ImGui::GetItemRectMax().x, corner.y + current_.y},
                     packed(theme().panel), 4);
  list.AddRectFilled(corner + ImVec2(-6, current_.x), corner + ImVec2(-3, current_.y), packed(theme().accent), 1.5F);

  std::optional<size_t> clickedStep;
  // Only the pieces in sight are drawn.
  const float inset = std::floor((lineHeight() - ImGui::GetFontSize()) / 2);
  const auto first = std::ranges::lower_bound(pieces_, ImGui::GetScrollY() - lineHeight(), {},
                                              [](const Piece& piece) { return piece.at.y; });
  for (auto piece = first; piece != pieces_.end() && piece->at.y < ImGui::GetScrollY() + room_.y; ++piece) {
    const bool isCurrent = piece->step == subject.request.step;
    const bool isOnItsLine = isHovered && pointer.y >= piece->at.y && pointer.y < piece->at.y + lineHeight();
    const ImVec2 from = corner + piece->at;
    const ImVec2 to = from + ImVec2(piece->width, lineHeight());
    if (const std::optional<Slot> argument = piece->span.argument; argument && isCurrent) {
      const bool isUnderPointer = isOnItsLine && pointer.x >= piece->at.x && pointer.x < piece->at.x + piece->width;
      if (isUnderPointer) view.litArgument = argument;
      if (isUnderPointer || (view.argumentUnderPointer && areTied(*view.argumentUnderPointer, *argument)))
        list.AddRectFilled(from - ImVec2(2, 0), to + ImVec2(2, 0), packed(theme().highlight.faded(0.3)), 3);
      if (const Parameter* parameter = subject.planned().call().find(*argument))
        widgetMemory().places["code/" + parameter->path] = {from.x, from.y, to.x, to.y};
    }
    if (isOnItsLine && piece->step && !isCurrent) ImGui::SetMouseCursor(ImGuiMouseCursor_Hand);
    if (isOnItsLine && isClicked && piece->step) clickedStep = piece->step;
    list.AddText(from + ImVec2(0, inset), packed(piece->colour.faded(isCurrent ? 1 : 0.72)), piece->span.text.c_str());
  }
  return clickedStep;
}

std::optional<size_t> CodePanel::draw(const std::shared_ptr<const Subject>& subject, View& view) {
  const ImVec2 room = ImGui::GetContentRegionAvail();
  const FontScope font(Font::Mono, room.x > 700 ? 16 : 14);
  const bool wasHidden = std::exchange(isHidden_, view.hidesResult);
  if (subject_.lock() != subject || room != room_ || wasHidden != isHidden_) {
    subject_ = subject;
    room_ = room;
    layOut(*subject, room.x - ImGui::GetStyle().ScrollbarSize - 12);
    // The call ends its step, so that end matters most.
    const float lines = std::floor(room.y / lineHeight());
    const float spare = std::max(lines - (current_.y - current_.x) / lineHeight(), 0.0F);
    ImGui::SetNextWindowContentSize(size_);
    ImGui::SetNextWindowScroll({-1, std::max(current_.y + (std::floor(spare / 3) - lines) * lineHeight(), 0.0F)});
  }
  const Child child("code", {0, std::floor(room.y / lineHeight()) * lineHeight()}, 0,
                    ImGuiWindowFlags_HorizontalScrollbar);
  return drawCode(*subject, view);
}

}  // namespace pitchlab
