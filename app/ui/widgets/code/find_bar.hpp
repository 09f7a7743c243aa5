#pragma once

#include <string>
#include <vector>

#include "core/edit/text/text_buffer.hpp"

namespace pitchlab {

// Search and replace, above a code editor. The occurrence that has been reached is the buffer's selection.
class FindBar {
 public:
  bool isOpen() const { return isOpen_; }
  // Looks for what is selected, if that is on one line.
  void open(const TextBuffer& buffer, bool replaces);
  void close();
  // Gives whether one of its fields is being typed in.
  bool draw(TextBuffer& buffer, bool isReadOnly);
  // Goes round at the ends.
  void goToNext(TextBuffer& buffer, bool goesBack);

  // The starts of the occurrences, as of the last draw(). None while it is closed.
  const std::vector<size_t>& found() const { return found_; }
  size_t length() const { return wanted_.size(); }

 private:
  void search(const TextBuffer& buffer);
  void goToFirstFrom(TextBuffer& buffer, size_t place);
  // Which of the occurrences is selected, or else their number.
  size_t reachedIn(const TextBuffer& buffer) const;
  bool drawReplacing(TextBuffer& buffer, float width);

  bool isOpen_ = false;
  bool replaces_ = false;
  bool wantsFocus_ = false;
  std::string wanted_;
  std::string replacement_;
  std::vector<size_t> found_;
  // What that was searched in.
  std::pair<const TextBuffer*, int64_t> searched_{};
};

}  // namespace pitchlab
