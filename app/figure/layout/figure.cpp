#include "app/figure/figure_maker.hpp"
#include "app/figure/layout/figure_texts.hpp"
#include "app/figure/layout/panels.hpp"
#include "app/figure/layout/text_flow.hpp"
#include "app/view/inside/thread_column.hpp"

namespace pitchlab {
namespace {

constexpr double kMargin = 24;
constexpr double kGap = 12;
// The stage has this much of a margin itself.
constexpr double kStageMargin = 20;
// Of one column and of two. With a height that is asked for, a narrower figure is laid out at the least width and then
// made smaller.
constexpr std::array kUsualWidths{1200.0, 1680.0};
constexpr std::array kLeastWidths{860.0, 1520.0};
// Below the stage, code and remarks stand side by side in a column this wide.
constexpr double kWideColumn = 1000;
// A narrow figure has no text below this size, which is 11 px as CSS counts, down to the width of a blog's column.
constexpr double kLeastNarrowText = 13;
constexpr double kBlogWidth = 720;
constexpr double kTallestThreadColumn = 600;
constexpr double kLeastStage = 420;
constexpr double kLeastNarrowStage = 300;
constexpr double kLargestSide = 16384;
constexpr double kMostPixels = 64e6;

// A narrow figure grows downwards, where a wide one has things side by side. So its height must be free.
bool growsDownwards(const FigureSpec& spec) {
  return spec.width != 0 && spec.height == 0 && spec.width < (spec.isPair() ? kLeastWidths.back() : kWideColumn);
}

// The colours of a finding's label and of its card.
std::pair<Colour, Colour> coloursOf(Severity severity) {
  if (severity == Severity::Error) return {theme().alarm, theme().alarmFill};
  if (severity == Severity::Warning) return {theme().caution, theme().cautionFill};
  return {theme().muted, theme().panel};
}

// Like all that draws a panel here, it takes the upper left corner and the width, and gives the bottom.
double drawFinding(Picture& picture, const Finding& finding, Point corner, double width) {
  const auto [ink, fill] = coloursOf(finding.severity);
  const size_t behind = picture.shapes().size();
  double bottom =
      drawParagraph(picture, finding.message, {Font::Sans, 17, theme().ink}, corner + Point{15, 9}, width - 27);
  bottom =
      drawParagraph(picture, findingLabel(finding), {Font::Sans, 14, ink}, {corner.x + 15, bottom + 3}, width - 27) + 9;
  picture.insert(behind, BoxShape{{corner.x, corner.y, corner.x + width, bottom}, fill, 0, 7});
  picture.fill({corner.x, corner.y, corner.x + 4, bottom}, ink, 2);
  return bottom;
}

double drawRemarks(Picture& picture, const ShownStep& shown, const Panels& panels, Point corner, double width) {
  double bottom = corner.y;
  for (const Remark& remark : remarksOf(shown, panels)) {
    if (remark.finding) {
      bottom = drawFinding(picture, shown.subject->diagnosis->findings[*remark.finding], corner, width);
    } else {
      TextStyle style{Font::Sans, 17, remark.tone == Tone::Aside ? theme().muted : theme().ink};
      if (remark.tone == Tone::Alarm) style.colour = theme().alarm;
      bottom = drawParagraph(picture, remark.text, style, corner, width);
    }
    corner.y = bottom + 7;
  }
  return bottom;
}

// Below the stage, where it covers no cell.
double drawTooltip(Picture& picture, const StageTooltip& tooltip, const Box& column) {
  TextStyle style{Font::Mono, 15, theme().canvas};
  double width = 0;
  for (const std::string& line : tooltip.lines) width = std::max(width, picture.widthOf(line, style) + 25);
  width = std::min(width, column.width());
  const double left = std::round(std::clamp(tooltip.x - width / 2, column.left, column.right - width));
  const size_t behind = picture.shapes().size();
  double bottom = column.top + 7;
  for (const std::string& line : tooltip.lines) {
    bottom = drawParagraph(picture, line, style, {left + 12, bottom}, width - 24);
    style.colour = theme().rule;
  }
  const Box box{left, column.top, left + width, bottom + 7};
  picture.insert(behind, BoxShape{box, theme().ink, 0, 7});
  picture.outline(box, theme().highlight, 2.5, 7);
  return box.bottom;
}

// Stacks a figure's panels from the top down: the title and the note, a column for each shown step, and a footer with
// the legend and the stamp.
struct PanelStack {
  const Scene& scene;
  const FigureSpec& spec;
  std::span<const ShownStep> givenSteps;
  Typesetter& typesetter;
  double pageWidth;
  bool stacksPanes;
  std::vector<ShownStep> shownSteps = arrangedSteps();
  // How many texts had no room on the stages that were composed last.
  int flaws = 0;

  bool isNarrow() const { return growsDownwards(spec) || pageWidth < kLeastWidths.front(); }

  std::vector<ShownStep> arrangedSteps() const {
    std::vector<ShownStep> steps;
    for (const ShownStep& shown : givenSteps) steps.push_back(isNarrow() ? forNarrowFigure(shown, stacksPanes) : shown);
    return steps;
  }

  // The least size of text is that of the finished figure, which may be narrower than the page.
  Picture newPicture() const {
    const double shrinking = pageWidth / std::max<double>(spec.width, kBlogWidth);
    return typesetter.newPicture(isNarrow() ? kLeastNarrowText * shrinking : 0);
  }

  // The legend and the stamp go to the bottom of a room that has a height.
  Figure compose(const FigureRoom& room, bool usesInterop) {
    Figure figure;
    Picture page = newPicture();
    flaws = 0;
    double top = drawTitle(page);
    if (!isNarrow()) top = drawHeadings(page, top);
    double bottom = top;
    for (size_t i = 0; i < shownSteps.size(); ++i) {
      if (isNarrow()) top = drawHeading(page, i, bottom);
      Picture picture = newPicture();
      bottom = std::max(bottom, drawColumn(picture, shownSteps[i], column(i, top), room.stageHeight));
      figure.layers.push_back({std::move(picture), shownSteps[i].subject});
    }
    if (shownSteps.size() > 1 && !isNarrow())
      page.line({pageWidth / 2, top}, {pageWidth / 2, bottom - kGap}, theme().rule, 1.5);
    // The footer is drawn once for nothing, to learn its height.
    Picture scratch = newPicture();
    const double footer = drawFooter(scratch, 0, usesInterop);
    bottom = drawFooter(page, std::max(bottom, room.height - footer - kMargin + kGap), usesInterop);
    figure.size = {pageWidth, std::ceil(bottom + kMargin - kGap)};
    figure.layers.push_back({std::move(page), nullptr});
    return figure;
  }

  double naturalStageHeight() const {
    double height = 0;
    if (!shows(FigurePanel::Buffers)) return height;
    for (const ShownStep& shown : shownSteps)
      height = std::max(height, naturalHeightOf(shown, column(0, 0).width() + 2 * kStageMargin));
    return height;
  }

  bool shows(FigurePanel panel) const { return spec.panels.has(panel); }

  Box column(size_t index, double top) const {
    if (isNarrow()) return {kMargin, top, pageWidth - kMargin, top};
    const double width = std::floor(pageWidth / static_cast<double>(shownSteps.size()));
    const double left = width * static_cast<double>(index);
    return {left + kMargin, top, left + width - kMargin, top};
  }

  double drawTitle(Picture& page) const {
    double bottom = kMargin - 6;
    const auto add = [&](const std::string& text, const TextStyle& style, double gap) {
      if (!text.empty()) bottom = drawParagraph(page, text, style, {kMargin, bottom}, pageWidth - 2 * kMargin) + gap;
    };
    if (shows(FigurePanel::Title)) {
      add(titleOf(scene, spec), {Font::SansBold, 26, theme().ink}, 0);
      add(subtitleOf(scene, spec), {Font::Sans, 16, theme().muted}, 8);
    }
    if (shows(FigurePanel::Note)) add(noteOf(scene, spec), {Font::Sans, 18, theme().ink}, 8);
    return bottom;
  }

  // Above each of two columns. If one is wrong and the other right, they get a sign and a colour.
  double drawHeading(Picture& page, size_t index, double top) const {
    if (shownSteps.size() == 1) return top;
    const ShownStep& shown = shownSteps[index];
    std::string heading = shown.heading;
    TextStyle style{Font::SansBold, 20, theme().ink};
    if (shownSteps.front().isWrong() != shownSteps.back().isWrong()) {
      heading.insert(0, shown.isWrong() ? "✗ " : "✓ ");
      style.colour = shown.isWrong() ? theme().alarm : theme().good;
    }
    const Box box = column(index, top + 4);
    return drawParagraph(page, heading, style, box.corner(), box.width());
  }

  double drawHeadings(Picture& page, double top) const {
    return std::max(drawHeading(page, 0, top), drawHeading(page, shownSteps.size() - 1, top));
  }

  // The lanes and the variables, where the stage has no room for them.
  double drawThreadsBelow(Picture& picture, const ShownStep& shown, const Box& box) const {
    const bool isStepping = shown.subject->hasThreads() && shown.view.threads.inside.isStepping();
    if (!isStepping || !isNarrow() || !shows(FigurePanel::Buffers) || shown.view.traffic.isOpen) return box.top;
    const Box room{box.left, box.top, box.right, box.top + kTallestThreadColumn};
    return drawThreadColumn(picture, *shown.subject, shown.view, room).bottom + kGap;
  }

  // The stage, the callouts, the code and the remarks. In a wide column, the remarks and the tooltip stand beside the
  // code. `box` is what is still free.
  double drawColumn(Picture& picture, const ShownStep& shown, Box box, double stageHeight) {
    const bool hasRemarks = !remarksOf(shown, spec.panels).empty();
    const bool isBeside = hasRemarks && shows(FigurePanel::CallCode) && box.width() >= kWideColumn && !isNarrow();
    StageTooltip tooltip;
    if (shows(FigurePanel::Buffers)) {
      const Box stage{box.left - kStageMargin, box.top, box.right + kStageMargin, box.top + stageHeight};
      tooltip = drawFigureStage(picture, shown, stage);
      flaws += flawsOf(picture, stage);
      box.top = stage.bottom + 6;
      if (!tooltip.lines.empty() && !isBeside) box.top = drawTooltip(picture, tooltip, box) + kGap;
    }
    if (!shown.callouts.empty()) box.top = drawCalloutTexts(picture, shown, box.corner(), box.width()) + 6;
    double bottom = box.top;
    if (shows(FigurePanel::CallCode)) {
      const double width = isBeside ? std::round(box.width() * 0.57) : box.width();
      bottom = drawCodeBlock(picture, shown, box.corner(), width) + kGap;
      box = isBeside ? Box{box.left + width + 18, box.top, box.right, 0} : Box{box.left, bottom, box.right, 0};
    }
    box.top = drawThreadsBelow(picture, shown, box);
    bottom = std::max(bottom, box.top);
    if (!tooltip.lines.empty() && isBeside) box.top = drawTooltip(picture, {tooltip.lines, box.left}, box) + kGap;
    if (!hasRemarks) return bottom;
    return std::max(bottom, drawRemarks(picture, shown, spec.panels, box.corner(), box.width()) + kGap);
  }

  double drawFooter(Picture& page, double top, bool usesInterop) const {
    double room = pageWidth - 2 * kMargin;
    double bottom = top;
    if (shows(FigurePanel::Stamp)) {
      const Provenance provenance = provenanceOf(shownSteps, usesInterop);
      const TextStyle style{Font::Sans, 13, provenance.isWarning ? theme().caution : theme().muted};
      const std::string text = "Pitchlab · " + provenance.text;
      const double width = std::min(page.widthOf(text, style) + 1, room / 2);
      bottom = drawParagraph(page, text, style, {pageWidth - kMargin - width, top + 3}, width) + 2;
      room -= width + 24;
    }
    if (shows(FigurePanel::Legend) && shows(FigurePanel::Buffers))
      bottom = std::max(bottom, drawLegend(page, shownSteps, {kMargin, top}, room));
    return bottom;
  }
};

// With a height that is asked for, the stage takes what the rest leaves. Empty if that is too little.
std::optional<FigureRoom> roomAt(PanelStack& stack, const FigureSpec& spec) {
  FigureRoom room{stack.pageWidth, 0, stack.naturalStageHeight(), stack.stacksPanes};
  const double natural = stack.compose(room, true).size.y;
  room.height = spec.height == 0 ? natural : room.width * spec.height / spec.width;
  if (spec.height == 0) return room;
  const double stageHeight = std::floor(room.stageHeight + room.height - natural);
  const double least = stack.isNarrow() ? kLeastNarrowStage : kLeastStage;
  if (stageHeight < std::min(room.stageHeight, spec.panels.has(FigurePanel::Map) ? 540 : least)) return std::nullopt;
  room.stageHeight = stageHeight;
  // Counts the flaws at this height.
  stack.compose(room, true);
  return room;
}

}  // namespace

// Where text is cut short or overlaps, a wider layout that is then scaled down gives it more room. So this tries ever
// greater widths, and keeps the first with the fewest flaws. A narrow figure first tries its panes one above the other.
FigureRoom FigureMaker::roomFor(const Scene& scene, const FigureSpec& spec, std::span<const ShownStep> shownSteps) {
  constexpr double kGrowth = 1.12;
  const int mostAttempts = growsDownwards(spec) ? 4 : 5;
  const size_t kind = shownSteps.size() - 1;
  double width = spec.width == 0 ? kUsualWidths.at(kind) : std::max<double>(spec.width, kLeastWidths.at(kind));
  if (spec.height != 0 && kind == 0 && spec.width >= kBlogWidth && spec.width < width) {
    // It is not made smaller if all has room as it is.
    PanelStack stack{scene, spec, shownSteps, typesetter_, static_cast<double>(spec.width), false};
    if (const auto room = roomAt(stack, spec); room && stack.flaws == 0) return *room;
  }
  bool stacksPanes = false;
  if (growsDownwards(spec)) {
    width = std::max<double>(spec.width, kBlogWidth);
    const double stageWidth = width - 2 * (kMargin - kStageMargin);
    stacksPanes =
        std::ranges::any_of(shownSteps, [&](const ShownStep& own) { return gainsByStacking(own, stageWidth); });
  }
  FigureRoom best;
  int fewest = std::numeric_limits<int>::max();
  for (int attempts = 0; attempts < mostAttempts && fewest > 0;) {
    if (width > 8 * kLargestSide) throw InputError(tr("figure.too_low"));
    PanelStack stack{scene, spec, shownSteps, typesetter_, width, stacksPanes};
    const auto room = roomAt(stack, spec);
    if (!growsDownwards(spec) || std::exchange(stacksPanes, true)) width = std::round(width * kGrowth);
    if (!room) continue;
    ++attempts;
    if (stack.flaws < fewest) best = *room;
    fewest = std::min(fewest, stack.flaws);
  }
  return best;
}

Figure FigureMaker::layOut(const Scene& scene, const FigureSpec& spec, std::span<const ShownStep> shownSteps,
                           std::optional<FigureRoom> room) {
  const FigureScope scope(spec);
  const bool usesInterop = spec.panels.has(FigurePanel::Buffers) && cells_->usesInteropFor(shownSteps.front().subject);
  if (!room) room = roomFor(scene, spec, shownSteps);
  PanelStack stack{scene, spec, shownSteps, typesetter_, room->width, room->stacksPanes};
  Figure figure = stack.compose(*room, usesInterop);
  figure.size.y = room->height;
  figure.scale = spec.scale * (spec.width == 0 ? 1 : spec.width / room->width);
  const Point pixels = figure.size * figure.scale;
  if (std::max(pixels.x, pixels.y) > kLargestSide || pixels.x * pixels.y > kMostPixels)
    throw InputError(tr("figure.too_large", std::lround(pixels.x), std::lround(pixels.y), std::lround(kLargestSide)));
  figure.pixelWidth = static_cast<int>(std::max(std::lround(pixels.x), 1L));
  figure.pixelHeight = static_cast<int>(std::max(std::lround(pixels.y), 1L));
  figure.title = titleOf(scene, spec);
  figure.alt = altTextOf(spec, shownSteps);
  return figure;
}

}  // namespace pitchlab
