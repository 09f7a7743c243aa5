#pragma once

#include <map>

#include "app/ui/widgets/code/line_mark.hpp"
#include "core/document/snapshot.hpp"

namespace pitchlab {

// The CUDA calls that each line of a recorded program has made.
class CallMarks {
 public:
  // Every frame. The subject is null unless it is of this run.
  void follow(const std::shared_ptr<const Snapshot>& open, const Subject* subject);
  // A dot for each such line, which is red if one of its calls failed.
  void addTo(std::vector<LineMark>& marks) const;
  // The line's next step after that one, or else its first.
  std::optional<size_t> nextStepOf(int line, size_t after) const;

 private:
  struct Calls {
    std::string tip;
    bool hasFailure = false;
    std::vector<size_t> steps;
  };

  void read(const Snapshot& open, const Subject* subject);

  std::map<int, Calls> lines_;
  // What that was read from.
  std::shared_ptr<const Snapshot> open_;
  std::weak_ptr<const Diagnosis> diagnosis_;
};

}  // namespace pitchlab
