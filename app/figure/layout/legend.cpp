#include <set>

#include "app/figure/layout/panels.hpp"
#include "app/figure/layout/text_flow.hpp"
#include "app/view/grid/wrong_cells.hpp"
#include "app/view/traffic/traffic_board.hpp"
#include "core/analysis/compare/comparison_text.hpp"
#include "core/base/numbers.hpp"

namespace pitchlab {
namespace {

constexpr int64_t kSampledCells = 16384;
constexpr double kSwatch = 15;
constexpr double kRampWidth = 48;

// The small picture beside a label. This is also a ranking: the legend lists its entries in this order.
enum class Swatch : uint8_t { Ramp, Channels, Empty, Loose, Padding, Outline, Tint, Dot };

struct Entry {
  Swatch swatch;
  std::string label;
  Colour colour = {};
  bool operator==(const Entry&) const = default;
};

// Which sorts of cell a pane has. Of a large one, a sample is looked at, with an odd stride so that it does not keep to
// a few columns.
void addCellEntries(std::vector<Entry>& entries, const Pane& pane, const Contents& contents, bool showsValues) {
  const Matrix matrix = pane.matrix();
  const int64_t cells = matrix.columns * matrix.rows;
  const Swatch value = pane.type.channels < 3 ? Swatch::Ramp : Swatch::Channels;
  std::set<Swatch> seen;
  for (int64_t n = cells - 1; n >= 0; n -= cells / kSampledCells / 2 * 2 + 1) {
    const Region cell{matrix.offsetOf({n % matrix.columns, n / matrix.columns}), pane.type.size()};
    if (!cell.fitsIn(contents.size())) continue;
    const Bytes written = contents.countWritten(cell.offset, cell.width);
    if (written < cell.width) seen.insert(written.isZero() ? Swatch::Empty : Swatch::Loose);
    if (written == cell.width && showsValues) seen.insert(value);
  }
  const std::string range = tr("legend.range", roundedText(pane.range.low, 6), roundedText(pane.range.high, 6));
  if (seen.contains(Swatch::Ramp)) entries.push_back({Swatch::Ramp, range});
  if (seen.contains(Swatch::Channels)) entries.push_back({Swatch::Channels, tr("legend.channels", range)});
  if (seen.contains(Swatch::Empty)) entries.push_back({Swatch::Empty, tr("legend.never_written")});
  if (seen.contains(Swatch::Loose)) entries.push_back({Swatch::Loose, tr("legend.partly_written")});
  if (pane.rowEnd > pane.layout.rowBytes) entries.push_back({Swatch::Padding, tr("legend.padding")});
}

void addTrafficEntries(std::vector<Entry>& entries, const Subject& subject, const View& view) {
  const auto add = [&](const char* key, Colour colour) { entries.push_back({Swatch::Tint, tr(key), colour}); };
  add("traffic.legend_ideal", theme().read);
  add("traffic.legend_excess", theme().highlight);
  add("traffic.legend_far", theme().alarm);
  for (const size_t step : launchesOnBoard(subject, view.traffic)) {
    const LineTraffic* line = chosenLineOf(*trafficAt(wholeTraceOf(subject).launches, step), view.traffic);
    if (line != nullptr && isShared(line->kind()) && line->total.excess() > 0)
      add("traffic.legend_waits", theme().width);
  }
}

// An entry for each colour and mark that the stage has. It may repeat one.
void addEntries(std::vector<Entry>& entries, const Subject& subject, const View& view) {
  if (view.traffic.isOpen) {
    addTrafficEntries(entries, subject, view);
    return;
  }
  const auto add = [&](Swatch swatch, const char* key, Colour colour) { entries.push_back({swatch, tr(key), colour}); };
  const bool showsValues = !subject.hasThreads() || view.threads.colouring == Colouring::Value;
  for (const Pane& pane : subject.panes) {
    if (pane.buffer) addCellEntries(entries, pane, subject.contents(*pane.buffer), showsValues);
    if (hasWrongCells(subject, pane))
      entries.push_back(
          {Swatch::Tint, tr("comparing.legend", sourceText(subject.comparison()->expectation)), wrongCellColour()});
    if (pane.touched && !pane.touched->isEmpty()) add(Swatch::Outline, "legend.touched", theme().width);
  }
  const bool isByBlock = view.threads.colouring == Colouring::Block;
  if (!showsValues) add(Swatch::Tint, isByBlock ? "legend.by_block" : "legend.by_warp", theme().threads[0]);
  if (subject.texture) add(Swatch::Outline, "legend.samples", theme().y);
  if (subject.probeStep && view.showsStrip) add(Swatch::Dot, "legend.probe", theme().width);
  if (subject.hasThreads()) add(Swatch::Outline, "legend.blocks", theme().of({Role::Block}));
  const InsideView& inside = view.threads.inside;
  if (view.threads.picked || inside.isStepping()) {
    add(Swatch::Outline, "legend.read", theme().read);
    add(Swatch::Outline, "legend.written", theme().written);
  }
  if (inside.isStepping()) add(Swatch::Outline, "inside.legend_own", theme().ink);
  if (inside.trail) add(Swatch::Tint, "inside.legend_trail", theme().highlight);
  if (inside.isStepping() && !sharedFramesOf(subject, inside).empty())
    add(Swatch::Outline, "inside.legend_held", theme().pitch);
  for (const Finding& finding : subject.findings()) {
    const Colour colour = finding.severity == Severity::Error ? theme().alarm : theme().highlight;
    if (finding.severity != Severity::Note && !finding.cells.empty() && finding.kind != FindingKind::WrongResult)
      entries.push_back({Swatch::Tint, std::string(nameOf(finding.kind)), colour.faded(0.45)});
  }
}

void drawBands(Picture& picture, const Box& box, const std::vector<Colour>& colours) {
  const double width = box.width() / static_cast<double>(colours.size());
  // Each reaches to the end, so that no seam shows between them.
  for (size_t i = 0; i < colours.size(); ++i)
    picture.fill({box.left + width * static_cast<double>(i), box.top, box.right, box.bottom}, colours[i]);
}

void drawSwatch(Picture& picture, const Entry& entry, const Box& box) {
  std::vector<Colour> ramp;
  switch (entry.swatch) {
    case Swatch::Ramp:
      for (int i = 0; i < 8; ++i) ramp.push_back(mixed(theme().lowValue, theme().highValue, i / 7.0));
      return drawBands(picture, box, ramp);
    case Swatch::Channels: return drawBands(picture, box, {{255, 0, 0}, {0, 255, 0}, {0, 0, 255}});
    case Swatch::Empty:
      picture.fill(box, theme().emptyCell);
      picture.fill(Box::around(box.centre(), 1.2), theme().faint, 1.2);
      return picture.outline(box, theme().faint, 1);
    case Swatch::Loose:
      drawBands(picture, box, {theme().looseByte, theme().emptyCell});
      return picture.outline(box, theme().faint, 1);
    case Swatch::Padding:
      picture.fill(box, theme().padding);
      for (const double along : {5.0, 10.0, kSwatch}) {
        picture.line({box.left, box.top + along}, {box.left + along, box.top}, theme().hatch, 1.2);
        picture.line({box.right - along, box.bottom}, {box.right, box.bottom - along}, theme().hatch, 1.2);
      }
      return;
    case Swatch::Outline: return picture.outline(box.grown(-1), entry.colour, 2);
    case Swatch::Tint: return picture.fill(box, entry.colour);
    case Swatch::Dot:
      picture.fill(Box::around(box.centre(), 6), entry.colour, 6);
      return picture.fill(Box::around(box.centre(), 2), theme().canvas, 2);
  }
}

}  // namespace

double drawLegend(Picture& picture, std::span<const ShownStep> shownSteps, Point corner, double width) {
  std::vector<Entry> entries;
  for (const ShownStep& shown : shownSteps) addEntries(entries, *shown.subject, shown.view);
  std::ranges::stable_sort(entries, {}, &Entry::swatch);
  const TextStyle style{Font::Sans, 14, theme().muted};
  TextFlow flow(picture, corner, width + 20, 22);
  for (const Entry& entry : entries) {
    // Only the first of equal entries is drawn.
    if (&entry != &*std::ranges::find(entries, entry)) continue;
    const double swatch = entry.swatch == Swatch::Ramp || entry.swatch == Swatch::Channels ? kRampWidth : kSwatch;
    const Box box = flow.reserve(std::ceil(swatch + 7 + picture.widthOf(entry.label, style) + 20));
    drawSwatch(picture, entry, {box.left, box.top + 3, box.left + swatch, box.top + 3 + kSwatch});
    picture.text({box.left + swatch + 7, box.centre().y}, entry.label, style);
  }
  return flow.bottom();
}

}  // namespace pitchlab
