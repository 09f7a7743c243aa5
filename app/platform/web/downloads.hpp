#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

namespace pitchlab {

// Hands the user each file that Pitchlab writes in the current folder. Several at once, or a folder, go as one ZIP
// archive. Afterwards only scenes stay, so that Save and the recent files go on working.
class Downloads {
 public:
  Downloads() : known_(listing()) {}

  // For a file that the user has picked, and so has already.
  void noteKnown(const std::string& name);
  // After each frame.
  void handOver();

 private:
  // By name. A file is replaced by renaming another, so its number changes whenever it is written.
  using Listing = std::map<std::string, uint64_t>;
  static Listing listing();

  Listing known_;
};

}  // namespace pitchlab
