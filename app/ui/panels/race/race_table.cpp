#include "app/ui/panels/race/race_panel.hpp"
#include "app/ui/widgets/code/code_editor.hpp"
#include "app/ui/widgets/painter.hpp"
#include "core/base/assets.hpp"
#include "core/base/text.hpp"

namespace pitchlab {
namespace {

constexpr double kRow = 25;
constexpr double kNameWidth = 290;
constexpr double kNumbersWidth = 390;

// A contestant's bandwidth as a bar against the fastest, with a line for the spread of its runs.
void drawRow(const RaceResult& result, double fastest) {
  const Box row = Box::at(nextCorner(), {freeWidth(), kRow});
  const double y = row.centre().y;
  Picture picture = newPicture();
  picture.fittedText({row.left, y}, contestantName(result.contestant), {Font::Sans, 16, theme().ink}, kNameWidth - 10);
  const Box lane{row.left + kNameWidth, row.top + 4, row.right - kNumbersWidth, row.bottom - 4};
  if (result.runs == 0) {
    picture.fittedText({lane.left, y}, result.failure,
                       {Font::Sans, 15, result.hasWrongBytes ? theme().alarm : theme().muted}, row.right - lane.left);
  } else {
    const auto end = [&](double seconds) {
      return lane.left + lane.width() * std::min(result.gigabytesPerSecond() * result.median / seconds / fastest, 1.0);
    };
    const Colour colour = result.contestant == Contestant::Flat ? theme().faint : theme().accent;
    picture.fill({lane.left, lane.top, std::max(end(result.median), lane.left + 2), lane.bottom},
                 colour.faded(result.isRecorded ? 0.45 : 1), 2);
    picture.line({end(result.high), y}, {end(result.low), y}, theme().ink, 1.5);
    picture.text({lane.right + 110, y}, bandwidthText(result), {Font::MonoBold, 15, theme().ink, Align::Right});
    picture.text({lane.right + 195, y}, durationText(result.median), {Font::Mono, 15, theme().ink, Align::Right});
    picture.text({lane.right + 205, y}, spreadText(result), {Font::Mono, 14, theme().muted});
    picture.text({row.right, y}, result.isRecorded ? tr("race.is_recorded") : tr("race.is_live"),
                 {Font::Sans, 14, result.isRecorded ? theme().caution : theme().good, Align::Right});
  }
  paint(picture);
  ImGui::Dummy(vectorOf({row.width(), kRow}));
  const std::string id(kContestantIds.at(static_cast<size_t>(result.contestant)));
  if (result.runs > 0)
    finishControl(
        {"race/" + id, "", tr("race.runs", result.runs, durationText(result.low), durationText(result.high))});
}

}  // namespace

void raceTable(const std::vector<RaceResult>& results) {
  std::string recording;
  for (const bool onHost : {false, true}) {
    ImGui::Spacing();
    heading(onHost ? tr("race.on_host") : tr("race.on_device"));
    const auto isInGroup = [&](const RaceResult& result) {
      return result.series == Series::Asked && racesOnHost(result.contestant) == onHost;
    };
    double fastest = 0;
    for (const RaceResult& result : results)
      fastest = std::max(fastest, isInGroup(result) && result.runs > 0 ? result.gigabytesPerSecond() : 0);
    const StyleScope spacing(ImGuiStyleVar_ItemSpacing, 0);
    for (const RaceResult& result : results) {
      if (isInGroup(result)) drawRow(result, fastest);
      if (isInGroup(result) && result.isRecorded) recording = recordingText(result);
    }
  }
  ImGui::Dummy({0, 8});
  for (const std::string& verdict : verdictsOf(results)) wrappedText(verdict, theme().ink);
  const FontScope font(Font::Sans, kSmallTextSize);
  if (!recording.empty()) wrappedText(recording, theme().caution);
  wrappedText(tr("race.method"), theme().muted);
}

void tunedKernelSource() {
  static const std::vector<std::string> source{std::string(embeddedFile("core/backends/cuda/race/tuned_copy.cu"))};
  static const std::vector<Ink> inks = highlight(source.front());
  if (linkButton("race.copy_source")) ImGui::SetClipboardText(source.front().c_str());
  constexpr float kLine = 18;
  const FontScope font(Font::Mono, 14);
  const ImVec2 corner = ImGui::GetCursorScreenPos();
  ImVec2 at = corner + ImVec2(0, 3);
  for (const std::string_view line : linesOf(source)) {
    drawHighlighted(*ImGui::GetWindowDrawList(), at, line, inks.data() + (line.data() - source.front().data()));
    at.y += kLine;
  }
  ImGui::Dummy(at - corner + ImVec2(0, 7));
}

}  // namespace pitchlab
