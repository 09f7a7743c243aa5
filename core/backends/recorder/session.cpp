#include "core/backends/recorder/session.hpp"

#include "core/base/encoding.hpp"
#include "core/base/text.hpp"
#include "core/engine/module/module.hpp"
#include "core/engine/run/live_run.hpp"
#include "core/scene/host_events.hpp"

namespace pitchlab {
namespace {

// A loop may ask the same thing millions of times, and further rounds are only counted.
constexpr int64_t kMostLikeEvents = 100;

}  // namespace

StepDraft::StepDraft(const CallInfo& call) {
  plain.call = worded.call = &call;
  recorded.call = plain.call->name;
}

void StepDraft::set(std::string_view path, const std::string& number, const std::string& words) {
  plain.set(path, number);
  worded.set(path, words);
}

Session::Session(RunningProgram& running, const std::string& binary, const ProgramFiles& files, Scene scene,
                 Recording recording, std::stop_token stop)
    : program(running),
      debug(binary, files),
      code(files, debug),
      wording(files, debug),
      scene_(std::move(scene)),
      recording_(std::move(recording)),
      outputEncoding_(files.literalEncoding()),
      stop_(std::move(stop)) {}

Session::~Session() = default;

// Started by the first call that needs it, when the program has registered all its kernels and symbols.
LiveRun& Session::model() {
  if (model_) return *model_;
  code.fill(recording_, stop_);
  scene_.recording = Shared(recording_);
  scene_.compiled = {loadRecordedModule(scene_)};
  model_ = std::make_unique<LiveRun>(scene_, stop_, keepsDetail, progress);
  for (const Buffer& symbol : model_->trace().plan.buffers) {
    const BufferId id = addresses.memories.size();
    addresses.memories.push_back({.address = addresses.placeOnDevice(id, symbol.size),
                                  .placeholder = symbol.name,
                                  .namingTries = 0,
                                  .element = Element{symbol.type}});
    if (!symbol.isManaged) addresses.symbolStandIns[code.standInOf(symbol.name)] = id;
    wording.reserve(symbol.name);
  }
  return *model_;
}

void Session::extendModule() {
  LiveRun& live = model();
  recording_.kernels.clear();
  recording_.symbols.clear();
  code.fill(recording_, stop_);
  Scene extended = scene_;
  extended.recording = Shared(recording_);
  extended.compiled = {loadRecordedModule(extended)};
  live.extendModule(extended);
  scene_ = std::move(extended);
}

Ruling Session::judge(const StepDraft& draft) { return model().judge(draft.plain); }

const Plan& Session::plan() { return model().trace().plan; }
const LaunchReport* Session::lastReport() { return model().trace().launches.at(steps_.size() - 1); }

Contents& Session::contentsOf(BufferId id) { return model().contentsOf(id); }

ClashFinder& Session::order() { return order_ ? *order_ : order_.emplace(plan()); }

void Session::enterThread() {
  const auto change = threads.takeChange();
  if (!change) return;
  StepDraft draft(CallId::HostThread);
  draft.set("thread", std::to_string(change->thread));
  draft.set("after", change->after);
  if (threads.hasPerThreadDefault) draft.set("defaultStream", "cudaStreamPerThread");
  run(std::move(draft));
}

const PlannedStep& Session::run(StepDraft draft) {
  enterThread();
  if (steps_.size() == limits::kSteps) throw ProgramEnd({Ending::Reason::Calls});
  keptBytes_ = keptBytes_ + Bytes(std::ssize(draft.plain.values.bytes.items()));
  if (keptBytes_ > limits::kRecordedData) throw InputError(tr("limit.recorded", limits::kRecordedData.count >> 30));
  LiveRun& live = model();
  draft.plain.recorded = draft.worded.recorded = Shared(std::move(draft.recorded));
  draft.worded.values = draft.plain.values;
  // A step that plans stays in the scene, even if there is then no memory to carry it out.
  const PlannedStep& planned = live.plan(draft.plain);
  steps_.push_back(std::move(draft.worded));
  if (const auto* launch = planned.as<Launch>()) learnTypes(*launch);
  live.execute();
  order().addStep(lastReport());
  threads.countStep();
  return planned;
}

// As applySourceNames will choose them, as far as that is known by now.
void Session::learnTypes(const Launch& launch) {
  for (const PassedAddress& passed : launch.addresses) {
    const auto type = launch.kernel->parameters[passed.parameter].pointee();
    if (type && passed.pointer.buffer) model().learnType(*passed.pointer.buffer, *type);
  }
  for (; knownBuffers_ < addresses.memories.size(); ++knownBuffers_) liveBuffers_.push_back(knownBuffers_);
  std::erase_if(liveBuffers_, [&](BufferId id) { return plan().buffers[id].freedAt.has_value(); });
  for (const BufferId id : liveBuffers_) {
    if (const auto& element = addresses.memories[id].element) model().learnType(id, element->type, element->size);
  }
}

void Session::addWaitingFrees() {
  for (StepDraft& waiting : std::exchange(laterFrees_, {})) run(std::move(waiting));
}

const PlannedStep& Session::add(StepDraft draft) {
  const Family family = draft.plain.call->family;
  if (family != Family::Release && family != Family::Order) addWaitingFrees();
  draft.recorded.before = decodedEvents();
  const PlannedStep& planned = run(std::move(draft));
  events_.clear();
  return planned;
}

void Session::note(HostEvent event) {
  if (isOutput(event) && !events_.empty() && events_.back().call == event.call) {
    events_.back().text += event.text;
  } else if (!isOutput(event) && ++timesNoted_[{event.line, event.call, event.text, event.concern}] > kMostLikeEvents &&
             !event.overrun) {
    ++recording_.callsLeftOut;
  } else if (!event.text.empty()) {
    events_.push_back(std::move(event));
  }
}

std::vector<HostEvent> Session::decodedEvents() const {
  std::vector<HostEvent> events = events_;
  for (HostEvent& event : events) {
    if (isOutput(event) && !outputEncoding_.empty()) event.text = inUtf8(event.text, outputEncoding_);
  }
  return events;
}

void Session::noteOutput() {
  const auto [output, errors] = program.takeOutput();
  if (!output.empty()) note({0, "", output});
  if (!errors.empty()) note({0, std::string(kErrorStream), errors});
}

RecordedProgram Session::finish(Ending ending) {
  noteOutput();
  const Plan& whole = plan();
  Scene scene = scene_;
  scene.defines = wording.defines();
  scene.steps = std::move(steps_);
  applySourceNames(scene, ending, whole, addresses);
  recording_.ending = std::move(ending);
  recording_.last = decodedEvents();
  scene.recording = Shared(std::move(recording_));

  // The scene keeps the module that its kernels ran from.
  Compiled compiled = *scene.compiled.result;
  compiled.recording = scene.recording;
  scene.compiled = {std::make_shared<const Compiled>(std::move(compiled))};
  auto run = model().finish(scene);
  return {std::move(scene), std::move(run)};
}

}  // namespace pitchlab
