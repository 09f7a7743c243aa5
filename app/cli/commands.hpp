#pragma once

#include <memory>
#include <ostream>
#include <span>

#include "app/cli/options.hpp"
#include "core/base/isolated_jobs.hpp"
#include "core/base/text.hpp"
#include "core/engine/device/backends.hpp"

namespace pitchlab {

class CellSource;

inline constexpr int kExitSuccess = 0;
inline constexpr int kExitFailedCall = 1;
inline constexpr int kExitBadInput = 2;

// What a command runs with. The platform fills it in once, and the command line adds what the user chose.
struct CommandContext {
  Backends backends;
  // Draws a figure's device memory through interop.
  std::unique_ptr<CellSource> (*offscreenCells)();
  // Gives the exit status of `pitchlab nvcc`.
  int (*standInForNvcc)(const std::vector<std::string>& arguments, std::ostream& out, std::ostream& errors);
  void (*runIsolated)(const IsolatedJobs& jobs);
  std::ostream& out;
  std::ostream& errors;
  // Only then is progress shown among them.
  bool areErrorsOnTerminal = false;
  // Where the browser's build is, for a Pitchlab that is not installed.
  std::string builtSite = {};
  // From --lang.
  std::optional<Language> language = {};

  // Prints "file: message" among the errors.
  void tell(const std::string& file, const std::string& message) const {
    errors << tr("place.field", withoutControlCharacters(file), message) << '\n';
  }
  // The same, and gives the exit status for a file that cannot be used.
  int refuse(const std::string& file, const std::string& reason) const {
    tell(file, reason);
    return kExitBadInput;
  }
};

// One command, such as `pitchlab render`. Its options point to its own members, which are set by the time it runs.
// A new command is a file that defines one, and an entry in the list in command_line.cpp.
class CliCommand {
 public:
  virtual ~CliCommand() = default;

  virtual CliOptions options(SharedOptions& shared) = 0;
  // Gives the exit status. Whatever it throws is printed after "pitchlab: ", and counts as bad input.
  virtual int run(const CommandContext& context) = 0;
  // What scripts read, and files that they compare, are in English on every system unless --lang says otherwise.
  virtual bool isForScripts() const { return false; }
};

std::unique_ptr<CliCommand> makeRunCommand();
std::unique_ptr<CliCommand> makeExportCommand();
std::unique_ptr<CliCommand> makeRenderCommand();
std::unique_ptr<CliCommand> makeTutorialCommand();
std::unique_ptr<CliCommand> makeSlidesCommand();
std::unique_ptr<CliCommand> makeLinkCommand();
std::unique_ptr<CliCommand> makeSiteCommand();
std::unique_ptr<CliCommand> makeBenchCommand();
std::unique_ptr<CliCommand> makeImportCommand();
std::unique_ptr<CliCommand> makeSaveCommand();
std::unique_ptr<CliCommand> makeLessonCommand();
std::unique_ptr<CliCommand> makeAssignCommand();
std::unique_ptr<CliCommand> makeGradeCommand();
std::unique_ptr<CliCommand> makeVerifyCommand();

// Runs the command that main()'s arguments name, or `window` if they name none. Gives the exit status. That one and
// `doctor` come from the platform, which alone knows what there is to open and to examine.
int runCommandLine(std::span<char*> arguments, const std::string& version, CliCommand& window,
                   std::unique_ptr<CliCommand> doctor, CommandContext context);

}  // namespace pitchlab
