// cuBLAS's handles, statuses and copies. Its statuses are not CUDA's, so these functions keep the timeline themselves.
#include <algorithm>

#include "core/backends/recorder/api/cublas.hpp"
#include "core/edit/step_writing.hpp"

namespace pitchlab {
namespace cublas {
namespace {

struct StatusText {
  int status;
  const char* name;
  const char* text;
};

constexpr auto kStatusTexts = std::to_array<StatusText>({
    {kSuccess, "CUBLAS_STATUS_SUCCESS", "success"},
    {kNotInitialized, "CUBLAS_STATUS_NOT_INITIALIZED", "the library was not initialized"},
    {3, "CUBLAS_STATUS_ALLOC_FAILED", "the resource allocation failed"},
    {kInvalidValue, "CUBLAS_STATUS_INVALID_VALUE", "an unsupported value or parameter was passed to the function"},
    {8, "CUBLAS_STATUS_ARCH_MISMATCH", "the function requires an architectural feature absent from the device"},
    {kMappingError, "CUBLAS_STATUS_MAPPING_ERROR", "an access to GPU memory space failed"},
    {kExecutionFailed, "CUBLAS_STATUS_EXECUTION_FAILED", "the function failed to launch on the GPU"},
    {14, "CUBLAS_STATUS_INTERNAL_ERROR", "an internal operation failed"},
    {15, "CUBLAS_STATUS_NOT_SUPPORTED", "the requested functionality is not supported"},
    {16, "CUBLAS_STATUS_LICENSE_ERROR", "the license check failed"},
});

// Of the measured library.
constexpr int kVersion = 130100;

StatusText textsOf(int status) {
  const auto* found = std::ranges::find(kStatusTexts, status, &StatusText::status);
  return found != kStatusTexts.end() ? *found : StatusText{status, "unrecognized status", "unrecognized status"};
}

uint64_t giveStatusText(ApiCall& call) {
  const StatusText texts = textsOf(call.integer(0));
  return textInProgram(call, call.name.ends_with("Name") ? texts.name : texts.text);
}

// `AfterFault` is the status once a kernel has faulted, or kSuccess for a function that does not need the device.
template <uint64_t (*Function)(ApiCall&), int AfterFault = kSuccess>
uint64_t answered(ApiCall& call) {
  call.state.isInitialized = true;
  const bool isAfterFault = AfterFault != kSuccess && call.state.fault != cudaSuccess;
  int status = AfterFault;
  try {
    if (!isAfterFault) status = static_cast<int>(Function(call));
  } catch (const CublasRefusal& refusal) {
    status = refusal.status;
  } catch (const Refusal&) {
    // A bad pointer to a result, or a stream that is none.
    status = kInvalidValue;
  }
  const bool isNews = status != kSuccess && !isAfterFault;
  if (!call.isStep) {
    call.session.note({call.stack.line(), call.name, textsOf(status).name,
                       isNews ? HostEvent::Concern::Failed : HostEvent::Concern::None});
  }
  return static_cast<uint64_t>(status);
}

uint64_t createHandle(ApiCall& call) {
  const Address handle = AddressBook::otherHandle(call.state.handles++);
  call.give(call.argument(0), handle);
  call.state.cublasHandles[handle] = {};
  return kSuccess;
}

// It waits for the device.
uint64_t destroyHandle(ApiCall& call) {
  handleOf(call);
  call.state.cublasHandles.erase(call.argument(0));
  if (call.state.fault != cudaSuccess) return kSuccess;
  call.session.program.print(std::exchange(call.state.printed, {}));
  StepDraft draft(CallId::CudaDeviceSynchronize);
  draft.recorded.line = call.stack.line();
  draft.recorded.call = call.name;
  submit(call, std::move(draft));
  return kSuccess;
}

// The model's arithmetic is the same in every math mode.
uint64_t setSetting(ApiCall& call) {
  ApiState::CublasHandle& handle = handleOf(call);
  if (call.name == "cublasSetStream") {
    handle.stream = call.argument(1);
  } else if (call.name == "cublasSetMathMode") {
    handle.mathMode = call.integer(1);
  } else {
    if (call.integer(1) != 0 && call.integer(1) != 1) return kInvalidValue;
    handle.pointerMode = call.integer(1);
  }
  return kSuccess;
}

uint64_t giveSetting(ApiCall& call) {
  if (call.name == "cublasGetVersion") return call.give(call.argument(1), kVersion);
  const ApiState::CublasHandle& handle = handleOf(call);
  if (call.name == "cublasGetStream") return call.give(call.argument(1), handle.stream);
  return call.give(call.argument(1), call.name == "cublasGetMathMode" ? handle.mathMode : handle.pointerMode);
}

// A matrix is copied as CUDA's rows, one for each of its columns. A vector is a matrix of one row.
uint64_t copyElements(ApiCall& call) {
  const bool isMatrix = call.name.find("Matrix") != std::string::npos;
  // The sizes come first. Then follow the element's size, and each pointer with its stride.
  const size_t element = isMatrix ? 2 : 1;
  const int size = call.integer(element);
  const int rows = isMatrix ? call.integer(0) : 1;
  const int columns = call.integer(element - 1);
  const std::array strides{call.integer(element + 2), call.integer(element + 4)};
  if (size <= 0 || strides[0] <= 0 || strides[1] <= 0) return kInvalidValue;
  if (rows < 0 || columns < 0) return isMatrix ? kInvalidValue : kMappingError;
  if (call.name.ends_with("Async")) requireStream(call, call.argument(element + 5));

  const bool isFlat = !isMatrix && strides[0] == 1 && strides[1] == 1;
  const auto bytesOf = [&](int count) { return static_cast<uint64_t>(count) * static_cast<uint64_t>(size); };
  std::vector<Field> fields{
      {"dst", call.argument(element + 3), element + 3},
      {"src", call.argument(element + 1), element + 1},
      {"kind", call.name.starts_with("cublasSet") ? cudaMemcpyHostToDevice : cudaMemcpyDeviceToHost}};
  // The fields that count bytes, each with the argument that counts the elements.
  std::vector<std::pair<std::string, size_t>> products{{"count", 0}};
  if (!isFlat) {
    products = {{"spitch", element + 2}, {"dpitch", element + 4}};
    fields.push_back({"height", static_cast<uint64_t>(columns), element - 1});
    if (isMatrix) products.emplace_back("width", 0);
    if (!isMatrix) fields.push_back({"width", bytesOf(1), element});
  }
  for (const auto& [path, argument] : products) fields.push_back({path, bytesOf(call.integer(argument)), element});
  StepDraft draft = draftOf(call, callInfo(isFlat ? CallId::CudaMemcpy : CallId::CudaMemcpy2D), fields);
  for (const auto& [path, argument] : products) {
    draft.set(path, std::to_string(bytesOf(call.integer(argument))),
              productText(wordsOfInteger(call, argument), wordsOfInteger(call, element)));
  }
  return submit(call, std::move(draft)) == cudaSuccess ? kSuccess : kMappingError;
}

}  // namespace

ApiState::CublasHandle& handleOf(ApiCall& call) {
  const auto found = call.state.cublasHandles.find(call.argument(0));
  if (found == call.state.cublasHandles.end()) throw CublasRefusal(kNotInitialized);
  return found->second;
}

}  // namespace cublas

std::vector<ApiFunction> cublasFunctions() {
  using enum Needs;
  using namespace cublas;
  std::vector<ApiFunction> functions{
      {"cublasGetStatusName cublasGetStatusString", Nothing, giveStatusText},
      {"cublasCreate", Nothing, answered<createHandle, kNotInitialized>},
      {"cublasDestroy", Nothing, answered<destroyHandle>},
      {"cublasSetStream cublasSetPointerMode cublasSetMathMode", Nothing, answered<setSetting>},
      {"cublasGetStream cublasGetPointerMode cublasGetMathMode cublasGetVersion", Nothing, answered<giveSetting>},
      {"cublasSetVector cublasGetVector cublasSetMatrix cublasGetMatrix cublasSetVectorAsync cublasGetVectorAsync "
       "cublasSetMatrixAsync cublasGetMatrixAsync",
       Nothing, answered<copyElements, kMappingError>},
      {"cublasHgemm", Nothing, answered<runRoutine, kExecutionFailed>},
  };
  for (const CallInfo& routine : cublasCalls())
    functions.push_back({routine.name, Nothing, answered<runRoutine, kExecutionFailed>});
  return functions;
}

}  // namespace pitchlab
