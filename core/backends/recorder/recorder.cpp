#include "core/backends/recorder/recorder.hpp"

#include <algorithm>

#include "core/backends/recorder/api/api.hpp"
#include "core/backends/recorder/api/device_count.hpp"
#include "core/backends/recorder/copied_owners.hpp"
#include "core/backends/recorder/ended_input.hpp"
#include "core/backends/recorder/host_faults.hpp"
#include "core/backends/recorder/order/access_watch.hpp"
#include "core/backends/recorder/order/function_followers.hpp"
#include "core/backends/recorder/reference/reference_search.hpp"
#include "core/base/free_memory.hpp"
#include "core/base/text.hpp"

namespace pitchlab {
namespace {

using protocol::Event;
using Reason = Ending::Reason;

// cuMemAlloc_v2 and cudaMemcpy_ptds are cuMemAlloc and cudaMemcpy.
std::string withoutSuffix(const std::string& function) { return function.substr(0, function.find('_', 2)); }

// Answers the program's reports one by one until it ends, and says how it ended.
class Recorder {
 public:
  Recorder(Session& session, const std::vector<std::string>& functions, ReferenceSearch& references)
      : session_(session), functions_(functions), references_(references) {
    const auto isPerThread = [](const std::string& name) { return name.ends_with("_ptds") || name.ends_with("_ptsz"); };
    session_.threads.hasPerThreadDefault = std::ranges::any_of(functions, isPerThread);
  }

  Ending run() {
    try {
      state_.devices = deviceCountFor(session_.wording.text(), functions_);
      while (true) answer(session_.program.next());
    } catch (const ProgramEnd& end) {
      Ending ending = end.ending;
      if (ending.reason == Reason::Exit) ending.line = exitLine_;
      if (ending.line == 0 && ending.reason != Reason::Exit) ending.line = line_;
      return ending;
    } catch (const InputError& error) {
      return {Reason::Refused, line_, error.what()};
    } catch (const std::bad_alloc& error) {
      return {Reason::Memory, line_, messageOf(error)};
    }
  }

 private:
  void answer(const protocol::Report& report) {
    session_.noteOutput();
    if (report.input != protocol::Input::Open && !std::exchange(hasInputEnded_, true))
      noteEndedInput(session_, report.input);
    session_.debug.loadAddress = report.loadAddress;
    CallStack stack(session_.debug, session_.program, report);
    line_ = stack.line();
    session_.threads.enter(report);
    followers_.follow(report, line_);
    if (endsMemory(report)) references_.lookBeforeEnd(stack);
    uint64_t result = 0;
    switch (report.event) {
      case Event::Call: result = call(report, std::move(stack)); break;
      case Event::Free: result = freeOnHost(report.address(), stack); break;
      case Event::Access:
        if (!references_.noteAccess(stack, report) || watch_.isGuarding(report)) watch_.answer(report, line_);
        break;
      case Event::Overrun: noteOverrun(session_, stack, report); break;
      case Event::BadIndex: noteBadIndex(session_, stack, report); break;
      case Event::Exit: noteExit(); break;
      case Event::OutOfMemory: throw ProgramEnd({Reason::Memory});
      default: throw ProgramEnd(endingBySignal(session_, report));
    }
    references_.followSteps(report.thread);
    watch_.update(references_.guards());
    session_.program.resume(result);
    line_ = 0;
  }

  bool endsMemory(const protocol::Report& report) const {
    if (report.event != Event::Call) return report.event == Event::Free || report.event == Event::Exit;
    return report.number < functions_.size() && functions_[report.number].find("Free") != std::string::npos;
  }

  // It is a step only if a kernel's output could be lost.
  void noteExit() {
    exitLine_ = line_;
    if (!session_.hasModule() || state_.fault != cudaSuccess) return;
    session_.enterThread();
    if (!session_.order().unflushedLaunch()) return;
    StepDraft draft(CallId::HostExit);
    draft.recorded.line = line_;
    session_.add(std::move(draft));
  }

  // Has the program run one of its functions, and gives the report of its return.
  protocol::Report runFunction(Address function, const protocol::CallArguments& arguments) {
    const int line = std::exchange(line_, 0);
    session_.program.call(function, arguments);
    auto report = session_.program.next();
    for (; report.event != Event::Return; report = session_.program.next()) answer(report);
    session_.noteOutput();
    line_ = line;
    // Other threads may have reported meanwhile, and the call may add more steps.
    session_.threads.enter(report);
    return report;
  }

  // See ApiCall::callBack.
  void callBack(const protocol::Report& caller, Address function, const protocol::CallArguments& arguments) {
    watch_.beginHostFunction(caller.thread);
    followers_.beginFunction(caller);
    followers_.endFunction(runFunction(function, arguments));
    watch_.endHostFunction(caller.thread);
  }

  // Gives whether the block is really to go.
  uint64_t freeOnHost(Address address, CallStack& stack) {
    stopIfNotFreeable(session_, stack, address);
    const Pointer pointer = pointerAt(session_, stack, address, {.isArgument = false});
    StepDraft draft(CallId::Free);
    draft.set("ptr", session_.addresses.textOf(pointer));
    draft.recorded.line = line_;
    draft.recorded.owner = copiedOwnerFreeing(session_, stack, address);
    Memory& memory = session_.addresses.memories[pointer.buffer.value_or(0)];
    if (!pointer.offset.isZero() || !memory.isWatched) {
      session_.addWaitingFrees();
      session_.add(std::move(draft));
      return 0;
    }
    session_.addFreeLater(std::move(draft));
    memory.isWatched = false;
    memory.isFreed = true;
    memory.isInProgram = false;
    return 1;
  }

  // The runtime starts itself, and the driver has to be told.
  int prepare(const ApiFunction& function, const ApiCall& call) {
    if (!call.isDriver()) state_.isInitialized = true;
    if (!state_.isInitialized) return CUDA_ERROR_NOT_INITIALIZED;
    if (function.needs == Needs::Driver) return cudaSuccess;
    if (watch_.isInHostFunction(call.report.thread)) return cudaErrorNotPermitted;
    std::vector<Address>& contexts = call.thread().contexts;
    if (contexts.empty() && !call.isDriver()) contexts.push_back(primaryContext(0));
    if (function.needs == Needs::IdleDevice && !call.name.ends_with("Async"))
      session_.program.print(std::exchange(state_.printed, {}));
    return contexts.empty() ? CUDA_ERROR_INVALID_CONTEXT : state_.fault;
  }

  // Runs one CUDA function, and keeps the last error and the timeline as CUDA would.
  uint64_t call(const protocol::Report& report, CallStack stack) {
    ApiCall call{session_,
                 state_,
                 report,
                 std::move(stack),
                 report.number < functions_.size() ? withoutSuffix(functions_[report.number]) : "",
                 [this, &report](Address function, const auto& arguments) { callBack(report, function, arguments); },
                 [this](Address function, const auto& arguments) { return runFunction(function, arguments).result(); }};
    const ApiFunction* function = functionNamed(call.name);
    if (function == nullptr) call.stopAsNotModelled();
    // Those that nvcc's own code makes around a launch are not the user's.
    if (!call.name.starts_with("__") && ++calls_ > limits::kProgramCalls) throw ProgramEnd({Reason::Calls});
    uint64_t result = function->needs == Needs::Nothing ? 0 : static_cast<uint64_t>(prepare(*function, call));
    const bool isAfterFault = result != cudaSuccess && std::cmp_equal(result, state_.fault);
    try {
      if (result == cudaSuccess) {
        const auto answered = function->needs >= Needs::Context ? answerForCapture(call) : std::nullopt;
        result = answered ? *answered : function->run(call);
      }
    } catch (const Refusal& refusal) {
      result = static_cast<uint64_t>(refusal.status);
    } catch (const std::exception&) {
      line_ = call.stack.line();
      throw;
    }
    if (function->needs == Needs::Nothing) return result;
    // The driver has no such status.
    if (call.isDriver() && statusText(static_cast<int>(result), true).empty()) result = CUDA_ERROR_INVALID_VALUE;
    const auto status = static_cast<int>(result);
    const bool fails = status != cudaSuccess && status != cudaErrorNotReady;
    if (fails && !call.isDriver()) call.thread().lastError = status;
    if (fails && !isAfterFault && call.concern != HostEvent::Concern::BadFlags)
      call.concern = HostEvent::Concern::Failed;
    if (!call.isStep) session_.note({call.stack.line(), call.name, statusText(status, call.isDriver()), call.concern});
    return result;
  }

  Session& session_;
  const std::vector<std::string>& functions_;
  ReferenceSearch& references_;
  ApiState state_;
  AccessWatch watch_{session_};
  FunctionFollowers followers_{session_};
  int64_t calls_ = 0;
  // While the program stands still.
  int line_ = 0;
  int exitLine_ = 0;
  bool hasInputEnded_ = false;
};

}  // namespace

RecordedProgram serveProgram(Session& session, const std::vector<std::string>& functions) {
  ReferenceSearch references(session);
  RecordedProgram program = session.finish(Recorder(session, functions, references).run());
  references.addTo(program.scene);
  return program;
}

}  // namespace pitchlab
