#pragma once

#include "app/ui/widgets/code/line_mark.hpp"
#include "core/edit/text/text_buffer.hpp"
#include "core/scene/scene.hpp"

namespace pitchlab {

// Where the lines of a recorded program are by now, in one of its files that may have been edited since.
class EditedLines {
 public:
  // Every frame.
  void follow(const Scene& recorded, const std::string& file, const TextBuffer& buffer);

  // From a line of the scene's source to one of the buffer, and back. 0 if it has none.
  int inBuffer(int line) const;
  int inSource(int line) const;
  // Leaves out the marks whose line the buffer does not have.
  void addMoved(std::vector<LineMark> marks, std::vector<LineMark>& moved) const;

 private:
  int firstLine_ = 1;
  std::vector<int> places_;
  // What that was worked out for.
  Shared<Recording> recording_;
  std::pair<const TextBuffer*, int64_t> text_{};
};

}  // namespace pitchlab
