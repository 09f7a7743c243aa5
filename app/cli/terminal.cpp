#include "app/cli/terminal.hpp"

#include <unistd.h>

#include <algorithm>
#include <climits>
#include <csignal>
#include <cstring>
#include <filesystem>

#include "app/cli/report/run_report.hpp"
#include "core/analysis/compare/scene_comparing.hpp"

namespace pitchlab {
namespace {

class TerminalConsole : public Console {
 public:
  TerminalConsole(Sharing sharing, std::ostream& errors) : sharing_(sharing), errors_(errors) {}

  Sharing sharing() const override { return sharing_; }

  void ask(const std::string& printed) override {
    const std::vector<std::string> text{printed};
    const std::vector<std::string_view> lines = linesOf(text);
    for (size_t i = 0; i < lines.size(); ++i) errors_ << (i > 0 ? "\n" : "") << withoutControlCharacters(lines[i]);
    // Otherwise a program with no prompt would seem to hang.
    if (!std::exchange(hasAsked_, true) && printed.empty() && sharing_ == Sharing::Input)
      errors_ << tr("input.waiting") << '\n';
    errors_.flush();
  }

 private:
  Sharing sharing_;
  std::ostream& errors_;
  bool hasAsked_ = false;
};

// As a shell would report it. A run that Pitchlab has ended has failed.
int exitStatusOf(const Ending& ending) {
  using enum Ending::Reason;
  constexpr int kBySignal = 128;
  if (ending.reason == Exit) return static_cast<int>(ending.number);
  for (int signal = 1; signal < SIGRTMIN && ending.reason == Crash; ++signal) {
    if (ending.subject == strsignal(signal)) return kBySignal + signal;
  }
  const auto faults = {Crash, DeviceRead, DeviceWrite, FreedRead, FreedWrite};
  return std::ranges::count(faults, ending.reason) > 0 ? kBySignal + SIGSEGV : kExitFailedCall;
}

}  // namespace

std::shared_ptr<Console> terminalConsole(std::ostream& errors) {
  return std::make_shared<TerminalConsole>(Console::Sharing::Input, errors);
}

int runByItself(const std::vector<std::string>& arguments, const CommandContext& context) {
  if (arguments.size() < 2) throw InputError(tr("nvcc.foreign_program"));
  // The program gets its path as its first argument, so the one that it was called by is best.
  std::error_code unknown;
  const std::string& path = arguments[std::filesystem::equivalent(arguments[0], arguments[1], unknown) ? 1 : 0];
  ProgramOptions options;
  options.arguments.assign(arguments.begin() + 2, arguments.end());
  options.console = std::make_shared<TerminalConsole>(Console::Sharing::Everything, context.errors);
  options.seconds = INT_MAX;
  const RecordedProgram program = required(context.backends.recordProgram(path, options, {}));

  const Backends model = context.backends.modelOnly();
  const SceneRun run = required(runScene(program.scene, model, {.earlier = {program.run.get()}}));
  const Ending& ending = program.scene.recording->ending;
  std::vector<Finding> findings = findingsOf(program.scene, run.trace);
  compareScene({program.scene, run.trace.plan, run.trace.launches, &run.trace}, {}, findings);
  // The status tells of these by itself.
  if (ending.reason == Ending::Reason::Exit || ending.subject == strsignal(SIGPIPE))
    std::erase_if(findings, [](const Finding& each) { return each.kind == FindingKind::ProgramEnded; });
  if (!findings.empty() || isatty(STDERR_FILENO) != 0) context.tell("pitchlab", tr("cli.ran_on_model"));
  context.errors << findingsReport(program.scene, run, findings, model);
  return exitStatusOf(ending);
}

}  // namespace pitchlab
