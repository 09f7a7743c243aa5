#include "core/backends/nvrtc/nvrtc.hpp"

#include <dlfcn.h>
#include <nvrtc.h>

#include <algorithm>
#include <array>

#include "core/backends/process/sandbox.hpp"
#include "core/base/assets.hpp"
#include "core/base/installation.hpp"
#include "core/base/limits.hpp"
#include "core/base/text.hpp"

namespace pitchlab {
namespace {

using Goal = NvrtcCompiler::Goal;

// Looks in the installation, then where the build found it, then wherever the system looks.
void* openLibrary() {
  const auto path =
      installedFile("lib/pitchlab/" PITCHLAB_NVRTC_NAME).value_or(PITCHLAB_NVRTC_FOLDER "/" PITCHLAB_NVRTC_NAME);
  void* library = dlopen(path.c_str(), RTLD_NOW);
  if (library == nullptr) library = dlopen(PITCHLAB_NVRTC_NAME, RTLD_NOW);
  if (library == nullptr) throw InputError(tr("source.no_nvrtc", dlerror()));
  return library;
}

// NVRTC's functions. Pitchlab is not linked to the library, since it has over 100 MB and most scenes never need it.
// Making one of these loads it, or throws InputError.
struct Nvrtc {
  template <class Function>
  Function find(const char* name) const {
    void* function = dlsym(library, name);
    if (function == nullptr) throw InputError(tr("source.no_nvrtc", dlerror()));
    return reinterpret_cast<Function>(function);
  }

  void* library = openLibrary();
  decltype(&nvrtcVersion) version = find<decltype(version)>("nvrtcVersion");
  decltype(&nvrtcCreateProgram) create = find<decltype(create)>("nvrtcCreateProgram");
  decltype(&nvrtcDestroyProgram) destroy = find<decltype(destroy)>("nvrtcDestroyProgram");
  decltype(&nvrtcAddNameExpression) addNameExpression = find<decltype(addNameExpression)>("nvrtcAddNameExpression");
  decltype(&nvrtcCompileProgram) compile = find<decltype(compile)>("nvrtcCompileProgram");
  decltype(&nvrtcGetProgramLogSize) logSize = find<decltype(logSize)>("nvrtcGetProgramLogSize");
  decltype(&nvrtcGetProgramLog) log = find<decltype(log)>("nvrtcGetProgramLog");
  decltype(&nvrtcGetPTXSize) ptxSize = find<decltype(ptxSize)>("nvrtcGetPTXSize");
  decltype(&nvrtcGetPTX) ptx = find<decltype(ptx)>("nvrtcGetPTX");
  decltype(&nvrtcGetLoweredName) loweredName = find<decltype(loweredName)>("nvrtcGetLoweredName");
};

Nvrtc load() {
  const Nvrtc api;
  // The first compilation loads a second library, which the sandbox could not open.
  nvrtcProgram nothing = nullptr;
  if (api.create(&nothing, "", "nothing", 0, nullptr, nullptr) == NVRTC_SUCCESS) api.compile(nothing, 0, nullptr);
  api.destroy(&nothing);
  return api;
}

const Result<Nvrtc>& nvrtc() {
  static const Result<Nvrtc> api = catchInputError(load);
  return api;
}

// The log or the PTX, which NVRTC hands out in the same way.
std::string textOf(nvrtcProgram program, decltype(&nvrtcGetPTXSize) getSize, decltype(&nvrtcGetPTX) get) {
  size_t size = 0;
  if (getSize(program, &size) != NVRTC_SUCCESS || size == 0) return {};
  std::string text(size, '\0');
  get(program, text.data());
  text.pop_back();
  return text;
}

// The headers that a source may include, which all have the text of assets/include/standard.txt. Those from iostream on
// serve host code, which has no place here, but stand at the top of most files.
constexpr std::array kHeaders{
    "cuda.h",
    "cuda_runtime.h",
    "cuda_runtime_api.h",
    "device_launch_parameters.h",
    "device_functions.h",
    "vector_types.h",
    "math_constants.h",
    "stdio.h",
    "cstdio",
    "stdlib.h",
    "cstdlib",
    "stddef.h",
    "cstddef",
    "stdint.h",
    "cstdint",
    "stdbool.h",
    "math.h",
    "cmath",
    "string.h",
    "cstring",
    "assert.h",
    "cassert",
    "float.h",
    "cfloat",
    "limits.h",
    "climits",
    "iostream",
    "iomanip",
    "string",
    "vector",
    "chrono",
    "time.h",
    "ctime",
};

// Runs in the sandbox, whose end frees the program. Gives the log, the PTX and then the lowered names.
std::vector<std::string> compile(const Nvrtc& api, const std::string& text, const std::string& header,
                                 const std::vector<std::string>& nameExpressions, Goal goal) {
  const std::vector<const char*> contents(kHeaders.size(), header.c_str());
  nvrtcProgram program = nullptr;
  if (api.create(&program, text.c_str(), std::string(kSourceName).c_str(), kHeaders.size(), contents.data(),
                 kHeaders.data()) != NVRTC_SUCCESS)
    throw std::bad_alloc();
  for (const std::string& expression : nameExpressions) api.addNameExpression(program, expression.c_str());

  // The modelled device's, so that __CUDA_ARCH__ agrees with its properties.
  const bool assembles = goal == Goal::MachineCode;
  std::vector options{assembles ? "--gpu-architecture=sm_90" : "--gpu-architecture=compute_90", "--fmad=false",
                      goal == Goal::DebugPtx ? "--device-debug" : "--generate-line-info", "--disable-warnings",
                      "--no-source-include"};
  if (assembles) options.push_back("--ptxas-options=--verbose");
  const bool succeeded = api.compile(program, static_cast<int>(options.size()), options.data()) == NVRTC_SUCCESS;
  std::vector<std::string> texts{textOf(program, api.logSize, api.log),
                                 succeeded ? textOf(program, api.ptxSize, api.ptx) : ""};
  for (size_t i = 0; succeeded && i < nameExpressions.size(); ++i) {
    const char* name = "";
    api.loweredName(program, nameExpressions[i].c_str(), &name);
    texts.emplace_back(name);
  }
  return texts;
}

Result<Compilation> compileInSandbox(const std::string& source, const std::vector<std::string>& nameExpressions,
                                     Goal goal, const std::stop_token& stop) {
  if (!nvrtc()) return Failure{nvrtc().error()};
  const std::string text = std::string(embeddedFile("assets/include/prelude.txt")) + "#line 1\n" + source;
  const std::string header(embeddedFile("assets/include/standard.txt"));
  auto texts = runSandboxed([&] { return compile(*nvrtc(), text, header, nameExpressions, goal); }, stop);
  if (!texts) return Failure{texts.error()};
  return Compilation{std::move(texts->at(0)), std::move(texts->at(1)), {texts->begin() + 2, texts->end()}};
}

}  // namespace

Result<Compilation> NvrtcCompiler::compile(const std::string& source, const std::vector<std::string>& nameExpressions,
                                           const std::stop_token& stop) {
  return answer(source, nameExpressions, Goal::Ptx, stop);
}

std::string NvrtcCompiler::assemble(const std::string& source, const std::vector<std::string>& nameExpressions,
                                    const std::stop_token& stop) {
  const Result<Compilation> compilation = answer(source, nameExpressions, Goal::MachineCode, stop);
  return compilation ? compilation->log : "";
}

std::string NvrtcCompiler::compileForDebugging(const std::string& source,
                                               const std::vector<std::string>& nameExpressions,
                                               const std::stop_token& stop) {
  const Result<Compilation> compilation = answer(source, nameExpressions, Goal::DebugPtx, stop);
  return compilation && compilation->ptx.size() <= limits::kPtx.asSize() ? compilation->ptx : "";
}

Result<Compilation> NvrtcCompiler::answer(const std::string& source, const std::vector<std::string>& nameExpressions,
                                          Goal goal, const std::stop_token& stop) {
  constexpr size_t kRemembered = 256;
  std::unique_lock lock(mutex_);
  const auto known = std::ranges::find_if(answers_, [&](const Answer& each) {
    return each.source == source && each.nameExpressions == nameExpressions && each.goal == goal;
  });
  if (known != answers_.end()) {
    answers_.splice(answers_.begin(), answers_, known);
    return known->compilation;
  }

  // Other threads need not wait for this one's source.
  lock.unlock();
  Result<Compilation> compilation = compileInSandbox(source, nameExpressions, goal, stop);
  if (!compilation) return compilation;
  lock.lock();
  if (answers_.size() == kRemembered) answers_.pop_back();
  answers_.push_front({source, nameExpressions, goal, *compilation});
  return compilation;
}

Result<std::string> nvrtcVersionText() {
  if (!nvrtc()) return Failure{nvrtc().error()};
  int major = 0;
  int minor = 0;
  nvrtc()->version(&major, &minor);
  return std::to_string(major) + "." + std::to_string(minor);
}

}  // namespace pitchlab
