#include "app/figure/layout/figure_texts.hpp"
#include "app/figure/layout/panels.hpp"
#include "app/figure/layout/text_flow.hpp"
#include "app/view/drawing/highlighting.hpp"
#include "app/view/traffic/heat.hpp"
#include "app/view/traffic/traffic_board.hpp"

namespace pitchlab {
namespace {

constexpr double kPadding = 12;
constexpr double kLine = 21;
constexpr double kGutter = 34;
constexpr double kHeatGutter = 44;

TextStyle mono(Colour colour) { return {Font::Mono, 16, colour}; }

// A bar for how busy the line is, and how many times its ideal it costs.
void drawHeat(Picture& picture, const LineHeat& heat, Point corner) {
  const Box track = Box::at(corner + Point{0, 2}, {kHeatGutter - 4, kLine - 4});
  picture.fill(track, heat.colour.faded(0.14), 2);
  picture.fill(Box::at(track.corner(), {std::max(heat.share * track.width(), 2.0), track.height()}),
               heat.colour.faded(0.45), 2);
  picture.text({track.right - 3, track.centre().y}, heat.label, {Font::Sans, 13, theme().ink, Align::Right});
}

// The kernel's lines with their numbers. Those that a warning or an error is about are tinted. Gives the bottom.
double drawSource(Picture& picture, const Subject& subject, bool showsHeat, int currentLine, Box box) {
  const std::vector<LineHeat> heat = showsHeat ? heatOf(*trafficOnShow(subject)) : std::vector<LineHeat>();
  if (showsHeat) box.left += kHeatGutter;
  const std::vector<std::string> text{joined(subject.request.scene.source, "\n")};
  const std::vector<Ink> inks = highlight(text.front());
  const std::vector<std::string_view> lines = linesOf(text);
  const auto [first, end] = figureLinesOf(subject, currentLine);
  for (size_t i = first; i < end; ++i) {
    const size_t behind = picture.shapes().size();
    const auto start = static_cast<size_t>(lines[i].data() - text.front().data());
    TextFlow flow(picture, {box.left + kGutter, box.top}, box.width() - kGutter, kLine, 48);
    forEachInkRun(lines[i], inks.data() + start,
                  [&](std::string_view run, Colour colour) { flow.add(run, mono(colour)); });
    picture.text({box.left + kGutter - 10, box.top + kLine / 2}, std::to_string(i + 1),
                 {Font::Mono, 13, theme().muted, Align::Right});
    if (const auto own = std::ranges::find(heat, static_cast<int>(i) + 1, &LineHeat::line); own != heat.end())
      drawHeat(picture, *own, {box.left - kHeatGutter, box.top});
    box.bottom = std::max(flow.bottom(), box.top + kLine);
    const auto isOnIt = [&](const Finding& finding) {
      return finding.severity != Severity::Note &&
             (std::cmp_equal(finding.line, i + 1) || std::cmp_equal(finding.otherLine, i + 1));
    };
    if (std::ranges::any_of(subject.findings(), isOnIt))
      picture.insert(behind, BoxShape{box, theme().alarm.faded(0.14), 0, 3});
    if (std::cmp_equal(currentLine, i + 1)) {
      picture.insert(behind, BoxShape{box, theme().accent.faded(0.2), 0, 3});
      const Point tip{box.left + kGutter - 1, box.top + kLine / 2};
      picture.add(PathShape{{tip, tip + Point{-7, 5}, tip + Point{-7, -5}}, theme().accent});
    }
    box.top = box.bottom;
  }
  if (end - first == publicLinesOf(subject).size()) return box.top + 8;
  const std::string cut =
      tr("figure.source_lines", static_cast<int64_t>(first) + 1, static_cast<int64_t>(end), std::ssize(lines));
  const Point corner{box.left + kGutter, box.top + 2};
  return drawParagraph(picture, cut, {Font::Sans, 13, theme().muted}, corner, box.width() - kGutter) + 8;
}

// Adds one span of code. Callouts on its argument highlight it, get their badge there, and are taken from `waiting`.
void addSpan(Picture& picture, TextFlow& flow, const CodeSpan& span, Colour plain,
             std::vector<PlacedCallout>& waiting) {
  const size_t behind = picture.shapes().size();
  const std::vector<Box> boxes =
      span.argument ? flow.addWhole(span.text, mono(theme().of(*span.argument))) : flow.add(span.text, mono(plain));
  std::erase_if(waiting, [&](const PlacedCallout& callout) {
    if (!span.argument || callout.argument != span.argument) return false;
    for (const Box& box : boxes) picture.insert(behind, BoxShape{box, theme().highlight.faded(0.28), 0, 3});
    drawBadge(picture, callout.number, flow.reserve(2 * kBadgeRadius + 4).centre());
    return true;
  });
}

}  // namespace

double drawCodeBlock(Picture& picture, const ShownStep& shown, Point corner, double width) {
  const Subject& subject = *shown.subject;
  const size_t behind = picture.shapes().size();
  Box inside{corner.x + kPadding, corner.y + kPadding - 2, corner.x + width - kPadding, 0};
  if (subject.launch() != nullptr)
    inside.top = drawSource(picture, subject, shown.view.traffic.isOpen, shown.view.threads.inside.line(), inside);

  std::vector<PlacedCallout> waiting = shown.callouts;
  TextFlow flow(picture, inside.corner(), inside.width(), kLine, 32);
  const Colour outcome = subject.verdict().problem ? theme().alarm : theme().muted;
  bool followsAssignment = false;
  for (const CodeLine& line : codeWithOutcome(subject)) {
    const bool isComment = line.front().text.starts_with("//");
    const bool isAssignment = line.size() == 1 && line.front().argument;
    // A struct's members share lines, as in the window.
    if (std::exchange(followsAssignment, isAssignment) && isAssignment &&
        flow.hasRoomFor(picture.widthOf(line.front().text + "  ));", mono(theme().ink)))) {
      flow.add("  ", mono(theme().ink));
    } else if (flow.bottom() > inside.top) {
      flow.endLine();
    }
    for (const CodeSpan& span : line) addSpan(picture, flow, span, isComment ? outcome : theme().ink, waiting);
  }
  const double bottom = flow.bottom() + kPadding - 2;
  picture.insert(behind, BoxShape{{corner.x, corner.y, corner.x + width, bottom}, theme().panel, 0, 7});
  return bottom;
}

}  // namespace pitchlab
