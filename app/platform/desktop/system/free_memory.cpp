#include "core/base/free_memory.hpp"
#include <algorithm>
#include <array>
#include <fstream>
#include <optional>
#include "core/base/numbers.hpp"

namespace pitchlab {
namespace {

namespace fs = std::filesystem;

// The number after the word `key`. Without a key, the first word of the file as a number.
std::optional<int64_t> numberIn(const fs::path& path, std::string_view key = {}) {
  std::ifstream file(path);
  std::string word;
  while (!key.empty() && file >> word && word != key) {
  }
  return file >> word ? parseInteger(word) : std::nullopt;
}

// The two versions of control groups name the same things differently.
struct GroupFiles {
  const char* mount;
  const char* limit;
  const char* usage;
  // In memory.stat. Cached files count as used, but give way.
  std::array<const char*, 2> caches;
};
constexpr GroupFiles kVersion2{"sys/fs/cgroup", "memory.max", "memory.current", {"active_file", "inactive_file"}};
constexpr GroupFiles kVersion1{"sys/fs/cgroup/memory",
                               "memory.limit_in_bytes",
                               "memory.usage_in_bytes",
                               {"total_active_file", "total_inactive_file"}};

// The least that is free in this group and in those above it, any of which may have the tightest limit.
Bytes freeInGroup(const fs::path& root, const GroupFiles& files, const fs::path& group) {
  Bytes least(kLargest);
  fs::path folder = root / files.mount;
  for (const fs::path& part : group) {
    folder /= part.relative_path();
    const auto limit = numberIn(folder / files.limit);
    if (!limit) continue;
    Bytes used(numberIn(folder / files.usage).value_or(0));
    for (const char* cache : files.caches) used = used - Bytes(numberIn(folder / "memory.stat", cache).value_or(0));
    least = std::min(least, Bytes(*limit) - used);
  }
  return least;
}

}  // namespace

Bytes freeMemory(const fs::path& root) {
  Bytes least = Bytes(1024) * numberIn(root / "proc/meminfo", "MemAvailable:").value_or(kLargest);
  std::ifstream groups(root / "proc/self/cgroup");
  // "0::/user.slice" or "4:memory:/docker/1f"
  for (std::string line; std::getline(groups, line);) {
    const fs::path group = line.substr(std::min(line.find('/'), line.size()));
    if (line.starts_with("0::")) least = std::min(least, freeInGroup(root, kVersion2, group));
    if (line.find(":memory:") != std::string::npos) least = std::min(least, freeInGroup(root, kVersion1, group));
  }
  return least;
}

}  // namespace pitchlab
