#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/analysis/account/account.hpp"
#include "core/analysis/compare/expectation.hpp"
#include "core/analysis/history/playback.hpp"
#include "core/analysis/subject/pane.hpp"
#include "core/engine/order/order.hpp"
#include "core/engine/run/run_scene.hpp"
#include "core/formats/code_out/code.hpp"
#include "core/scene/folds.hpp"

namespace pitchlab {

struct CellComparison;

// What the user wants to see. The probe and the four address modes are real calls, which run after the
// chosen step and are never saved.
struct SubjectRequest {
  Scene scene;
  size_t step = 0;
  // In texels. Empty until the user moves it.
  std::optional<Coordinate> probe;
  bool allAddressModes = false;
  // Stops a copy or a memset after that many rows.
  std::optional<int64_t> rowsDone = {};
  // The names of two buffers to show in place of the call's.
  std::optional<std::array<std::string, 2>> sideBySide = {};
  // What a buffer is compared with, whichever step is on show.
  std::optional<Expectation> expectation = {};
  // The values that get the lightest and the darkest colour. Empty leaves that to each pane's own.
  std::optional<ValueRange> colourRange = {};
  bool operator==(const SubjectRequest&) const = default;

  // Only then can a run take without end, or be stopped.
  bool hasLaunches() const;
};

// What holds for the whole scene, whichever step is on show.
struct Diagnosis {
  Scene scene;
  std::string device;
  std::vector<Finding> findings;
  Listing listing;
  Order order;
  LaunchReports launches = {};
  // The results of all steps, for the next edit. Null if the subject's own trace has them.
  std::shared_ptr<const Trace> results = {};
  std::vector<FoldedRounds> folds = foldsOf(scene);
  // What the user has asked to compare, and what came of that. Its findings are among the others.
  std::optional<Expectation> expectation = {};
  std::shared_ptr<const CellComparison> comparison = {};

  std::span<const Finding> findingsAt(size_t step) const;
  std::optional<Severity> worstAt(size_t step) const;
};

// A step that has been run, with all that drawing it needs. The window and the figures draw from this alone.
struct Subject {
  SubjectRequest request;
  SceneRun run;
  // The source comes first.
  std::vector<Pane> panes;
  std::shared_ptr<const Diagnosis> diagnosis;
  std::vector<Remark> account;
  RowsOfStep rows;
  // Set when the step fetches from a texture that exists and that its pane can show texel by texel.
  std::optional<TextureId> texture;
  // The probe in texels, and the fetch there.
  Coordinate probe{};
  std::optional<size_t> probeStep;

  const Trace& trace() const { return run.trace; }
  const Plan& plan() const { return run.trace.plan; }
  const PlannedStep& planned() const { return plan().steps[request.step]; }
  std::span<const Finding> findings() const { return diagnosis->findingsAt(request.step); }
  // Null unless something is being compared.
  const CellComparison* comparison() const { return diagnosis->comparison.get(); }
  bool isSideBySide() const { return request.sideBySide.has_value(); }
  bool showsFetch() const { return !isSideBySide() && planned().call().family == Family::Fetch; }
  // Null unless the step is one. It has threads to look at if it has run.
  const Launch* launch() const { return planned().as<Launch>(); }
  const LaunchReport* report() const { return trace().launches.at(request.step); }
  bool hasThreads() const { return report() != nullptr; }
  const Verdict& verdict() const { return trace().verdict(request.step); }
  // Null unless the two panes are a copy's two sides.
  const Transfer* shownTransfer() const { return isSideBySide() ? nullptr : planned().as<Transfer>(); }
  std::vector<BufferId> shownBuffers() const;
  // Of the first and the last pane's buffer.
  std::array<std::string, 2> namesOnShow() const;
  const Contents& contents(BufferId id) const { return trace().buffers[id].contents; }
};

// The last launch has the most to show, or else the last step that moves data.
size_t mostTellingStep(const Scene& scene);

std::string addressModeName(AddressMode mode);

}  // namespace pitchlab
