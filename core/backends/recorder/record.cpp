#include "core/backends/recorder/record.hpp"

#include "core/backends/recorder/build/debug_ptx.hpp"
#include "core/backends/recorder/build/executable.hpp"
#include "core/backends/recorder/build/toolchain.hpp"
#include "core/backends/recorder/recorder.hpp"
#include "core/base/free_memory.hpp"
#include "core/base/program_paths.hpp"
#include "core/base/text.hpp"
#include "core/engine/module/module.hpp"

namespace pitchlab {
namespace {

// A scene with no steps yet, and the recording that it will get.
struct BlankRecording {
  BlankRecording(const std::string& path, const ProgramFiles& files) {
    scene.title = std::filesystem::path(path).filename().string();
    scene.source = files.lines();
    recording.files = files.places();
    // The host's compiler may have built all of a program.
    if (recording.files.empty()) recording.files.push_back({path});
    recording.hasPrivateBytes = true;
  }

  Scene scene;
  Recording recording;
};

// A program that is ready to run.
struct BuiltProgram {
  // Of the executable, and the program's first argument.
  std::string path;
  std::string name;
  Executable executable;
  int mostRegisters = 0;
  std::vector<std::string> debugBuild;
};

RecordedProgram recordBuilt(BuiltProgram built, const ProgramFiles& files, BlankRecording blank,
                            const ProgramOptions& options, const std::stop_token& stop) {
  for (const std::string& ptx : built.debugBuild) blank.recording.debugBuild.push_back(debugPtxToKeep(ptx, files));
  Command command{{built.name},
                  options.folder,
                  {std::string(protocol::kNvrtcVariable) + "=" + nvrtcLibrary()},
                  limits::kProgramMemory,
                  std::move(built.executable.image)};
  command.arguments.insert(command.arguments.end(), options.arguments.begin(), options.arguments.end());
  RunningProgram program(command, options.console.get(), std::chrono::seconds(options.seconds), stop);
  Session session(program, built.path, files, std::move(blank.scene), std::move(blank.recording), stop);
  session.addresses.unwritten = built.executable.unwritten;
  session.code.mostRegisters = built.mostRegisters;
  session.keepsDetail = options.keepsDetail;
  session.progress = options.progress;
  return serveProgram(session, built.executable.functions);
}

RecordedProgram recordExecutable(const std::string& path, const ProgramOptions& options, const std::stop_token& stop) {
  Executable executable(path);
  BuildNotes notes = buildNotesOf(executable);
  if (!options.otherSources.empty() || !options.includeFolders.empty() || !options.defines.empty() ||
      !joined(options.nvccFlags, "").empty())
    throw InputError(tr("nvcc.already_built"));
  const ProgramFiles files(std::move(notes.files));
  return recordBuilt({path, path, std::move(executable), notes.mostRegisters, std::move(notes.debugBuild)}, files,
                     {path, files}, options, stop);
}

RecordedProgram recordSource(const std::string& path, const ProgramOptions& options, const std::stop_token& stop) {
  const BuildOptions buildOptions = buildOptionsOf(path, options);
  const ProgramFiles files(buildOptions);
  const ScratchFolder folder;
  const Build build = buildProgram(files, buildOptions, folder, stop);
  BlankRecording blank(path, files);
  if (build.errors.empty()) {
    const std::string name = "./" + std::filesystem::path(path).stem().string();
    return recordBuilt({build.program, name, Executable(build.program), buildOptions.mostRegisters, build.debugBuild},
                       files, std::move(blank), options, stop);
  }
  // A program that does not compile still gives a scene, with its source and its errors.
  blank.recording.errors = build.errors;
  blank.recording.ending.reason = Ending::Reason::NotBuilt;
  blank.scene.recording = Shared(std::move(blank.recording));
  blank.scene.compiled = {loadRecordedModule(blank.scene)};
  return RecordedProgram{std::move(blank.scene)};
}

}  // namespace

Result<RecordedProgram> recordProgram(const std::string& path, const ProgramOptions& options,
                                      const std::stop_token& stop) {
  return catchLackOfMemory([&] {
    return isExecutableFile(path) ? recordExecutable(path, options, stop) : recordSource(path, options, stop);
  });
}

}  // namespace pitchlab
