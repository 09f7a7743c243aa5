#pragma once

#include <deque>
#include <filesystem>

#include "core/base/descriptor.hpp"
#include "core/document/document.hpp"
#include "core/document/edited_files.hpp"
#include "core/engine/module/compiler.hpp"

namespace pitchlab {

// Copies of unsaved work, in a folder of this window's own that it holds a lock on. The lock goes with the process,
// however that ends, which is how a later start knows that the work is orphaned. Files are replaced in one step.
class UnsavedStore {
 public:
  struct Orphan {
    std::filesystem::path file;
    // Holds the work as an unsaved edit of the file that it belonged to.
    Document document;
    // If the work is on the text of a program. The document is then empty.
    std::optional<EditedFile> edited = {};
  };

  explicit UnsavedStore(std::filesystem::path folder) : all_(std::move(folder)) {}

  // No other window will offer them while this store exists. A file that cannot be read stays where it is.
  std::vector<Orphan> claimOrphans(Compiler& compiler, const std::stop_token& stop = {});
  // `path` is that of the user's own file, or empty.
  Result<Done> keep(size_t slot, const Scene& scene, const std::string& path, uint64_t fileDigest);
  void drop(size_t slot);
  // In the place of all that were kept before.
  Result<Done> keepEdits(const std::vector<EditedFile>& files);

 private:
  Result<Done> makeOwnFolder();
  bool lock(const std::filesystem::path& folder);
  std::filesystem::path fileOf(size_t slot) const { return own_ / (std::to_string(slot) + ".unsaved"); }

  std::filesystem::path all_;
  std::filesystem::path own_;
  std::deque<Descriptor> locks_;
  size_t editsKept_ = 0;
};

}  // namespace pitchlab
