#include "core/source/nvrtc.hpp"

#include <dlfcn.h>
#include <nvrtc.h>

#include <array>
#include <memory>

#include "core/base/text.hpp"

namespace pitchlab {
namespace {

struct Nvrtc {
  decltype(&nvrtcVersion) version;
  decltype(&nvrtcCreateProgram) create;
  decltype(&nvrtcDestroyProgram) destroy;
  decltype(&nvrtcAddNameExpression) addNameExpression;
  decltype(&nvrtcCompileProgram) compile;
  decltype(&nvrtcGetProgramLogSize) logSize;
  decltype(&nvrtcGetProgramLog) log;
  decltype(&nvrtcGetPTXSize) ptxSize;
  decltype(&nvrtcGetPTX) ptx;
  decltype(&nvrtcGetLoweredName) loweredName;
};

// The library has over 100 MB, and most scenes never need it.
Nvrtc load() {
  void* library = dlopen(PITCHLAB_NVRTC_FOLDER "/" PITCHLAB_NVRTC_NAME, RTLD_NOW);
  if (library == nullptr) library = dlopen(PITCHLAB_NVRTC_NAME, RTLD_NOW);
  if (library == nullptr) throw InputError(tr("source.no_nvrtc", dlerror()));
  const auto find = [&]<class Function>(Function& function, const char* name) {
    function = reinterpret_cast<Function>(dlsym(library, name));
    if (function == nullptr) throw InputError(tr("source.no_nvrtc", dlerror()));
  };
  Nvrtc api{};
  find(api.version, "nvrtcVersion");
  find(api.create, "nvrtcCreateProgram");
  find(api.destroy, "nvrtcDestroyProgram");
  find(api.addNameExpression, "nvrtcAddNameExpression");
  find(api.compile, "nvrtcCompileProgram");
  find(api.logSize, "nvrtcGetProgramLogSize");
  find(api.log, "nvrtcGetProgramLog");
  find(api.ptxSize, "nvrtcGetPTXSize");
  find(api.ptx, "nvrtcGetPTX");
  find(api.loweredName, "nvrtcGetLoweredName");
  return api;
}

const Result<Nvrtc>& nvrtc() {
  static const Result<Nvrtc> api = catchInputError(load);
  return api;
}

std::string textOf(nvrtcProgram program, decltype(&nvrtcGetPTXSize) getSize, decltype(&nvrtcGetPTX) get) {
  size_t size = 0;
  if (getSize(program, &size) != NVRTC_SUCCESS || size == 0) return {};
  std::string text(size, '\0');
  get(program, text.data());
  text.pop_back();
  return text;
}

}  // namespace

Result<Compilation> compileToPtx(const std::string& text, const std::vector<std::string>& nameExpressions) {
  if (!nvrtc()) return Failure{nvrtc().error()};
  const Nvrtc& api = *nvrtc();
  nvrtcProgram program = nullptr;
  if (api.create(&program, text.c_str(), "source", 0, nullptr, nullptr) != NVRTC_SUCCESS) throw std::bad_alloc();
  const std::unique_ptr<nvrtcProgram, decltype(api.destroy)> owner(&program, api.destroy);
  for (const std::string& expression : nameExpressions) api.addNameExpression(program, expression.c_str());

  constexpr std::array kOptions{"--gpu-architecture=compute_75", "--fmad=false", "--disable-warnings",
                                "--no-source-include"};
  Compilation result;
  result.succeeded = api.compile(program, kOptions.size(), kOptions.data()) == NVRTC_SUCCESS;
  result.log = textOf(program, api.logSize, api.log);
  if (!result.succeeded) return result;
  result.ptx = textOf(program, api.ptxSize, api.ptx);
  for (const std::string& expression : nameExpressions) {
    const char* name = "";
    api.loweredName(program, expression.c_str(), &name);
    result.loweredNames.emplace_back(name);
  }
  return result;
}

Result<std::string> nvrtcVersionText() {
  if (!nvrtc()) return Failure{nvrtc().error()};
  int major = 0;
  int minor = 0;
  nvrtc()->version(&major, &minor);
  return std::to_string(major) + "." + std::to_string(minor);
}

}  // namespace pitchlab
