// Makes a step of a routine of cuBLAS.
#include <library_types.h>

#include "core/backends/recorder/api/cublas.hpp"
#include "core/engine/algebra/formula.hpp"
#include "core/language/float_text.hpp"

namespace pitchlab::cublas {
namespace {

std::vector<Tokens> spellingsOf(const ApiCall& call, size_t argument) {
  return argumentOfEach(call.session.wording.text().callsNear(call.name, call.stack.line()), argument);
}

// Of a cudaDataType or a cublasComputeType_t, whose values do not meet.
Scalar scalarOfCode(const ApiCall& call, int code) {
  constexpr int kCompute16 = 64;
  constexpr int kCompute32 = 68;
  constexpr int kCompute64 = 70;
  constexpr int kFirstFast32 = 74;
  constexpr int kLastFast32 = 78;
  // The value after each of the first three is its pedantic form.
  const auto isCompute = [&](int type) { return code == type || code == type + 1; };
  if (code == CUDA_R_32F || isCompute(kCompute32) || (code >= kFirstFast32 && code <= kLastFast32))
    return Scalar::Float;
  if (code == CUDA_R_64F || isCompute(kCompute64)) return Scalar::Double;
  if (code == CUDA_R_16F || isCompute(kCompute16)) return Scalar::Half;
  if (code == CUDA_R_16BF) return Scalar::Bfloat16;
  call.stopAsNotModelled("cudaDataType " + std::to_string(code));
}

class RoutineWriter {
 public:
  explicit RoutineWriter(ApiCall& call) : call_(call) {}

  // The factors come last, since the type of the computation is theirs.
  StepDraft write() {
    draft_.recorded.line = call_.stack.line();
    draft_.recorded.call = call_.name;
    std::vector<std::pair<std::string, size_t>> factors;
    size_t argument = 1;
    for (const Parameter& parameter : info_.parameters) {
      const Role role = parameter.slot.role;
      if (role == Role::Stream) continue;
      if (role == Role::PointerMode) {
        draft_.set(parameter.path, constantName(role, handle_.pointerMode));
      } else if (parameter.kind == Kind::Type) {
        scalar_ = isHalfGemm_ ? Scalar::Half : scalarOfCode(call_, call_.integer(argument++));
        draft_.set(parameter.path, ElementType{scalar_}.name());
      } else if (parameter.kind == Kind::KernelArgument) {
        factors.emplace_back(parameter.path, argument++);
      } else {
        setArgument(parameter, argument++);
      }
    }
    for (const auto& [path, place] : factors) setFactor(path, place);
    return std::move(draft_);
  }

 private:
  void setArgument(const Parameter& parameter, size_t argument) {
    if (parameter.kind == Kind::Pointer) {
      const bool isForHost = parameter.path == "result" && handle_.pointerMode == 0;
      return setPointer(parameter.path, argument, !isForHost);
    }
    const int value = call_.integer(argument);
    if (parameter.kind == Kind::Integer)
      return draft_.set(parameter.path, std::to_string(value), wordsOfInteger(call_, argument));
    if (value < 0 || value >= std::ssize(choicesFor(Role::Transpose))) throw CublasRefusal(kInvalidValue);
    draft_.set(parameter.path, constantName(Role::Transpose, value));
  }

  void setPointer(const std::string& path, size_t argument, bool expectsDevice) {
    Session& session = call_.session;
    const Pointer pointer = pointerAt(session, call_.stack, call_.argument(argument), {sizeOf(scalar_), expectsDevice});
    draft_.set(path, session.addresses.textOf(pointer), wordsFor(call_, spellingsOf(call_, argument), pointer));
    if (pointer.buffer && expectsDevice)
      takeHostWrites(session, call_.stack, *pointer.buffer, Bytes(0), limits::kBuffer);
  }

  // In the host's pointer mode cuBLAS reads the number at once, and crashes if it lies on the device.
  void setFactor(const std::string& path, size_t argument) {
    if (call_.argument(argument) == 0) throw CublasRefusal(kInvalidValue);
    if (handle_.pointerMode != 0) return setPointer(path, argument, true);
    const std::vector<uint8_t> bytes = call_.readStruct(call_.argument(argument), sizeOf(scalar_).asSize());
    draft_.set(path, realText(loadScalar(scalar_, bytes.data()), scalar_ != Scalar::Double));
  }

  ApiCall& call_;
  const ApiState::CublasHandle handle_ = handleOf(call_);
  // cublasHgemm is cublasGemmEx with halves throughout.
  bool isHalfGemm_ = call_.name == "cublasHgemm";
  const CallInfo& info_ = *findAnyCall(isHalfGemm_ ? "cublasGemmEx" : call_.name);
  Scalar scalar_ = call_.name.starts_with("cublasD") ? Scalar::Double : Scalar::Float;
  StepDraft draft_{info_};
};

}  // namespace

std::string wordsOfInteger(ApiCall& call, size_t argument) {
  const Wording::Phrase phrase =
      call.session.wording.choose(call.stack, spellingsOf(call, argument), call.integer(argument));
  return phrase.value ? phrase.text : std::to_string(call.integer(argument));
}

uint64_t runRoutine(ApiCall& call) {
  Session& session = call.session;
  requireStream(call, handleOf(call).stream);
  submit(call, RoutineWriter(call).write());
  if (call.capturedWork != nullptr) return kSuccess;
  const PlannedStep& planned = session.plan().steps.back();
  const Status status = planned.verdict.status;
  const Access written = formulaOf(planned.arguments).result.access();
  if (status == Status::Success && written.buffer) giveToHost(session, *written.buffer, written.region);
  if (!isKernelFault(status)) return status == Status::Success ? kSuccess : kInvalidValue;
  // As after a launch, only a call that waits learns of the fault.
  call.state.fault = statusCode(status, Api::Runtime);
  return returnsToHost(planned.arguments) ? kExecutionFailed : kSuccess;
}

}  // namespace pitchlab::cublas
