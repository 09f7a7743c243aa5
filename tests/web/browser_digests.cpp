// Prints the digests of the browser's engine, with the kernels in the file that its argument names.
#include "core/base/files.hpp"
#include "core/engine/module/precompiled.hpp"
#include "tests/web/instruction_digests.hpp"

int main(int argc, char** argv) try {
  using namespace pitchlab;
  PrecompiledKernels kernels(CompilerAnswers::fromJson(required(readFile(argc > 1 ? argv[1] : ""))));
  printInstructionDigests(kernels);
  return 0;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
