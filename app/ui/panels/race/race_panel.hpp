#pragma once

#include <mutex>

#include "app/ui/dialogs/file_dialog.hpp"
#include "app/ui/widgets/widgets.hpp"
#include "core/document/background.hpp"
#include "core/document/runner.hpp"
#include "core/document/snapshot.hpp"
#include "core/formats/race/results.hpp"

namespace pitchlab {

// The panel's pages. Each fills the current ImGui window.
void raceTable(const std::vector<RaceResult>& results);
// Bandwidth against size or against row width.
void racePlot(const std::vector<RaceResult>& results, Series series);
void tunedKernelSource();

// Races the copy on show in the background, and shows the results as they come.
class RacePanel {
 public:
  RacePanel(FileDialog& fileDialog, const std::function<void()>& wake) : fileDialog_(fileDialog), wake_(wake) {}

  // Fails if the step on show is no copy that can be raced.
  Result<Done> open(const Snapshot& shown);
  // Once a frame. A race waits for the runner to start CUDA. Fails in the frame in which a race has.
  Result<Done> catchUp(const Runner& runner);

  const std::vector<RaceResult>& results() const { return results_; }
  bool isRunning() const { return inbox_ != nullptr; }

  // False where all times are recorded ones.
  bool canRaceAgain = true;

 private:
  enum class Page : uint8_t { Table, BySize, ByWidth, Source };
  struct Inbox {
    std::mutex mutex;
    std::vector<RaceResult> results;
  };

  void start(const Runner& runner);
  void stop();
  bool draw();
  void saveButton(const Control& control, const std::string& extension);

  FileDialog& fileDialog_;
  std::function<void()> wake_;
  CopyShape shape_;
  std::vector<RaceResult> results_;
  size_t expected_ = 0;
  // Of the race that is running. Each has its own, so that one which is still ending cannot add to the next.
  std::shared_ptr<Inbox> inbox_;
  Page page_ = Page::Table;
  bool wantsStart_ = false;
  Background<Done> worker_{wake_};
};

}  // namespace pitchlab
