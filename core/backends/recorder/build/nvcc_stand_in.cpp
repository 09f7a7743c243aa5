#include "core/backends/recorder/build/nvcc_stand_in.hpp"

#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstring>

#include "core/backends/recorder/build/builder.hpp"
#include "core/base/encoding.hpp"
#include "core/base/files.hpp"
#include "core/base/text.hpp"

namespace pitchlab {
namespace {

namespace fs = std::filesystem;
using Phase = BuildOptions::Phase;

// The compiler has failed, and has said why.
class BuildFailure : public std::exception {};

// As a rule of make has it.
std::string makeWord(std::string_view path) { return replaced(path, {{" ", "\\ "}, {"#", "\\#"}, {"$", "$$"}}); }

class StandIn {
 public:
  StandIn(const std::vector<std::string>& arguments, std::ostream& out, std::ostream& errors)
      : arguments_(arguments), options_(buildOptionsOf(arguments, {})), out_(out), errors_(errors) {
    options_.isStandIn = true;
    // As nvcc does. The project's other files are built by that compiler, and all must suit one C++ library.
    if (options_.hostCompiler.empty() && std::getenv("PITCHLAB_NVCC") == nullptr)
      options_.hostCompiler = findProgram("g++").value_or("");
  }

  int run() {
    const bool hasInput = !options_.sources.empty() || !options_.objects.empty();
    // CMake learns where the toolkit is from what nvcc -v says to a file that is not there.
    const bool isProbe = options_.isVerbose && options_.sources.size() == 1 && !fs::exists(options_.sources[0]);
    if (options_.phase == Phase::Other || !hasInput || isProbe) return passOn(arguments_);
    if (options_.phase == Phase::SharedLibrary) throw InputError(tr("nvcc.shared_library"));
    if (options_.isVerbose) describeToolkit();
    const bool makesOneEach = options_.phase == Phase::Compile || options_.phase == Phase::Module;
    if (makesOneEach && options_.sources.size() > 1 && !options_.output.empty())
      throw InputError(tr("nvcc.one_output"));

    if (options_.phase == Phase::Dependencies) {
      listDependencies();
    } else if (makesOneEach) {
      const std::string extension = options_.phase == Phase::Compile ? "o" : options_.phaseOption;
      for (const std::string& source : options_.sources)
        translate(source, outputOr(fs::path(source).stem().string() + "." + extension));
    } else {
      combine();
    }
    return 0;
  }

  // For -run, once the scratch folders are gone. Returns only if there is nothing to run.
  void runProgram() {
    if (toRun_.empty()) return;
    std::vector<char*> words{toRun_.data()};
    for (std::string& each : options_.runArguments) words.push_back(each.data());
    words.push_back(nullptr);
    out_.flush();
    execv(words[0], words.data());
    throw InputError(tr("process.not_run", withoutControlCharacters(toRun_), std::strerror(errno)));
  }

 private:
  // Runs the real nvcc in the user's folder.
  int passOn(const std::vector<std::string>& arguments) {
    Command command{nvccFor(options_), {}, libraryVariables()};
    command.arguments.insert(command.arguments.end(), arguments.begin(), arguments.end());
    return show(command);
  }

  int show(const Command& command) {
    const Finished finished = required(runToEnd(command, std::chrono::seconds(limits::kBuildSeconds), {}));
    out_ << finished.output;
    errors_ << finished.errors;
    return finished.succeeded ? 0 : 1;
  }

  // Build systems read the toolkit's folders and the host's linker from the commands that nvcc would run.
  void describeToolkit() {
    std::vector<std::string> arguments{"--dryrun", "-arch=sm_90", "-o", outputOr("a.out")};
    arguments.insert(arguments.end(), options_.sources.begin(), options_.sources.end());
    arguments.insert(arguments.end(), options_.objects.begin(), options_.objects.end());
    if (options_.phase == Phase::Compile) arguments.emplace_back("-c");
    passOn(arguments);
    // And the library of OpenMP from the command that the host's compiler would link with.
    if (options_.usesOpenMp && options_.phase == Phase::Link && !options_.hostCompiler.empty())
      show({{options_.hostCompiler, "-###", "-fopenmp", "-lm"}});
  }

  std::string outputOr(const std::string& usual) const {
    return options_.output.empty() ? (fs::path(options_.outputFolder) / usual).string() : options_.output;
  }

  // Prints the compiler's messages with the user's names for the files.
  void check(const Finished& finished, const ProgramFiles& files) {
    const std::vector<std::string> log{finished.errors + finished.output};
    for (const std::string_view line : linesOf(log)) {
      if (!line.empty()) errors_ << files.withOwnNames(std::string(line)) << '\n';
    }
    if (!finished.succeeded) throw BuildFailure();
  }

  void write(const std::string& path, std::string_view contents) const {
    if (path == "/dev/null") return;
    std::vector<std::string> inputs = options_.sources;
    inputs.insert(inputs.end(), options_.objects.begin(), options_.objects.end());
    checkOutput(path, kAnyFile, inputs);
    required(writeFileAtomically(path, contents, kAnyFile));
  }

  void deliver(const ScratchFolder& folder, std::string_view name, const std::string& path) const {
    write(path, required(readFile((folder.path() / name).string(), limits::kSceneFile)));
  }

  BuildOptions optionsFor(const std::string& source) const {
    BuildOptions own = options_;
    own.sources = {source};
    return own;
  }

  ProgramFiles filesOf(const std::string& source) const {
    const auto files = catchInputError([&] { return ProgramFiles(optionsFor(source)); });
    if (!files) throw InputError(tr("place.field", withoutControlCharacters(source), files.error()));
    return *files;
  }

  // The program's own headers only, since the others change with the compiler.
  std::string ruleFor(const ProgramFiles& files, const std::string& target) const {
    std::string rule = makeWord(options_.dependencyTarget.empty() ? target : options_.dependencyTarget) + " :";
    std::string headerRules;
    for (const ProgramFiles::File& file : files.all()) {
      rule += " \\\n    " + makeWord(file.name);
      if (options_.addsHeaderTargets && !file.isCompiled) headerRules += "\n" + makeWord(file.name) + ":\n";
    }
    return rule + "\n" + headerRules;
  }

  void listDependencies() {
    std::string rules;
    for (const std::string& source : options_.sources)
      rules += ruleFor(filesOf(source), (fs::path(options_.outputFolder) / fs::path(source).stem()).string() + ".o");
    const std::string& path = options_.dependencyFile.empty() ? options_.output : options_.dependencyFile;
    if (path.empty()) {
      out_ << rules;
    } else {
      write(path, rules);
    }
  }

  // Makes an object file or a module of one source. `target` is what make is to build anew if the source changes.
  void translate(const std::string& source, const std::string& output, const std::string& target = {}) {
    const ProgramFiles files = filesOf(source);
    const ScratchFolder folder;
    Builder builder(files, optionsFor(source), folder, {});
    if (options_.phase == Phase::Module) {
      check(builder.compileModule(files.all().front(), options_.phaseOption == "ptx"), files);
    } else {
      check(builder.compile(files.all().front()), files);
      check(builder.link(Builder::Linked::Object), files);
    }
    deliver(folder, Builder::kLinked, output);
    if (!options_.writesDependencies) return;
    const std::string built = target.empty() ? output : target;
    const std::string usual = fs::path(built).replace_extension(".d").string();
    write(options_.dependencyFile.empty() ? usual : options_.dependencyFile, ruleFor(files, built));
  }

  // Makes a program, a static library, or the object of a device link.
  void combine() {
    const ScratchFolder folder;
    BuildOptions all = options_;
    all.sources.clear();
    all.preamble.clear();
    const ProgramFiles none(all);

    // Device code is linked when the program runs, so the object that stands for that has no code of the user's.
    if (options_.phase == Phase::DeviceLink) {
      check(Builder(none, all, folder, {}).link(Builder::Linked::Object), none);
      return deliver(folder, Builder::kLinked, outputOr("a_dlink.o"));
    }

    const std::string output = outputOr(options_.phase == Phase::Library ? "a.a" : "a.out");
    for (size_t i = 0; i < options_.sources.size(); ++i) {
      const fs::path object = folder.path() / ("source" + std::to_string(i) + ".o");
      translate(options_.sources[i], object.string(), output);
      all.objects.insert(all.objects.begin() + static_cast<ptrdiff_t>(i), object.string());
    }
    Builder builder(none, all, folder, {});
    check(options_.phase == Phase::Library ? builder.archive() : builder.link(Builder::Linked::ForItself), none);
    deliver(folder, Builder::kLinked, output);
    if (options_.phase == Phase::Library) return;
    std::error_code ignored;
    if (fs::is_regular_file(output, ignored))
      fs::permissions(output, fs::status(folder.path() / Builder::kLinked).permissions(), ignored);
    if (options_.phase == Phase::Run) toRun_ = fs::absolute(output).string();
  }

  const std::vector<std::string>& arguments_;
  BuildOptions options_;
  std::ostream& out_;
  std::ostream& errors_;
  std::string toRun_;
};

}  // namespace

int standInForNvcc(const std::vector<std::string>& arguments, std::ostream& out, std::ostream& errors) try {
  StandIn standIn(arguments, out, errors);
  const int status = standIn.run();
  standIn.runProgram();
  return status;
} catch (const BuildFailure&) {
  return 1;
}

}  // namespace pitchlab
