#pragma once

#include "core/backends/recorder/address_book.hpp"
#include "core/backends/recorder/build/device_code.hpp"
#include "core/backends/recorder/order/host_threads.hpp"
#include "core/backends/recorder/wording.hpp"
#include "core/engine/device/program_options.hpp"
#include "core/engine/kernel/launch_report.hpp"
#include "core/engine/memory/contents.hpp"
#include "core/engine/order/order.hpp"

namespace pitchlab {

class LaunchProgress;
class LiveRun;

// A step twice over: with plain numbers for the model to run now, and in the program's words for the scene.
struct StepDraft {
  explicit StepDraft(const CallInfo& call);
  explicit StepDraft(CallId id) : StepDraft(callInfo(id)) {}
  void set(std::string_view path, const std::string& text) { set(path, text, text); }
  void set(std::string_view path, const std::string& number, const std::string& words);

  Step plain;
  Step worded;
  RecordedCall recorded;
};

// One run of a program: the model, which carries out each step as it comes, and the scene that grows from them.
class Session {
 public:
  Session(RunningProgram& running, const std::string& binary, const ProgramFiles& files, Scene scene,
          Recording recording, std::stop_token stop);
  ~Session();
  Session(const Session&) = delete;
  Session& operator=(const Session&) = delete;

  RunningProgram& program;
  DebugInfo debug;
  DeviceCode code;
  Wording wording;
  AddressBook addresses;
  HostThreads threads;
  // See ProgramOptions.
  bool keepsDetail = false;
  LaunchProgress* progress = nullptr;

  // The first use of either loads the module.
  const Plan& plan();
  Contents& contentsOf(BufferId id);
  // Of the steps so far.
  ClashFinder& order();
  // Of the step that was added last. The report is null unless that is a launch.
  const Verdict& lastVerdict() { return verdictOf(plan().steps.back(), lastReport()); }
  const LaunchReport* lastReport();
  bool hasModule() const { return model_ != nullptr; }
  // For a placeholder.
  size_t claimNumber() { return numbers_++; }

  // Throws InputError for a step beyond the limits, and ProgramEnd for one too many.
  const PlannedStep& add(StepDraft draft);
  // What the rules would make of a step that makes and frees nothing. It is not added.
  Ruling judge(const StepDraft& draft);
  // Takes in the images that were added to `code` after the module was loaded. Their symbols are no buffers until a
  // step makes them so. Throws InputError.
  void extendModule();
  // Brings the order up to date with the thread that has reported. Adding a step does that too.
  void enterThread();
  // Left out if only other frees and waits follow, so that a program's results are still there at its end.
  void addFreeLater(StepDraft draft) { laterFrees_.push_back(std::move(draft)); }
  void addWaitingFrees();
  void note(HostEvent event);
  void noteOutput();

  RecordedProgram finish(Ending ending);

 private:
  LiveRun& model();
  void learnTypes(const Launch& launch);
  const PlannedStep& run(StepDraft draft);
  std::vector<HostEvent> decodedEvents() const;

  Scene scene_;
  Recording recording_;
  std::string outputEncoding_;
  std::stop_token stop_;
  std::unique_ptr<LiveRun> model_;
  std::optional<ClashFinder> order_;
  std::vector<Step> steps_;
  std::vector<StepDraft> laterFrees_;
  std::vector<HostEvent> events_;
  std::map<std::tuple<int, std::string, std::string, HostEvent::Concern>, int64_t> timesNoted_;
  // Of the first `knownBuffers_`, those that were alive at the last launch.
  std::vector<BufferId> liveBuffers_;
  size_t knownBuffers_ = 0;
  size_t numbers_ = 0;
  Bytes keptBytes_;
};

// Gives buffers and textures the program's names and types, and drops the defines that no step uses.
void applySourceNames(Scene& scene, Ending& ending, const Plan& plan, AddressBook& addresses);

}  // namespace pitchlab
