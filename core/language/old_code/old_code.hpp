#pragma once

#include <array>
#include <set>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace pitchlab {

// What a program has that CUDA 13 has dropped, or that only Windows knows. The recorder makes the edits to the copies
// that it compiles, and the findings show the notes. For a modern program all of it is empty.
struct OldCode {
  struct Note {
    int line = 0;
    // Says what to write today, in the program's own names.
    std::string text;
  };
  // It never adds or removes a line.
  struct Edit {
    size_t offset = 0;
    size_t length = 0;
    std::string text;
  };

  // Both in the order of the text.
  std::vector<Note> notes;
  std::vector<Edit> edits;
  // Those of Pitchlab's own headers that each source must include first.
  std::set<std::string> headers;
};

// `text` is all of a program's files, one after another, and `files` are their names.
OldCode oldCodeIn(std::string_view text, const std::vector<std::string>& files);

// The functions that only have another name today.
inline constexpr auto kRenamedCalls = std::to_array<std::pair<std::string_view, std::string_view>>({
    {"cudaThreadSynchronize", "cudaDeviceSynchronize"},
    {"cudaThreadExit", "cudaDeviceReset"},
    {"cudaThreadSetLimit", "cudaDeviceSetLimit"},
    {"cudaThreadGetLimit", "cudaDeviceGetLimit"},
    {"cudaThreadSetCacheConfig", "cudaDeviceSetCacheConfig"},
    {"cudaThreadGetCacheConfig", "cudaDeviceGetCacheConfig"},
});

}  // namespace pitchlab
