#include "core/backends/recorder/record.hpp"

#include "core/backends/recorder/build/toolchain.hpp"
#include "core/backends/recorder/recorder.hpp"
#include "core/base/files.hpp"
#include "core/base/free_memory.hpp"
#include "core/engine/module/module.hpp"

namespace pitchlab {

Result<RecordedProgram> recordProgram(const std::string& path, const ProgramOptions& options,
                                      const std::stop_token& stop) {
  return catchLackOfMemory([&] {
    const BuildOptions buildOptions = buildOptionsOf(path, options);
    const ProgramFiles files(buildOptions);
    const ScratchFolder folder;
    const Build build = buildProgram(files, buildOptions, folder, stop);
    Scene scene;
    scene.title = std::filesystem::path(path).filename().string();
    scene.source = files.lines();
    Recording recording;
    recording.files = files.places();
    recording.hasPrivateBytes = true;
    // A program that does not compile still gives a scene, with its source and its errors.
    if (build.errors.empty()) {
      Command command{{"./" + std::filesystem::path(path).stem().string()},
                      options.folder,
                      {},
                      limits::kProgramMemory,
                      required(readFile(build.program, limits::kSceneFile))};
      command.arguments.insert(command.arguments.end(), options.arguments.begin(), options.arguments.end());
      RunningProgram program(command, std::chrono::seconds(options.seconds), stop);
      Session session(program, build.program, files, std::move(scene), std::move(recording), stop);
      session.addresses.unwritten = build.unwritten;
      session.code.mostRegisters = buildOptions.mostRegisters;
      session.keepsDetail = options.keepsDetail;
      session.progress = options.progress;
      return serveProgram(session, build.functions);
    }
    recording.errors = build.errors;
    recording.ending.reason = Ending::Reason::NotBuilt;
    scene.recording = Shared(std::move(recording));
    scene.compiled = {loadRecordedModule(scene)};
    return RecordedProgram{std::move(scene)};
  });
}

}  // namespace pitchlab
