#include <algorithm>
#include <array>
#include <future>
#include <utility>

#include "core/backends/recorder/build/builder.hpp"
#include "core/base/files.hpp"
#include "core/base/limits.hpp"
#include "core/base/text.hpp"

namespace pitchlab {

// A file of assets/headers by its path in the repository. "headers.txt" lists them.
std::string_view embeddedHeader(std::string_view path);

namespace {

// An option that only some sources need, and that would slow down or change the others.
struct Remedy {
  // Texts parted by '|'. One of them shows in the compiler's errors.
  std::string_view signs;
  std::string_view option;
};

constexpr auto kRemedies = std::to_array<Remedy>({
    // For a lambda that host code hands to a kernel.
    {"--extended-lambda", "--extended-lambda"},
    {"--expt-relaxed-constexpr", "--expt-relaxed-constexpr"},
    // Older Makefiles ask for a standard that Thrust and CUB have left behind.
    {"requires at least C++ 17|requires at least C++17|C++17 is required", "-std=c++17"},
});

bool shows(const Finished& finished, std::string_view signs) {
  const std::string log = finished.errors + finished.output;
  return std::ranges::any_of(splitAt(signs, "|"), [&](std::string_view sign) { return log.find(sign) != log.npos; });
}

bool hasKernels(const ProgramFiles& files) {
  return std::ranges::any_of(files.lines(), [](const std::string& line) {
    return line.find("__global__") != std::string::npos || line.find("<<<") != std::string::npos;
  });
}

}  // namespace

Builder::Builder(const ProgramFiles& files, BuildOptions options, const ScratchFolder& folder, std::stop_token stop)
    : files_(files),
      options_(std::move(options)),
      folder_(folder),
      stop_(std::move(stop)),
      nvcc_(nvccFor(options_)),
      common_(options_.compiling) {
  folder.write("flags/preamble.h", files.preamble());
  for (const ProgramFiles::File& file : files.all()) folder.write(file.copyName, file.copy);
  for (const std::string_view path : splitAt(embeddedHeader("headers.txt"), ";\n"))
    folder.write(std::string(path.substr(path.find('/') + 1)), embeddedHeader(path));

  // The recorder reads the PTX out of the running program, so it must not be compressed.
  common_.insert(common_.end(), {"-gencode", "arch=compute_90,code=compute_90", "--no-compress", "-lineinfo", "-g",
                                 "-include", "flags/preamble.h"});
  if (!options_.isStandIn) common_.emplace_back("-w");
  // Otherwise nvcc refuses a string that is not UTF-8.
  if (!files.areAllUnicode()) common_.insert(common_.end(), {"-Xcudafe", "--unicode_source_kind=none"});
  if (options_.usesOpenMp) common_.emplace_back("-Xcompiler=-fopenmp");
  addIncludeFolders();
}

Finished Builder::run(const Words& arguments) const { return required(runNvcc(nvcc_, arguments, folder_, stop_)); }

std::string Builder::plainLinkTo(const std::string& path, std::string_view extension) {
  std::error_code ignored;
  std::string link = "link" + std::to_string(links_++) + std::string(extension);
  std::filesystem::create_symlink(std::filesystem::absolute(path, ignored), folder_.path() / link, ignored);
  return link;
}

void Builder::addIncludeFolders() {
  // An #include that a macro names has no copy, so the real folders are searched too.
  Words folders = options_.includeFolders;
  if (!files_.all().empty()) folders.push_back(files_.all().front().path.parent_path().string());
  folders.insert(folders.end(), options_.systemFolders.begin(), options_.systemFolders.end());
  if (!libraryHeaders().empty()) folders.push_back(libraryHeaders());
  for (const std::string& each : folders)
    common_.insert(common_.end(), {"-Xcompiler", "-idirafter," + plainLinkTo(each)});
  common_.insert(common_.end(), {"-Xcompiler", "-idirafter,headers"});
}

Finished Builder::runWithRemedies(const ProgramFiles::File& file, Words arguments) {
  const auto attempt = [&](bool isClang) {
    Words all = common_;
    all.insert(all.end(), arguments.begin(), arguments.end());
    if (options_.isRelocatable) all.emplace_back("-rdc=true");
    // Each variable needs a place of its own that DebugInfo can read, and an array's indices are checked.
    all.insert(all.end(), {"-Xcompiler", isClang ? "-gdwarf-4,-fstandalone-debug,-fsanitize=array-bounds"
                                                 : "-fstack-reuse=none,-fsanitize=bounds"});
    all.push_back(file.copyName);
    return run(all);
  };
  const auto addOnce = [&](std::string_view option) {
    const bool isNew = std::ranges::count(arguments, option) == 0;
    if (isNew) arguments.emplace_back(option);
    return isNew;
  };

  if (options_.isAllCuda) addOnce("-x=cu");
  while (true) {
    const bool isClang = hostIsClang_;
    Finished finished = attempt(isClang);
    // Clang shows itself by refusing GCC's option.
    if (!isClang && shows(finished, "unknown argument: '-fstack-reuse")) {
      hostIsClang_ = true;
      continue;
    }
    if (finished.succeeded) return finished;
    const auto helps = [&](const Remedy& remedy) { return shows(finished, remedy.signs) && addOnce(remedy.option); };
    if (std::ranges::any_of(kRemedies, helps)) continue;
    // Kernels in a .cpp file that was opened by itself.
    const bool isOnlyCpp = &file == files_.all().data() && !file.copyName.ends_with(".cu") &&
                           options_.sources.size() == 1 && !options_.isStandIn;
    if (!isOnlyCpp || !hasKernels(files_) || !addOnce("-x=cu")) return finished;
  }
}

std::string Builder::debugPtxOf(const ProgramFiles::File& file) {
  const bool isCuda = file.copyName.ends_with(".cu") || options_.isAllCuda || options_.sources.size() == 1;
  if (!isCuda || !hasKernels(files_)) return {};
  const std::string name = file.copyName + ".debug.ptx";
  const auto finished = catchInputError([&] { return runWithRemedies(file, {"-ptx", "-G", "-x=cu", "-o", name}); });
  if (!finished || !finished->succeeded) return {};
  const auto text = readFile((folder_.path() / name).string(), limits::kDebugPtx);
  return text ? *text : "";
}

Finished Builder::compile(const ProgramFiles::File& file) {
  std::future<std::string> debugPtx = std::async(std::launch::async, [&] { return debugPtxOf(file); });
  const std::string folder = file.copyName.substr(0, file.copyName.find('/') + 1);
  Words arguments{"-c", "-o", objectOf(file), "-Xcompiler", "-fmacro-prefix-map=" + folder + "="};
  // With -pg and -mfentry each function first calls ../runtime/stack.cpp, which fills its frame with the pattern.
  arguments.insert(arguments.end(), {"-Xcompiler", "-pg,-mfentry,-fno-stack-clash-protection"});
  // And each load and store first calls ../runtime/accesses.cpp. The source is not to know of that.
  arguments.insert(arguments.end(), {"-Xcompiler", "-fsanitize=thread,-U__SANITIZE_THREAD__,-fno-builtin-strcpy"});
  // The host's compiler may link an object of `pitchlab nvcc`, and then usually for any address.
  if (options_.isStandIn) arguments.insert(arguments.end(), {"-Xcompiler", "-fPIE"});
  Finished finished = runWithRemedies(file, arguments);
  std::string text = debugPtx.get();
  if (!text.empty() && joined(debugBuild_, "").size() + text.size() <= limits::kDebugPtx.asSize())
    debugBuild_.push_back(std::move(text));
  return finished;
}

Finished Builder::compileModule(const ProgramFiles::File& file, bool isText) {
  return runWithRemedies(file, {isText ? "-ptx" : "-fatbin", "-o", std::string(kLinked)});
}

}  // namespace pitchlab
