// Prints the desktop's digests, and writes the kernels that they took to the file that its argument names.
#include "core/backends/nvrtc/nvrtc.hpp"
#include "core/base/files.hpp"
#include "core/engine/module/precompiled.hpp"
#include "tests/web/instruction_digests.hpp"

int main(int argc, char** argv) try {
  using namespace pitchlab;
  NvrtcCompiler nvrtc;
  CompilerLog log(nvrtc);
  printInstructionDigests(log);
  required(writeFileAtomically(argc > 1 ? argv[1] : "", log.answers.json(), kAnyFile));
  return 0;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
