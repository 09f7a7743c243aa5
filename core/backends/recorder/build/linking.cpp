#include <gelf.h>

#include <algorithm>
#include <memory>
#include <set>

#include "core/backends/recorder/build/builder.hpp"
#include "core/backends/recorder/runtime/protocol.hpp"
#include "core/base/files.hpp"
#include "core/base/text.hpp"

namespace pitchlab {

// The library in ../runtime, which the build embeds.
std::string_view embeddedRuntime(std::string_view path);

namespace {

// The global symbols of object files.
struct Symbols {
  std::set<std::string> defined;
  std::set<std::string> needed;
};

void addSymbolsOf(std::string& object, Symbols& symbols) {
  // libelf refuses to work until it has been told a version.
  [[maybe_unused]] static const unsigned version = elf_version(EV_CURRENT);
  const std::unique_ptr<Elf, decltype(&elf_end)> elf(elf_memory(object.data(), object.size()), elf_end);
  for (Elf_Scn* section = nullptr; (section = elf_nextscn(elf.get(), section)) != nullptr;) {
    GElf_Shdr header{};
    if (gelf_getshdr(section, &header) == nullptr || header.sh_type != SHT_SYMTAB) continue;
    Elf_Data* table = elf_getdata(section, nullptr);
    GElf_Sym symbol{};
    for (int i = 0; gelf_getsym(table, i, &symbol) != nullptr; ++i) {
      const char* name = elf_strptr(elf.get(), header.sh_link, symbol.st_name);
      std::set<std::string>& names = symbol.st_shndx == SHN_UNDEF ? symbols.needed : symbols.defined;
      if (name != nullptr && GELF_ST_BIND(symbol.st_info) != STB_LOCAL) names.emplace(name);
    }
  }
}

// A prefix and then a capital. The prefixes of CUDA's libraries count too, so that a program which reaches such a
// function is stopped with its name.
bool isCudaFunction(std::string_view name) {
  const std::string_view prefix = name.substr(0, name.find_first_of("ABCDEFGHIJKLMNOPQRSTUVWXYZ"));
  const auto known =
      splitAt("cu cuda __cuda cublas cufft curand cusparse cusolver cudnn nvrtc nccl nvtx nvml nvjpeg nppi npps", " ");
  return prefix != name && std::ranges::count(known, prefix) > 0;
}

// The pattern for unwritten memory. It must not be a constant of the program, or a variable that holds that constant
// would pass for unwritten.
uint32_t patternNotIn(const std::string& code) {
  uint32_t pattern = protocol::kUsualUnwritten;
  while (code.find(reinterpret_cast<const char*>(&pattern), 0, sizeof pattern) != std::string::npos) pattern += 0x101;
  return pattern;
}

}  // namespace

Finished Builder::link(Build& build) {
  Words arguments;
  for (const ProgramFiles::File& file : files_.all()) {
    if (file.isCompiled) arguments.push_back(objectOf(file));
  }
  for (const std::string& path : options_.objects) {
    const auto object = readFile(path, limits::kSceneFile);
    if (!object) throw InputError(tr("place.field", excerpt(path), object.error()));
    // nvcc goes by the extension, and the linker by the contents.
    folder_.write(arguments.emplace_back("object" + std::to_string(arguments.size()) + ".o"), *object);
  }
  Symbols symbols;
  std::string allObjects;
  for (const std::string& name : arguments) {
    std::string object = required(readFile((folder_.path() / name).string(), limits::kSceneFile));
    addSymbolsOf(object, symbols);
    allObjects += object;
  }
  build.unwritten = patternNotIn(allObjects);

  // A linker script points each CUDA function that the program needs at an entry of the runtime.
  std::string script = "EXTERN(pitchlabEntries pthread_once)\n";
  script += "pitchlabUnwritten = " + std::to_string(build.unwritten) + ";\n";
  for (const std::string& name : symbols.needed) {
    if (!isCudaFunction(name) || symbols.defined.contains(name) || build.functions.size() == protocol::kEntries)
      continue;
    script +=
        '"' + name + "\" = pitchlabEntries + " + std::to_string(build.functions.size() * protocol::kEntrySize) + ";\n";
    build.functions.push_back(name);
  }
  folder_.write("entries.ld", script + "INPUT(runtime.a)\n");
  folder_.write("runtime.a", embeddedRuntime("libpitchlab_runtime.a"));

  // At a fixed place, so that its addresses are those of the debug information.
  arguments.insert(arguments.end(), {"--cudart", "none", "--cudadevrt", "none", "--no-device-link", "-Xcompiler",
                                     "-no-pie,-pthread", "-Xlinker", "entries.ld", "-ldl", "-o", "program"});
  for (const std::string_view name : splitAt(protocol::kWrapped, " "))
    arguments.insert(arguments.end(), {"-Xlinker", "--wrap=" + std::string(name)});
  build.program = (folder_.path() / "program").string();
  for (const std::string& each : options_.libraryFolders) arguments.push_back("-L" + plainLinkTo(each));
  arguments.insert(arguments.end(), options_.linking.begin(), options_.linking.end());
  if (options_.usesOpenMp) arguments.emplace_back("-Xcompiler=-fopenmp");
  return run(arguments);
}

}  // namespace pitchlab
