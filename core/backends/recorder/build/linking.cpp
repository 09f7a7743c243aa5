#include <algorithm>
#include <sstream>

#include "core/backends/recorder/build/builder.hpp"
#include "core/backends/recorder/build/elf_files.hpp"
#include "core/backends/recorder/build/executable.hpp"
#include "core/backends/recorder/runtime/protocol.hpp"
#include "core/base/files.hpp"
#include "core/base/text.hpp"

namespace pitchlab {

std::string_view embeddedHeader(std::string_view path);

namespace {

using Names = std::set<std::string>;

// Whether the name is one of the prefixes and then a capital.
bool hasPrefixAmong(std::string_view name, std::string_view prefixes) {
  const std::string_view prefix = name.substr(0, name.find_first_of("ABCDEFGHIJKLMNOPQRSTUVWXYZ"));
  return prefix != name && std::ranges::count(splitAt(prefixes, " "), prefix) > 0;
}

// The prefixes of CUDA's libraries count too, so that a program which reaches such a function is stopped with its name.
bool isCudaFunction(std::string_view name) {
  return hasPrefixAmong(
      name, "cu cuda __cuda cublas cufft curand cusparse cusolver cudnn nvrtc nccl nvtx nvml nvjpeg nppi npps");
}

std::vector<std::string_view> toolkitFunctions() { return splitAt(embeddedRuntime("cuda-functions.txt"), ";\n"); }

// Otherwise it may be a function of the user's, such as cudaBlur in another file.
bool isKnownToBeCudas(const std::string& name) {
  const auto declares = [&](std::string_view header) { return embeddedHeader(header).find(name + "(") != name.npos; };
  return name.starts_with("__cuda") || std::ranges::count(toolkitFunctions(), name) > 0 ||
         std::ranges::any_of(splitAt(embeddedHeader("headers.txt"), ";\n"), declares);
}

// What files that another compiler has built may call. Without an entry, they would reach CUDA's own library. The
// forms for a stream for each thread stay out, since the recorder takes their presence for the program's choice.
Names usualFunctions() {
  Names names;
  for (const std::string_view name : toolkitFunctions()) {
    if (hasPrefixAmong(name, "cu cuda cublas curand cufft") && !name.ends_with("_ptds") && !name.ends_with("_ptsz"))
      names.emplace(name);
  }
  return names;
}

// Assembly that defines each function as an entry of ../runtime/channel.cpp, and that brings in two files.
std::string entriesText(const Names& functions) {
  std::ostringstream text;
  text << ".section .note.GNU-stack,\"\",@progbits\n"
       << ".section " << kNotesSection << ",\"\",@progbits\n.incbin \"note\"\n"
       << ".section .rodata\n.weak pitchlabHome\npitchlabHome: .incbin \"home\"\n.byte 0\n"
       << ".section pitchlab_entries,\"ax\",@progbits\n";
  size_t at = 0;
  for (const std::string& name : functions) {
    const char* target = name.starts_with("__cudaRegisterLinkedBinary") ? "pitchlabRegisterLinked" : "pitchlabEntry";
    text << ".weak \"" << name << "\"\n.type \"" << name << "\",@function\n\"" << name << "\":\n"
         << "1: leaq 1b(%rip), %rax\njmp " << target << "\n.org " << at + protocol::kEntryCode << "\n.ascii \""
         << name.substr(0, protocol::kEntrySize - protocol::kEntryCode - 1) << "\"\n.org " << at + protocol::kEntrySize
         << "\n";
    at += protocol::kEntrySize;
  }
  return std::move(text).str();
}

void addSymbolsOfFile(const std::filesystem::path& path, GlobalSymbols& symbols) {
  auto bytes = readFile(path.string(), limits::kSceneFile);
  if (!bytes) throw InputError(tr("place.field", excerpt(path.string()), bytes.error()));
  addSymbolsOf(*bytes, symbols);
}

// Those of the object files, and of the libraries in the user's own folders.
void addSymbolsOfInputs(const BuildOptions& options, GlobalSymbols& symbols) {
  for (const std::string& path : options.objects) addSymbolsOfFile(path, symbols);
  for (const std::string& option : options.linking) {
    for (const std::filesystem::path folder : options.libraryFolders) {
      const std::filesystem::path archive = folder / ("lib" + option.substr(2) + ".a");
      std::error_code missing;
      if (option.starts_with("-l") && std::filesystem::exists(archive, missing)) addSymbolsOfFile(archive, symbols);
    }
  }
}

}  // namespace

Finished Builder::link(Linked what) {
  Words arguments{"--cudart", "none", "--cudadevrt", "none", "--no-device-link"};
  // Objects may bring copies of the runtime, whose functions are wrapped already. The first copy is the one that
  // counts.
  arguments.insert(arguments.end(), {"-Xcompiler", "-Xlinker,--whole-archive,runtime.a,-Xlinker,--no-whole-archive"});
  GlobalSymbols symbols;
  for (const ProgramFiles::File& file : files_.all()) {
    if (file.isCompiled) addSymbolsOfFile(folder_.path() / arguments.emplace_back(objectOf(file)), symbols);
  }
  const bool hasMain = symbols.defined.contains("main");
  if (what != Linked::Object) addSymbolsOfInputs(options_, symbols);
  std::string runtime(embeddedRuntime("libpitchlab_runtime.a"));
  addSymbolsOf(runtime, symbols);
  weakenDefinitions(runtime);
  folder_.write("runtime.a", runtime);

  Names functions = what == Linked::ForRecorder ? Names() : usualFunctions();
  for (const std::string& name : symbols.needed) {
    if (isCudaFunction(name) && (what != Linked::Object || isKnownToBeCudas(name))) functions.insert(name);
  }
  std::erase_if(functions, [&](const std::string& name) { return symbols.defined.contains(name); });
  std::error_code unknown;
  folder_.write("home", std::filesystem::read_symlink("/proc/self/exe", unknown).string());
  folder_.write("note",
                what == Linked::ForRecorder ? "" : buildNote(files_, options_.mostRegisters, hasMain, debugBuild_));
  folder_.write("entries.s", entriesText(functions));

  arguments.insert(arguments.end(), {"-Xcompiler", "entries.s", "-o", std::string(kLinked)});
  for (const std::string_view name : splitAt(protocol::kWrapped, " "))
    arguments.insert(arguments.end(), {"-Xlinker", "--wrap=" + std::string(name)});

  // nvcc goes by a file's extension and the linker by its contents. So a linker script can carry any paths past a
  // shell.
  std::string script = "EXTERN(pitchlabStart)\n";
  for (const std::string& path : what != Linked::Object ? options_.objects : Words())
    script += "INPUT(\"" + std::filesystem::absolute(path, unknown).string() + "\")\n";
  folder_.write(arguments.emplace_back("inputs.o"), script);
  if (what == Linked::Object) {
    arguments.insert(arguments.end(), {"-Xcompiler", "-r,-nostdlib"});
    return run(arguments);
  }

  arguments.insert(arguments.end(), {"-Xcompiler", "-no-pie,-pthread", "-ldl"});
  for (const std::string& each : options_.libraryFolders) arguments.push_back("-L" + plainLinkTo(each));
  arguments.insert(arguments.end(), options_.linking.begin(), options_.linking.end());
  if (options_.usesOpenMp) arguments.emplace_back("-Xcompiler=-fopenmp");
  return run(arguments);
}

Finished Builder::archive() {
  Words arguments{"-lib", "-o", std::string(kLinked)};
  for (const std::string& path : options_.objects) arguments.push_back(plainLinkTo(path, ".o"));
  return run(arguments);
}

}  // namespace pitchlab
