#include "core/backends/recorder/build/executable.hpp"

#include <algorithm>
#include <cstring>
#include <nlohmann/json.hpp>

#include "core/backends/recorder/build/elf_files.hpp"
#include "core/backends/recorder/runtime/protocol.hpp"
#include "core/base/files.hpp"
#include "core/base/text.hpp"

namespace pitchlab {

namespace {

// The pattern for unwritten memory. It must not be a constant of the program, or a variable that holds that constant
// would pass for unwritten.
uint32_t patternNotIn(const std::string& code) {
  uint32_t pattern = protocol::kUsualUnwritten;
  while (code.find(reinterpret_cast<const char*>(&pattern), 0, sizeof pattern) != std::string::npos) pattern += 0x101;
  return pattern;
}

// A program speaks the protocol of the runtime that it was linked with.
size_t runtimeVersion() { return std::hash<std::string_view>()(embeddedRuntime("libpitchlab_runtime.a")); }

// From the current folder, if it lies below that.
std::string nameToShow(const std::filesystem::path& path) {
  std::error_code unknown;
  const std::string relative = path.lexically_relative(std::filesystem::current_path(unknown)).string();
  return relative.empty() || relative.starts_with("../..") ? path.string() : relative;
}

}  // namespace

Executable::Executable(const std::string& path)
    : image(required(readFile(path, limits::kSceneFile))), unwritten(patternNotIn(image)) {
  const std::span<char> settings = sectionOf(image, "pitchlab_settings");
  if (settings.empty()) throw InputError(tr("nvcc.foreign_program"));
  const protocol::Settings chosen{unwritten, 1};
  for (size_t at = 0; at + sizeof chosen <= settings.size(); at += sizeof chosen)
    std::memcpy(&settings[at], &chosen, sizeof chosen);

  const std::span<char> entries = sectionOf(image, "pitchlab_entries");
  for (size_t at = 0; at + protocol::kEntrySize <= entries.size(); at += protocol::kEntrySize) {
    const char* name = &entries[at + protocol::kEntryCode];
    functions.emplace_back(name, strnlen(name, protocol::kEntrySize - protocol::kEntryCode));
  }
}

std::string buildNote(const ProgramFiles& files, int mostRegisters, bool hasMain,
                      const std::vector<std::string>& debugBuild) {
  nlohmann::json note{{"runtime", runtimeVersion()},
                      {"mostRegisters", mostRegisters},
                      {"hasMain", hasMain},
                      {"debugPtx", debugBuild},
                      {"files", nlohmann::json::array()}};
  for (const ProgramFiles::File& file : files.all()) {
    std::error_code unknown;
    note["files"].push_back({{"path", std::filesystem::absolute(file.path, unknown).string()},
                             {"copy", file.copyName},
                             {"encoding", file.encoding},
                             {"lines", file.lines}});
  }
  return note.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace) + "\n";
}

BuildNotes buildNotesOf(Executable& executable) try {
  const std::span<char> section = sectionOf(executable.image, kNotesSection);
  std::vector<nlohmann::json> notes;
  for (const std::string_view line : splitAt({section.data(), section.size()}, "\n"))
    notes.push_back(nlohmann::json::parse(line));
  if (notes.empty()) throw InputError(tr("nvcc.foreign_program"));
  std::ranges::stable_partition(notes, [](const nlohmann::json& note) { return note.at("hasMain").get<bool>(); });

  BuildNotes found;
  for (const nlohmann::json& note : notes) {
    if (note.at("runtime") != runtimeVersion()) throw InputError(tr("nvcc.other_version"));
    // The assembler gets all device code at once. With the lowest limit, no launch fails that would run on a GPU.
    const int limit = note.at("mostRegisters");
    if (limit > 0 && (found.mostRegisters == 0 || limit < found.mostRegisters)) found.mostRegisters = limit;
    for (const std::string& ptx : note.value("debugPtx", std::vector<std::string>())) {
      if (joined(found.debugBuild, "").size() + ptx.size() <= limits::kDebugPtx.asSize())
        found.debugBuild.push_back(ptx);
    }
    for (const nlohmann::json& file : note.at("files")) {
      const std::string copy = file.at("copy");
      if (std::ranges::count(found.files, copy, &ProgramFiles::File::copyName) > 0) continue;
      const std::filesystem::path path = file.at("path").get<std::string>();
      found.files.push_back({.name = nameToShow(path),
                             .path = path,
                             .copyName = copy,
                             .encoding = file.at("encoding"),
                             .lines = file.at("lines")});
    }
  }
  return found;
} catch (const nlohmann::json::exception&) {
  throw InputError(tr("nvcc.other_version"));
}

}  // namespace pitchlab
