// Gives a program the real NVRTC, which needs no GPU. Only PTX can run on the model, so a program that asks for machine
// code gets PTX, which the module API takes just as well.
#include <dlfcn.h>

#include <cstdio>
#include <cstdlib>

#include "core/backends/recorder/runtime/protocol.hpp"

namespace pitchlab::runtime {
namespace {

// None of its functions takes more than six words.
using NvrtcFunction = void* (*)(void*, void*, void*, void*, void*, void*);

NvrtcFunction nvrtcFunction(const char* name) {
  const char* path = getenv(protocol::kNvrtcVariable);
  void* library = path != nullptr ? dlopen(path, RTLD_NOW) : nullptr;
  void* function = library != nullptr ? dlsym(library, name) : nullptr;
  if (function != nullptr) return reinterpret_cast<NvrtcFunction>(function);
  const char* reason = dlerror();
  fprintf(stderr, "%s: %s\n", name, reason != nullptr ? reason : protocol::kNvrtcVariable);
  abort();
}

}  // namespace

// NOLINTBEGIN(*-macro-parentheses)
#define PITCHLAB_NVRTC_AS(NAME, TARGET) \
  void* NAME(void* a, void* b, void* c, void* d, void* e, void* f) { return nvrtcFunction(#TARGET)(a, b, c, d, e, f); }
#define PITCHLAB_NVRTC(NAME) PITCHLAB_NVRTC_AS(NAME, NAME)

extern "C" {
PITCHLAB_NVRTC(nvrtcVersion)
PITCHLAB_NVRTC(nvrtcGetErrorString)
PITCHLAB_NVRTC(nvrtcGetNumSupportedArchs)
PITCHLAB_NVRTC(nvrtcGetSupportedArchs)
PITCHLAB_NVRTC(nvrtcCreateProgram)
PITCHLAB_NVRTC(nvrtcDestroyProgram)
PITCHLAB_NVRTC(nvrtcCompileProgram)
PITCHLAB_NVRTC(nvrtcGetProgramLogSize)
PITCHLAB_NVRTC(nvrtcGetProgramLog)
PITCHLAB_NVRTC(nvrtcAddNameExpression)
PITCHLAB_NVRTC(nvrtcGetLoweredName)
PITCHLAB_NVRTC(nvrtcGetPTXSize)
PITCHLAB_NVRTC(nvrtcGetPTX)
PITCHLAB_NVRTC_AS(nvrtcGetCUBINSize, nvrtcGetPTXSize)
PITCHLAB_NVRTC_AS(nvrtcGetCUBIN, nvrtcGetPTX)
}
// NOLINTEND(*-macro-parentheses)

}  // namespace pitchlab::runtime
