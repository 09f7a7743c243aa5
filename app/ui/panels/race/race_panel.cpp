#include "app/ui/panels/race/race_panel.hpp"

#include "app/ui/widgets/dialog.hpp"
#include "core/base/files.hpp"
#include "core/base/text.hpp"
#include "core/formats/race/shapes.hpp"

namespace pitchlab {

Result<Done> RacePanel::open(const Snapshot& shown) {
  const auto shape = shapeOfCopy(shown.plan, shown.step);
  if (!shape) return Failure{shape.error()};
  if (std::exchange(shape_, *shape) != *shape) results_.clear();
  wantsStart_ = results_.empty();
  showDialog({tr("race.heading", shapeText(shape_)), [this] { return draw(); }, 1240, true});
  return Done{};
}

Result<Done> RacePanel::catchUp(const Runner& runner) {
  const std::optional<Result<Done>> ended = worker_.take();
  if (inbox_) {
    const std::scoped_lock lock(inbox_->mutex);
    results_ = inbox_->results;
  }
  if (ended) inbox_.reset();
  if (!runner.isStartingCuda() && std::exchange(wantsStart_, false)) start(runner);
  return ended.value_or(Done{});
}

void RacePanel::start(const Runner& runner) {
  const std::vector<Lap> laps = lapsFor(shape_, true);
  results_.clear();
  expected_ = laps.size() * kContestantIds.size();
  inbox_ = std::make_shared<Inbox>();
  const auto report = [inbox = inbox_, wake = wake_](const RaceResult& result) {
    const std::scoped_lock lock(inbox->mutex);
    inbox->results.push_back(result);
    // Drawing takes a core and the GPU from the contestants, so it waits for the lap's end.
    if (result.series == Series::Asked || result.contestant == Contestant::PinnedTrip) wake();
  };
  worker_.start([laps, report, backends = runner.backends(), usesGpu = runner.hasGpu()](const std::stop_token& stop) {
    backends.runRace(laps, usesGpu, report, stop);
    return Done{};
  });
}

void RacePanel::stop() {
  wantsStart_ = false;
  inbox_.reset();
  worker_.cancel();
}

void RacePanel::saveButton(const Control& control, const std::string& extension) {
  if (!buttonIf(!results_.empty(), control)) return;
  fileDialog_.open({tr("dialog.race_title"), "race" + extension, {extension}}, [=, this](const std::string& path) {
    return writeFileAtomically(path, extension == ".json" ? resultsToJson(results_) : resultsToCsv(results_),
                               kRaceFile);
  });
}

bool RacePanel::draw() {
  const std::array pages{tr("race.this_copy"), tr("race.by_size"), tr("race.by_width"), tr("race.source")};
  if (const auto chosen = segments("race.page", pages, static_cast<size_t>(page_))) page_ = static_cast<Page>(*chosen);
  ImGui::BeginChild("page", {0, std::floor(std::min(ImGui::GetIO().DisplaySize.y * 0.89F - 160, 560.0F))});
  if (page_ == Page::Table) raceTable(results_);
  if (page_ == Page::BySize) racePlot(results_, Series::BySize);
  if (page_ == Page::ByWidth) racePlot(results_, Series::ByWidth);
  if (page_ == Page::Source) tunedKernelSource();
  ImGui::EndChild();

  if (canRaceAgain) {
    if (!isRunning() && button("race.again", true, 110)) wantsStart_ = true;
    if (isRunning() && button("race.cancel", true, 110)) stop();
    ImGui::SameLine();
  }
  saveButton("race.as_csv", ".csv");
  ImGui::SameLine();
  saveButton("race.as_json", ".json");
  ImGui::SameLine();
  const bool closes = cancelButton("race.close");
  if (closes) stop();

  ImGui::SameLine(0, 24);
  const std::string count =
      tr(isRunning() ? "race.progress" : "race.cancelled", std::ssize(results_), static_cast<int64_t>(expected_));
  if (!isRunning()) {
    plainText(results_.size() < expected_ ? count : "", theme().muted);
    return closes;
  }
  ImGui::ProgressBar(static_cast<float>(results_.size()) / static_cast<float>(expected_), {-1, 0}, count.c_str());
  return closes;
}

}  // namespace pitchlab
