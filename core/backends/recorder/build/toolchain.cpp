#include "core/backends/recorder/build/toolchain.hpp"

#include <cuda_runtime_api.h>
#include <unistd.h>

#include <algorithm>
#include <cstring>
#include <mutex>

#include "core/backends/recorder/build/builder.hpp"
#include "core/base/installation.hpp"
#include "core/base/text.hpp"

namespace pitchlab {

namespace {

using Words = std::vector<std::string>;

// The first of: PITCHLAB_NVCC, the nvcc that built Pitchlab, one in PATH, and the CUDA Toolkit's usual place.
Result<Words> nvccCommand() {
  const auto isThere = [](const char* path) { return access(path, X_OK) == 0; };
  if (const char* chosen = std::getenv("PITCHLAB_NVCC"); chosen != nullptr && !trimmed(chosen).empty()) {
    // Either a path, which may have spaces, or a command with options.
    if (isThere(chosen) && std::strchr(chosen, '/') != nullptr) return Words{chosen};
    const std::vector<std::string_view> parts = splitAt(chosen, " ");
    Words words(parts.begin(), parts.end());
    if (words[0].find('/') == std::string::npos) words[0] = findProgram(words[0]).value_or("");
    if (isThere(words[0].c_str())) return words;
    return Failure{tr("record.bad_nvcc", withoutControlCharacters(chosen))};
  }
  if (!isInstalled() && isThere(PITCHLAB_BUILD_NVCC) && isThere(PITCHLAB_BUILD_COMPILER))
    return Words{PITCHLAB_BUILD_NVCC, "-ccbin", PITCHLAB_BUILD_COMPILER};
  if (const auto found = findProgram("nvcc")) return Words{*found};
  if (isThere("/usr/local/cuda/bin/nvcc")) return Words{"/usr/local/cuda/bin/nvcc"};
  return Failure{tr("record.no_nvcc")};
}

// CUDA's structs change from one major version to the next, and Pitchlab fills them in the program's memory. Throws
// InputError.
void checkVersion(const Words& nvcc) {
  Command asking{nvcc, {}, {"LC_ALL=C"}};
  asking.arguments.emplace_back("--version");
  const Finished answer = required(runToEnd(asking, std::chrono::seconds(limits::kBuildSeconds), {}));

  // "Cuda compilation tools, release 13.0, V13.0.88"
  const std::vector<std::string_view> words = splitAt(answer.output, " ,\n");
  const auto release = std::ranges::find(words, "release");
  const std::string path = withoutControlCharacters(nvcc.front());
  if (words.end() - release < 2) throw InputError(tr("record.nvcc_without_version", path));
  const std::string major = std::to_string(CUDART_VERSION / 1000);
  if (!release[1].starts_with(major + "."))
    throw InputError(tr("record.nvcc_version", path, excerpt(release[1]), major));
}

bool asksForOpenMp(std::string_view line) {
  const std::vector<std::string_view> words = splitAt(line, " \t#<>\"");
  if (!trimmed(line).starts_with('#') || words.size() < 2) return false;
  return (words[0] == "pragma" && words[1] == "omp") || (words[0] == "include" && words[1] == "omp.h");
}

// Without -rdc, nvcc makes such a variable a new one in each file, and leaves a call of such a function unlinked.
bool declaresDeviceExtern(std::string_view line) {
  const std::vector<std::string_view> words = splitAt(line.substr(0, line.find("//")), " \t");
  const auto has = [&](std::string_view word) { return std::ranges::count(words, word) > 0; };
  if (has("__device__") && words.back().ends_with(");") && line.find_first_of("{=") == std::string_view::npos)
    return true;
  return has("extern") && !has("\"C\"") && !has("__shared__") &&
         (has("__device__") || has("__constant__") || has("__managed__"));
}

}  // namespace

Result<std::vector<std::string>> findNvcc() {
  // An nvcc that has passed is not asked again. One that has failed is, since the user may have replaced it.
  static std::mutex mutex;
  static Words accepted;
  return catchInputError([] {
    const Words nvcc = required(nvccCommand());
    const std::scoped_lock lock(mutex);
    if (nvcc != accepted) checkVersion(nvcc);
    return accepted = nvcc;
  });
}

std::vector<std::string> nvccFor(const BuildOptions& options) {
  Words nvcc = required(findNvcc());
  if (options.hostCompiler.empty()) return nvcc;
  const auto own = std::ranges::find(nvcc, "-ccbin");
  if (nvcc.end() - own >= 2) nvcc.erase(own, own + 2);
  nvcc.insert(nvcc.end(), {"-ccbin", options.hostCompiler});
  return nvcc;
}

std::string libraryHeaders() { return isInstalled() ? "" : PITCHLAB_LIBRARY_HEADERS; }

std::vector<std::string> libraryVariables() {
  const std::filesystem::path headers = libraryHeaders();
  if (headers.empty()) return {};
  return {"INCLUDES=\"-I" + headers.string() + '"',
          "LIBRARIES=\"-L" + (headers.parent_path() / "lib/stubs").string() + '"'};
}

std::string nvrtcLibrary() {
  const std::string name = "libnvrtc.so." + std::to_string(CUDART_VERSION / 1000);
  const std::string path = installedFile("lib/pitchlab/" + name).value_or(PITCHLAB_NVRTC_FOLDER "/" + name);
  return access(path.c_str(), R_OK) == 0 ? path : name;
}

Result<Finished> runNvcc(const std::vector<std::string>& nvcc, const std::vector<std::string>& arguments,
                         const ScratchFolder& folder, const std::stop_token& stop) {
  Command command{nvcc, folder.path().string(), {"LC_ALL=C", "TMPDIR=" + folder.path().string()}, limits::kBuildMemory};
  command.arguments.insert(command.arguments.end(), arguments.begin(), arguments.end());
  return runToEnd(command, std::chrono::seconds(limits::kBuildSeconds), stop);
}

std::string assemble(const std::string& ptx, const std::vector<std::string>& entries, int mostRegisters,
                     const std::stop_token& stop) {
  if (entries.empty()) return {};
  // The names go in a file, since nvcc hands its arguments to a shell.
  const ScratchFolder folder;
  folder.write("kernels.ptx", ptx);
  const std::string limit = mostRegisters > 0 ? " --maxrregcount " + std::to_string(mostRegisters) : "";
  folder.write("options", "--verbose --entry " + joined(entries, ",") + limit);
  const auto finished =
      runNvcc(required(findNvcc()), {"-cubin", "-arch=sm_90", "-Xptxas", "--options-file=options", "kernels.ptx"},
              folder, stop);
  return finished ? finished->errors + finished->output : "";
}

std::string errorsInPtx(const std::string& ptx) {
  const ScratchFolder folder;
  folder.write("module.ptx", ptx);
  const Finished finished =
      required(runNvcc(required(findNvcc()), {"-cubin", "-arch=sm_90", "-Xptxas", "-O0", "module.ptx"}, folder, {}));
  return finished.succeeded ? "" : finished.errors + finished.output;
}

// nvcc compiles each source by itself, and then links.
Build buildProgram(const ProgramFiles& files, BuildOptions options, const ScratchFolder& folder,
                   const std::stop_token& stop) {
  const bool hasSeveralSources = options.sources.size() + options.objects.size() > 1;
  for (const std::string& line : files.lines()) {
    options.usesOpenMp = options.usesOpenMp || asksForOpenMp(line);
    options.isRelocatable = options.isRelocatable || (hasSeveralSources && declaresDeviceExtern(line));
  }

  Builder builder(files, options, folder, stop);
  Build build{(folder.path() / Builder::kLinked).string()};
  const auto noteErrors = [&](const Finished& finished) {
    if (!finished.succeeded)
      std::ranges::move(errorsInLog(finished.errors + finished.output, files), back_inserter(build.errors));
  };
  for (const ProgramFiles::File& file : files.all()) {
    if (file.isCompiled) noteErrors(builder.compile(file));
  }
  if (build.errors.empty()) noteErrors(builder.link(Builder::Linked::ForRecorder));
  build.debugBuild = builder.debugBuild();

  const auto needsRelocation = [&](const CompilerError& error) {
    return error.text.find("separate compilation") != std::string::npos ||
           (hasSeveralSources && error.text.find("Unresolved extern") != std::string::npos);
  };
  if (options.isRelocatable || std::ranges::none_of(build.errors, needsRelocation)) return build;
  options.isRelocatable = true;
  return buildProgram(files, std::move(options), folder, stop);
}

}  // namespace pitchlab
