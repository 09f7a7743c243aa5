#pragma once

#include "core/backends/process/process.hpp"
#include "core/backends/process/scratch_folder.hpp"
#include "core/backends/recorder/build/program_files.hpp"

namespace pitchlab {

// The command that runs nvcc, with the options that it always needs. Fails with advice if there is none, or if its
// major version is not Pitchlab's.
Result<std::vector<std::string>> findNvcc();
// The same, with the host compiler that the options choose. Throws InputError.
std::vector<std::string> nvccFor(const BuildOptions& options);
// Runs it in the folder.
Result<Finished> runNvcc(const std::vector<std::string>& nvcc, const std::vector<std::string>& arguments,
                         const ScratchFolder& folder, const std::stop_token& stop);

// The nvcc that built Pitchlab comes without the headers of CUDA's libraries, which are in this folder. Empty for an
// installed Pitchlab.
std::string libraryHeaders();
// Variables of the environment that tell nvcc of that folder, and of the libraries' stubs beside it.
std::vector<std::string> libraryVariables();
// The NVRTC for users' programs, as dlopen takes it.
std::string nvrtcLibrary();

// A user's program that is built to report its CUDA calls, or the errors that kept it from being built.
struct Build {
  // The path of the executable.
  std::string program;
  std::vector<CompilerError> errors = {};
  // See Builder::debugBuild.
  std::vector<std::string> debugBuild = {};
};

// Compiles the files with nvcc, and links them with ../runtime in place of CUDA's libraries. OpenMP and separate
// compilation are switched on if the sources need them. Throws InputError if the
// compiler itself cannot be run.
Build buildProgram(const ProgramFiles& files, BuildOptions options, const ScratchFolder& folder,
                   const std::stop_token& stop);

// What NVIDIA's assembler says of these kernels of the PTX, for the measured device. Empty if there are none, or if it
// fails, since the model can run them without knowing. `mostRegisters` is 0 for no limit.
std::string assemble(const std::string& ptx, const std::vector<std::string>& entries, int mostRegisters,
                     const std::stop_token& stop);

// Why that assembler refuses the PTX. Empty if it does not. Throws InputError if it cannot be run.
std::string errorsInPtx(const std::string& ptx);

// The errors in the messages of nvcc, the host's compiler and the linker. An error about something that CUDA has
// dropped also says what replaces it.
std::vector<CompilerError> errorsInLog(std::string_view log, const ProgramFiles& files);

}  // namespace pitchlab
