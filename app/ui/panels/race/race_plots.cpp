#include <cmath>

#include "app/ui/panels/race/race_panel.hpp"
#include "app/ui/widgets/painter.hpp"
#include "app/ui/widgets/widgets.hpp"
#include "core/base/numbers.hpp"
#include "core/base/text.hpp"

namespace pitchlab {
namespace {

std::string roundSizeText(int64_t bytes) {
  const int unit = (bytes >= 1 << 10 ? 1 : 0) + (bytes >= 1 << 20 ? 1 : 0);
  return std::to_string(bytes >> (10 * unit)) + std::array{" B", " KiB", " MiB"}.at(static_cast<size_t>(unit));
}

constexpr double kLegendWidth = 300;
constexpr double kLegendRow = 24;
// In GB/s.
constexpr double kSlowest = 0.005;
constexpr double kFastest = 10'000;

// Both axes are logarithmic.
struct Axes {
  Box box;
  // The first and the last tick, in bytes.
  int64_t first;
  int64_t last;

  double xOf(double bytes) const {
    const double least = static_cast<double>(first) / 1.5;
    return std::lerp(box.left, box.right, std::log(bytes / least) / std::log(static_cast<double>(last) * 1.5 / least));
  }
  double yOf(double speed) const {
    return std::lerp(box.bottom, box.top, std::log(std::max(speed, 1e-9) / kSlowest) / std::log(kFastest / kSlowest));
  }
};

void drawAxes(Picture& picture, const Axes& axes, Series series) {
  const Box& box = axes.box;
  for (int64_t bytes = axes.first; bytes <= axes.last; bytes *= 4) {
    const double x = axes.xOf(static_cast<double>(bytes));
    picture.line({x, box.top}, {x, box.bottom}, theme().rule, 1);
    picture.text({x, box.bottom + 13}, roundSizeText(bytes), {Font::Sans, 14, theme().ink, Align::Centre});
  }
  for (int power = -2; power <= 4; ++power) {
    const double speed = std::pow(10.0, power);
    picture.line({box.left, axes.yOf(speed)}, {box.right, axes.yOf(speed)}, theme().rule, 1);
    picture.text({box.left - 6, axes.yOf(speed)}, roundedText(speed, 6), {Font::Sans, 14, theme().ink, Align::Right});
  }
  picture.outline(box, theme().faint, 1);
  picture.text({box.centre().x, box.bottom + 34}, tr(series == Series::BySize ? "race.axis_size" : "race.axis_width"),
               {Font::Sans, 15, theme().ink, Align::Centre});
  picture.text({box.left - 62, box.centre().y}, tr("race.axis_speed"),
               {Font::Sans, 15, theme().ink, Align::Centre, true});
}

Colour colourOf(Contestant contestant) {
  const Theme& look = theme();
  const std::array colours{look.ink,   look.x,     look.height,     look.pitch,     look.y,
                           look.width, look.muted, look.notANumber, look.highlight, look.alarm};
  return colours.at(static_cast<size_t>(contestant));
}

// Hollow squares on the host, and dots on the device.
void drawMarker(Picture& picture, Point at, Contestant contestant, Colour colour) {
  const bool isOnHost = racesOnHost(contestant);
  picture.fill(Box::around(at, 4), isOnHost ? theme().canvas : colour, isOnHost ? 0 : 4);
  if (isOnHost) picture.outline(Box::around(at, 4), colour, 1.5);
}

// The medians as a line, in a band from the slow runs to the fast ones.
void drawCurve(Picture& picture, const Axes& axes, const std::vector<RaceResult>& own, bool isDimmed) {
  const Contestant contestant = own.front().contestant;
  const Colour colour = colourOf(contestant).faded(isDimmed ? 0.15 : 1);
  const auto pointOf = [&](const RaceResult& result, double seconds) {
    const Bytes bytes = result.series == Series::BySize ? result.shape.size() : result.shape.width;
    return Point{axes.xOf(bytes.asReal()), axes.yOf(result.gigabytesPerSecond() * result.median / seconds)};
  };
  // cuMemcpy2D lies on top of cudaMemcpy2D, so that one is wider, like the ceiling.
  double weight = racesOnHost(contestant) ? 1.2 : 2.2;
  if (contestant == Contestant::Flat || contestant == Contestant::Runtime2D) weight = 5;
  for (size_t i = 1; i < own.size(); ++i) {
    const RaceResult& a = own[i - 1];
    const RaceResult& b = own[i];
    picture.add(
        PathShape{{pointOf(a, a.low), pointOf(b, b.low), pointOf(b, b.high), pointOf(a, a.high)}, colour.faded(0.2)});
    picture.line(pointOf(a, a.median), pointOf(b, b.median), colour, weight);
  }
  for (const RaceResult& result : own) drawMarker(picture, pointOf(result, result.median), contestant, colour);
}

// A row that hides and shows the contestant. Gives whether its curve is shown.
bool legendRow(Picture& picture, const Box& row, const RaceResult& result) {
  const std::string id = "race/" + std::string(kContestantIds.at(static_cast<size_t>(result.contestant)));
  bool& isShown = *ImGui::GetStateStorage()->GetBoolRef(ImGui::GetID(id.c_str()), true);
  if (invisibleButton(id.c_str(), row)) isShown = !isShown;
  finishControl({id, "", tr("race.legend_tip")});
  const double opacity = isShown ? 1 : 0.3;
  drawMarker(picture, {row.left + 8, row.centre().y}, result.contestant, colourOf(result.contestant).faded(opacity));
  picture.fittedText({row.left + 22, row.centre().y},
                     contestantName(result.contestant) + (result.isRecorded ? " *" : ""),
                     {Font::Sans, 15, theme().ink.faded(opacity)}, row.width() - 22);
  return isShown;
}

}  // namespace

void racePlot(const std::vector<RaceResult>& results, Series series) {
  const FontScope font(Font::Sans, 15);
  std::vector<std::string> notes{"", "", tr("race.hollow")};
  for (const RaceResult& result : results) {
    if (result.series != series) continue;
    notes[0] = series == Series::BySize ? tr("race.size_note", result.shape.width)
                                        : tr("race.width_note", roundSizeText(result.shape.size().count));
    if (result.isRecorded) notes[1] = tr("race.starred", result.device);
  }
  const Box room = Box::at(nextCorner(), {freeWidth(), ImGui::GetContentRegionAvail().y - 44});
  const Axes axes{{room.left + 76, room.top + 10, room.right - kLegendWidth - 16, room.bottom - 48},
                  series == Series::BySize ? 256 : 4,
                  series == Series::BySize ? 1 << 26 : 1 << 16};
  Picture picture = newPicture();
  drawAxes(picture, axes, series);
  std::vector<std::vector<RaceResult>> curves;
  std::optional<Contestant> pointedAt;
  Point corner{room.right - kLegendWidth, axes.box.top};
  for (size_t i = 0; i < kContestantIds.size(); ++i) {
    std::vector<RaceResult> own;
    std::ranges::copy_if(results, std::back_inserter(own), [&](const RaceResult& result) {
      return result.series == series && result.contestant == static_cast<Contestant>(i) && result.runs > 0;
    });
    if (own.empty()) continue;
    const bool isShown = legendRow(picture, Box::at(corner, {kLegendWidth, kLegendRow}), own.back());
    if (isShown && ImGui::IsItemHovered()) pointedAt = own.back().contestant;
    if (isShown) curves.push_back(std::move(own));
    corner.y += kLegendRow;
  }
  picture.clip(axes.box);
  for (const auto& own : curves) drawCurve(picture, axes, own, pointedAt && pointedAt != own.front().contestant);
  picture.clip({});
  paint(picture);
  ImGui::SetCursorScreenPos(vectorOf({room.left, room.bottom + 4}));
  wrappedText(sentences(notes), theme().muted);
}

}  // namespace pitchlab
