// Launches, and the functions that nvcc's own host code calls.
#include <algorithm>
#include <cmath>

#include "core/backends/recorder/api/launch.hpp"
#include "core/base/numbers.hpp"
#include "core/base/text.hpp"
#include "core/engine/effects.hpp"
#include "core/engine/kernel/launch_report.hpp"
#include "core/engine/module/module.hpp"
#include "core/engine/ptx/addresses.hpp"
#include "core/language/float_text.hpp"

namespace pitchlab {
namespace {

using PartForm = ParameterPart::Form;

// The wrapper points to a header, which gives its own size and that of the images after it.
uint64_t addWrappedImage(ApiCall& call, Address wrapper, bool isRelocatable) {
  RunningProgram& program = call.session.program;
  if (call.session.hasModule()) call.stopAsNotModelled();
  const Address header = program.peek(wrapper + 8).value_or(0);
  const std::vector<uint8_t> bytes =
      program.read(header + program.peek(header + 6, 2).value_or(0), program.peek(header + 8).value_or(0));
  const std::string image(bytes.begin(), bytes.end());
  const size_t start = std::min(image.find(".version"), image.size());
  return call.session.code.addImage(image.substr(start, image.find('\0', start) - start), isRelocatable) + 1;
}

uint64_t registerVariable(ApiCall& call) {
  call.session.code.addSymbol(call.argument(0) - 1, call.argument(1), call.session.program.textAt(call.argument(3)),
                              call.name == "__cudaRegisterManagedVar");
  return 0;
}

// Host code reaches a managed variable through a pointer, which it expects to be set by now.
uint64_t placeManagedVariables(ApiCall& call) {
  Session& session = call.session;
  for (BufferId id = 0; id < session.plan().buffers.size() && session.plan().buffers[id].symbol != nullptr; ++id) {
    const Buffer& buffer = session.plan().buffers[id];
    if (!buffer.isManaged || buffer.symbol->isReference || session.addresses.memories[id].isInProgram) continue;
    share(session, id, session.program.ask(protocol::Verb::Allocate, 0, buffer.size.asSize()).address);
    session.addresses.memories[id].isExposed = true;
    giveToHost(session, id, {Bytes(0), buffer.size});
    call.give(session.code.standInOf(buffer.name), session.addresses.memories[id].address);
  }
  return 1;
}

// The stub asks for what <<< >>> has pushed: two dim3, the shared size and the stream.
uint64_t giveConfiguration(ApiCall& call) {
  if (call.thread().configurations.empty()) return cudaErrorMissingConfiguration;
  const auto& words = call.thread().configurations.back().arguments;
  for (size_t i = 0; i < 2; ++i)
    call.give(call.argument(i),
              std::array{static_cast<uint32_t>(words.at(2 * i)), static_cast<uint32_t>(words.at(2 * i) >> 32U),
                         static_cast<uint32_t>(words.at(2 * i + 1))});
  call.give(call.argument(2), words[4]);
  return call.give(call.argument(3), words[5]);
}

// Writes a launch's step from its configuration and from the bytes of its arguments, in the program's words where they
// give the very same numbers.
class LaunchWriter {
 public:
  LaunchWriter(ApiCall& call, const RecordedKernel& kernel, const LaunchRequest& request)
      : call_(call), session_(call.session), kernel_(kernel), request_(request) {}

  StepDraft write() {
    if (kernel_.parameters.size() > kMostKernelArguments)
      call_.stopAsNotModelled(tr("record.many_arguments", kMostKernelArguments));
    draft_.recorded.line = call_.stack.line();
    draft_.recorded.stackLimit = stackLimit(call_.state);
    const std::map<int, uint64_t>& limits = call_.state.settings.limits;
    if (const auto heap = limits.find(cudaLimitMallocHeapSize); heap != limits.end())
      draft_.recorded.heapLimit =
          Bytes(static_cast<int64_t>(std::clamp<uint64_t>(heap->second, 1, totalDeviceMemory())));
    draft_.recorded.call = call_.name;
    draft_.set("kernel", kernel_.name);
    setExtent("grid.", 0);
    setExtent("block.", 1);
    if (const auto shared = static_cast<int64_t>(std::min<uint64_t>(request_.sharedMemory, uint64_t{1} << 62));
        shared > 0)
      setNumber("sharedMem", shared, candidatesAt(0, 2));
    if (const auto limit = call_.state.settings.functions[request_.function].sharedLimit)
      draft_.set("maxSharedMem", std::to_string(limit->count));
    if (request_.isCooperative) draft_.set("cooperative", "1");
    const std::vector<Address> places = placesOfArguments(call_, request_);
    for (size_t i = 0; i < places.size(); ++i) setArgument(i, places[i]);
    return std::move(draft_);
  }

 private:
  std::vector<Tokens> candidatesAt(size_t list, size_t index) const {
    return index < request_.text.at(list).size() ? std::vector{request_.text.at(list)[index]} : std::vector<Tokens>();
  }

  void setNumber(const std::string& path, int64_t value, const std::vector<Tokens>& candidates) {
    const std::string words = wordsFor(call_, candidates, value, ElementType{Scalar::Char});
    draft_.set(path, std::to_string(value), words.empty() ? std::to_string(value) : words);
  }

  void setExtent(const std::string& name, size_t index) {
    const Dim3& axes = index == 0 ? request_.grid : request_.block;
    const std::vector<Tokens> given = candidatesAt(0, index);
    std::vector<std::vector<Tokens>> lists{given};
    if (!given.empty() && !given[0].empty()) {
      lists.push_back(argumentsAt(given[0], 1));
      std::ranges::move(session_.wording.text().callsBefore(given[0][0].text, call_.stack.line()),
                        std::back_inserter(lists));
    }
    const size_t count = axes[2] != 1 ? 3 : 1 + static_cast<size_t>(axes[1] != 1);
    for (size_t axis = 0; axis < count; ++axis)
      setNumber(name + std::to_string(axis), axes.at(axis), argumentOfEach(lists, axis));
  }

  // As plain text, and in the program's words.
  std::array<std::string, 2> textOf(const ParameterPart& part, uint64_t bits, const std::vector<Tokens>& candidates,
                                    bool isWhole) {
    AddressBook& addresses = session_.addresses;
    const auto twice = [](const std::string& text) { return std::array{text, text}; };
    if (part.form == PartForm::Real)
      return twice(part.size == Bytes(4) ? realText(std::bit_cast<float>(static_cast<uint32_t>(bits)), true)
                                         : realText(std::bit_cast<double>(bits), false));
    const bool mayBeHandle = part.form == PartForm::Unsigned && part.size == Bytes(8);
    if (const auto texture = mayBeHandle ? addresses.textureAt(bits) : std::nullopt)
      return twice(addresses.textures[*texture].placeholder);
    // The program has the model's own addresses for device functions and for the device's heap.
    if (part.form == PartForm::Pointer &&
        (ptx::regionOf(bits) == ptx::kFunctionRegion || ptx::isHeapRegion(ptx::regionOf(bits))))
      return twice(std::to_string(bits));
    if (part.form == PartForm::Pointer || (mayBeHandle && bits >> 32U != 0 && knownPointerAt(session_, bits))) {
      const Pointer pointer = pointerAt(session_, call_.stack, bits, {.expectsDevice = true, .isArgument = isWhole});
      if (pointer.buffer) addresses.memories[*pointer.buffer].isExposed = true;
      return {addresses.textOf(pointer), wordsFor(call_, candidates, pointer)};
    }
    const uint64_t spare = part.form == PartForm::Signed ? 64 - 8 * part.size.asSize() : 0;
    const int64_t value = static_cast<int64_t>(bits << spare) >> spare;
    if (value == kLargest || value <= -kLargest || (value < 0 && part.form != PartForm::Signed))
      return twice(std::to_string(bits));
    const std::string words = wordsFor(call_, candidates, value, ElementType{Scalar::Char});
    return {std::to_string(value), words.empty() ? std::to_string(value) : words};
  }

  void setArgument(size_t index, Address address) {
    const std::vector<ParameterPart>& parts = kernel_.parameters[index];
    const bool isWhole = parts.size() == 1;
    std::array<std::vector<std::string>, 2> texts;
    for (const ParameterPart& part : parts) {
      const auto bits = session_.program.peek(address + part.offset.asSize(), part.size.asSize());
      if (!bits) throw Refusal(cudaErrorInvalidValue);
      const auto [plain, worded] =
          textOf(part, *bits, isWhole ? candidatesAt(1, index) : std::vector<Tokens>(), isWhole);
      texts[0].push_back(plain);
      texts[1].push_back(worded);
    }
    const auto listed = [&](const std::vector<std::string>& items) {
      return isWhole ? items[0] : "{" + joined(items, ", ") + "}";
    };
    draft_.set("args." + std::to_string(index), listed(texts[0]), listed(texts[1]));
  }

  ApiCall& call_;
  Session& session_;
  const RecordedKernel& kernel_;
  const LaunchRequest& request_;
  StepDraft draft_{CallId::LaunchKernel};
};

uint64_t ignore(ApiCall& /*call*/) { return 0; }

}  // namespace

StepDraft draftOfLaunch(ApiCall& call, const LaunchRequest& request) {
  kernelBehind(call, request.function);
  placeManagedVariables(call);
  return LaunchWriter(call, *call.session.code.kernelAt(request.function), request).write();
}

uint64_t runLaunch(ApiCall& call, StepDraft draft) {
  Session& session = call.session;
  followDevice(call);
  if (keepForGraph(call, draft)) return cudaSuccess;
  applyReferences(call);
  // What is written to one buffer can lead to another, earlier or later.
  std::set<BufferId> taken;
  for (size_t before = SIZE_MAX; std::exchange(before, taken.size()) != taken.size();) {
    for (const auto& [start, id] : session.addresses.pinned) {
      if (session.addresses.memories[id].isExposed && taken.insert(id).second)
        takeHostWrites(session, call.stack, id, Bytes(0), limits::kBuffer);
    }
  }
  submit(call, std::move(draft));
  // The driver has the runtime's statuses for a launch.
  const auto status = static_cast<uint64_t>(statusCode(session.lastVerdict().status, Api::Runtime));
  const LaunchReport* report = session.lastReport();
  if (session.lastVerdict().status == Status::Unfinished)
    throw ProgramEnd({Ending::Reason::Refused, call.stack.line(), tr("record.kernel_unfinished")});
  if (report != nullptr) call.state.printed += report->output;
  for (const BufferId id : buffersChangedBy(session.plan(), session.plan().steps.size() - 1, report))
    giveToHost(session, id, {Bytes(0), session.plan().buffers[id].size});
  if (!isKernelFault(session.lastVerdict().status)) return status;
  // The launch itself succeeds, and the next call learns of the fault.
  call.state.fault = static_cast<int>(status);
  return cudaSuccess;
}

std::vector<ApiFunction> kernelFunctions() {
  using enum Needs;
  return {
      {"__cudaRegisterFatBinary", Nothing,
       [](ApiCall& call) { return addWrappedImage(call, call.argument(0), false); }},
      {"__cudaRegisterLinkedBinary", Nothing,
       [](ApiCall& call) { return addWrappedImage(call, call.argument(1), true); }},
      {"__cudaRegisterFunction", Nothing,
       [](ApiCall& call) {
         call.session.code.addKernel(call.argument(0) - 1, call.argument(1),
                                     call.session.program.textAt(call.argument(3)));
         return uint64_t{0};
       }},
      {"__cudaRegisterVar __cudaRegisterManagedVar", Nothing, registerVariable},
      {"__cudaRegisterFatBinaryEnd __cudaUnregisterFatBinary", Nothing, ignore},
      {"__cudaInitModule", Nothing, placeManagedVariables},
      {"__cudaGetKernel", Nothing, [](ApiCall& call) { return call.give(call.argument(0), call.argument(1)); }},
      {"__cudaPushCallConfiguration", Nothing,
       [](ApiCall& call) {
         call.thread().configurations.push_back(
             {call.report.registers, call.stack.frames().empty() ? CallStack::Frame() : call.stack.frames().front()});
         return uint64_t{0};
       }},
      {"__cudaPopCallConfiguration", Nothing, giveConfiguration},
  };
}

}  // namespace pitchlab
