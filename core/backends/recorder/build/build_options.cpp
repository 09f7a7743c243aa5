#include "core/backends/recorder/build/build_options.hpp"

#include <algorithm>
#include <array>
#include <deque>
#include <optional>
#include <utility>

#include "core/backends/process/process.hpp"
#include "core/base/files.hpp"
#include "core/base/numbers.hpp"
#include "core/base/shell_words.hpp"
#include "core/base/text.hpp"

namespace pitchlab {
namespace {

// Lists of names, with spaces between them. An option's name has no dashes here, and a last '*' stands for any rest.

// nvcc's options that Pitchlab sets itself, or that change nothing on the model.
constexpr std::string_view kOwnSwitches =
    "g debug G device-debug lineinfo generate-line-info pg profile m64 dlto dlink-time-opt lto gen-opt-lto keep "
    "save-temps no-compress res-usage resource-usage src-in-ptx source-in-ptx nodlink no-device-link ewp "
    "extensible-whole-program objtemp objdir-as-tempdir Wno-deprecated-gpu-targets use-local-env jobserver "
    "forward-unknown*";
constexpr std::string_view kOwnOptions =
    "arch gpu-architecture code gpu-code gencode generate-code O optimize Ofc Ofast-compile dopt m machine "
    "cudart cudadevrt Xnvlink nvlink-options Xfatbin Xarchive archive-options keep-dir t threads "
    "split-compile compress-mode time opt-info optimization-info sanitize target-dir target-directory";
// nvcc's options that are passed on, and have a value.
constexpr std::string_view kPassedOptions =
    "default-stream ftz prec-div prec-sqrt fmad ftemplate-depth ftemplate-backtrace-limit diag-suppress diag-warn "
    "diag-error Xcudafe static-global-template-stub device-entity-has-hidden-visibility brief-diag brief-diagnostics "
    "jtd jump-table-density frandom-seed device-stack-protector";
// With their dash: options of the host's compiler, and those of nvcc that look like them.
constexpr std::string_view kHostOptions = "-f* -W* -m* -g* -O* -pedantic* -pipe -pthread -rdynamic -s -static* -pie";
constexpr std::string_view kLookalikes =
    "-fdevice* -Wdefault-stream-launch -Wmissing-launch-bounds -Wext-lambda-captures-this";
// The host compiler's options that would remove or move what the checks rely on: loads and stores, frames, debug
// information and the C library's functions.
constexpr std::string_view kBlindingHostOptions =
    "O* g* s static pie static-pie fpie fPIE flto* fomit-frame-pointer fsanitize* fno-sanitize* pg p fprofile* "
    "fcoverage* coverage fno-asynchronous-unwind-tables fno-unwind-tables fdebug-prefix-map* ffile-prefix-map* "
    "fsplit-stack ftrivial-auto-var-init* fwhole-program Werror* fdiagnostics-color* m32";
constexpr std::string_view kBlindingLinkerOptions = "s S strip-all strip-debug static pie";
constexpr std::string_view kWarningKinds =
    "all-warnings* cross-execution-space-call* reorder,* default-stream-launch* missing-launch-bounds* "
    "ext-lambda-captures-this* deprecated-declarations* reorder";
// The recorder stands in for these. OpenMP's come with -fopenmp.
constexpr std::string_view kCudaLibraries =
    "cuda cudart* cudadevrt cublas* curand* cufft* cusparse* cusolver* cudnn* cutensor* culibos cupti* cutil* nccl* "
    "npp* nvjpeg* nvidia-ml nvrtc* nvJitLink* nvToolsExt nvtx3interop";

bool isAmong(std::string_view name, std::string_view names) {
  return std::ranges::any_of(splitAt(names, " "), [&](std::string_view each) {
    return each.ends_with('*') ? name.starts_with(each.substr(0, each.size() - 1)) : name == each;
  });
}

std::string_view withoutDashes(std::string_view word) {
  return word.substr(std::min(word.find_first_not_of('-'), word.size()));
}

// "N=4" or "DEBUG", as -D takes them.
void addDefine(std::string define, BuildOptions& options) {
  // nvcc hands its arguments to a shell, so defines go in a header. But it includes CUDA's headers before that one, and
  // those must see the macros that steer them and the standard library.
  const auto isPlain = [](unsigned char c) { return std::isalnum(c) != 0 || c == '_' || c == '='; };
  if (isAmong(define, "_* CUDA_* CCCL_*") && std::ranges::all_of(define, isPlain))
    return options.compiling.push_back("-D" + define);
  if (define.find('=') == std::string::npos) define += "=1";
  define[define.find('=')] = ' ';
  options.preamble.push_back("#define " + withoutControlCharacters(define));
}

// Reads the words of a command line from the front.
class ArgumentReader {
 public:
  ArgumentReader(const std::vector<std::string>& words, std::filesystem::path folder, BuildOptions& options)
      : words_(words.begin(), words.end()), folder_(std::move(folder)), options_(options) {}

  void readNvccArguments() {
    while (!words_.empty()) {
      if (!words_.front().starts_with('-')) {
        addInput(takeWord());
      } else if (!readSwitch() && !readOption() && !readOutputOption() && !readSharedOption()) {
        // What nvcc does not know, it refuses by name. GCC's options are taken, so that this can be a Makefile's CXX
        // too.
        std::string word = takeWord();
        if (isAmong(word, kHostOptions) && !isAmong(word, kLookalikes)) {
          readForHost({word});
        } else {
          options_.compiling.push_back(std::move(word));
        }
      }
    }
  }

 private:
  static constexpr int kMostOptionFiles = 100;

  std::string takeWord() {
    std::string word = std::move(words_.front());
    words_.pop_front();
    return word;
  }

  std::string pathOf(std::string_view name) const { return (folder_ / name).string(); }

  bool takeSwitch(std::string_view names) {
    if (!isAmong(withoutDashes(words_.front()), names)) return false;
    words_.pop_front();
    return true;
  }

  // "-name value" or "-name=value". A name of one letter, and isystem, may also have the value right after it.
  std::optional<std::string> takeValue(std::string_view names, bool mayBeJoined = false) {
    const std::string word(withoutDashes(words_.front()));
    for (const std::string_view name : splitAt(names, " ")) {
      if (!word.starts_with(name)) continue;
      const std::string rest = word.substr(name.size());
      const bool isJoined = mayBeJoined && !words_.front().starts_with("--") && name == splitAt(names, " ").front();
      if (!rest.empty() && rest[0] != '=' && !isJoined) continue;
      const std::string option = takeWord();
      if (!rest.empty()) return rest.substr(rest[0] == '=' ? 1 : 0);
      if (words_.empty()) throw InputError(tr("nvcc.no_value", excerpt(option)));
      return takeWord();
    }
    return std::nullopt;
  }

  // The items of a value such as "-Wall,-fopenmp", which nvcc's shell would split further.
  static std::vector<std::string> itemsOf(const std::string& value) {
    std::vector<std::string> items;
    for (const std::string& word : shellWords(value)) {
      std::string escaped = word;
      std::erase(escaped, '\\');
      const auto pieces = word.starts_with("-Wl") ? std::vector<std::string_view>{escaped} : splitAt(word, ",");
      items.insert(items.end(), pieces.begin(), pieces.end());
    }
    return items;
  }

  void addInput(const std::string& name) {
    const std::string file = std::filesystem::path(name).filename().string();
    const bool isLinked = isAmong(extensionOf(name), ".o .obj .a .lib .so") || file.find(".so.") != std::string::npos;
    if (isLinked && file.starts_with("lib") && isAmong(file.substr(3, file.find('.') - 3), kCudaLibraries)) return;
    (isLinked ? options_.objects : options_.sources).push_back(pathOf(name));
  }

  void addLibrary(std::string_view name) {
    if (isAmong(name, "gomp omp")) {
      options_.usesOpenMp = true;
    } else if (!isAmong(name, kCudaLibraries)) {
      options_.linking.push_back("-l" + std::string(name));
    }
  }

  // A Makefile may name the compiler that its author had.
  void chooseHostCompiler(const std::string& name) {
    std::error_code missing;
    const std::string path = name.find('/') == name.npos ? findProgram(name).value_or("") : pathOf(name);
    if (std::filesystem::exists(path, missing))
      options_.hostCompiler = std::filesystem::absolute(path, missing).string();
  }

  void limitRegisters(const std::string& count) {
    const auto number = parseInteger(count);
    if (!number || *number < 0) throw InputError(tr("nvcc.no_value", "-maxrregcount"));
    options_.mostRegisters = static_cast<int>(std::min<int64_t>(*number, 255));
  }

  bool readSwitch() {
    using enum BuildOptions::Phase;
    static constexpr auto kPhases = std::to_array<std::pair<std::string_view, BuildOptions::Phase>>({
        {"c compile", Compile},
        {"dc device-c", Compile},
        {"dw device-w", Compile},
        {"dlink device-link", DeviceLink},
        {"lib", Library},
        {"link", Link},
        {"run", Run},
        {"shared", SharedLibrary},
        {"ptx", Module},
        {"cubin", Module},
        {"fatbin", Module},
        {"M generate-dependencies MM generate-nonsystem-dependencies", Dependencies},
        {"E preprocess", Other},
        {"cuda", Other},
        {"V version h help arch-ls list-gpu-arch code-ls list-gpu-code dryrun", Other},
    });
    for (const auto& [names, phase] : kPhases) {
      if (!takeSwitch(names)) continue;
      // -shared says only how to link.
      if (phase == SharedLibrary && options_.phase != Link) return true;
      options_.phase = phase;
      options_.phaseOption = splitAt(names, " ").front();
      if (options_.phaseOption == "dc") options_.isRelocatable = true;
      return true;
    }
    if (takeSwitch("MD MMD generate-dependencies-with-compile generate-nonsystem-dependencies-with-compile"))
      return options_.writesDependencies = true;
    if (takeSwitch("MP generate-dependency-targets")) return options_.addsHeaderTargets = true;
    if (takeSwitch("v verbose")) return options_.isVerbose = true;
    if (takeSwitch("fopenmp")) return options_.usesOpenMp = true;
    if (takeSwitch("Werror Werror=*")) {
      // nvcc's has a value, and GCC's has none.
      if (!words_.empty() && isAmong(words_.front(), kWarningKinds)) words_.pop_front();
      return true;
    }
    return takeSwitch(kOwnSwitches) || takeSwitch("t0 t1 t2 t4 t8");
  }

  bool readOption() {
    if (const auto value = takeValue("Xcompiler compiler-options")) {
      readForHost(itemsOf(*value));
    } else if (const auto linker = takeValue("Xlinker linker-options")) {
      for (const std::string& item : itemsOf(*linker)) addForLinker(item);
    } else if (const auto assembler = takeValue("Xptxas ptxas-options")) {
      ArgumentReader(itemsOf(*assembler), folder_, options_).readAssemblerArguments();
    } else if (const auto compiler = takeValue("ccbin compiler-bindir")) {
      chooseHostCompiler(*compiler);
    } else if (const auto count = takeValue("maxrregcount")) {
      limitRegisters(*count);
    } else if (const auto choice = takeValue("rdc relocatable-device-code")) {
      options_.isRelocatable = *choice == "true";
    } else if (const auto language = takeValue("x")) {
      options_.isAllCuda = *language == "cu";
    } else if (auto standard = takeValue("std")) {
      if (standard->starts_with("gnu")) standard->replace(0, 3, "c");
      const std::string option = standard->starts_with("c++") ? "-std=" : "-Xcompiler=-std=";
      options_.compiling.push_back(option + (*standard == "c++0x" ? "c++11" : *standard));
    } else if (const auto file = takeValue("optf options-file")) {
      if (++optionFiles_ > kMostOptionFiles) throw InputError(tr("nvcc.option_files", excerpt(*file)));
      const auto text = readFile(pathOf(*file));
      if (!text) throw InputError(tr("place.field", excerpt(*file), text.error()));
      const std::vector<std::string> words = shellWords(*text);
      words_.insert(words_.begin(), words.begin(), words.end());
    } else if (const std::string word = words_.front(); const auto passed = takeValue(kPassedOptions)) {
      options_.compiling.push_back(word.substr(0, word.find('=')) + "=" + *passed);
    } else {
      return takeValue(kOwnOptions).has_value();
    }
    return true;
  }

  bool readOutputOption() {
    const auto into = [&](std::string_view names, std::string& target) {
      const auto value = takeValue(names);
      if (value) target = *value;
      return value.has_value();
    };
    if (const auto arguments = takeValue("run-args")) {
      options_.runArguments = itemsOf(*arguments);
      return true;
    }
    return into("o output-file", options_.output) || into("odir output-directory", options_.outputFolder) ||
           into("MF dependency-output", options_.dependencyFile) ||
           into("MT dependency-target-name", options_.dependencyTarget);
  }

  // Those that nvcc and the host's compiler both have.
  bool readSharedOption() {
    const auto folders = [&](std::string_view names, std::vector<std::string>& list) {
      const auto value = takeValue(names, true);
      for (const std::string_view each : splitAt(value ? std::string_view(*value) : "", ","))
        list.push_back(pathOf(each));
      return value.has_value();
    };
    if (const auto header = takeValue("include pre-include")) {
      const std::string path = pathOf(*header);
      std::error_code missing;
      const std::string name = std::filesystem::exists(path, missing) ? path : *header;
      options_.preamble.push_back("#include \"" + withoutControlCharacters(name) + '"');
    } else if (const auto define = takeValue("D define-macro", true)) {
      addDefine(*define, options_);
    } else if (const auto macro = takeValue("U undefine-macro", true)) {
      options_.preamble.push_back("#undef " + withoutControlCharacters(*macro));
    } else if (const auto libraries = takeValue("l library", true)) {
      for (const std::string_view name : splitAt(*libraries, ",")) addLibrary(name);
    } else {
      return folders("I include-path", options_.includeFolders) ||
             folders("isystem system-include", options_.systemFolders) ||
             folders("L library-path", options_.libraryFolders);
    }
    return true;
  }

  void readForHost(const std::vector<std::string>& words) {
    ArgumentReader(words, folder_, options_).readHostArguments();
  }

  void readHostArguments() {
    while (!words_.empty()) {
      const bool isOption = words_.front().starts_with('-');
      if (isOption && takeSwitch("fopenmp fopenmp=* openmp")) {
        options_.usesOpenMp = true;
      } else if (words_.front().starts_with("-Wl,")) {
        const std::string list = takeWord().substr(4);
        for (const std::string_view item : splitAt(list, ",")) addForLinker(std::string(item));
      } else if (!isOption || (!takeSwitch(kBlindingHostOptions) && !readSharedOption())) {
        options_.compiling.push_back("-Xcompiler=" + takeWord());
      }
    }
  }

  void addForLinker(const std::string& word) {
    if (word.starts_with("-l")) return addLibrary(word.substr(2));
    if (!word.starts_with('-') || !isAmong(withoutDashes(word), kBlindingLinkerOptions))
      options_.linking.push_back("-Xlinker=" + word);
  }

  // The model runs PTX, so all that the assembler decides for it is whether a launch has the registers.
  void readAssemblerArguments() {
    while (!words_.empty()) {
      if (const auto count = takeValue("maxrregcount")) {
        limitRegisters(*count);
      } else {
        words_.pop_front();
      }
    }
  }

  std::deque<std::string> words_;
  std::filesystem::path folder_;
  BuildOptions& options_;
  int optionFiles_ = 0;
};

}  // namespace

BuildOptions buildOptionsOf(const std::vector<std::string>& nvccArguments, const std::filesystem::path& folder) {
  BuildOptions options;
  ArgumentReader(nvccArguments, folder, options).readNvccArguments();
  return options;
}

BuildOptions buildOptionsOf(const std::string& path, const ProgramOptions& options) {
  BuildOptions build;
  build.sources = options.otherSources;
  build.sources.insert(build.sources.begin(), path);
  build.includeFolders = options.includeFolders;
  for (const std::string& define : options.defines) addDefine(define, build);
  ArgumentReader(shellWords(joined(options.nvccFlags, " ")), options.folder, build).readNvccArguments();
  return build;
}

}  // namespace pitchlab
