#include "app/ui/panels/report/edited_lines.hpp"

#include "core/base/matching.hpp"
#include "core/edit/text/diff.hpp"

namespace pitchlab {

void EditedLines::follow(const Scene& recorded, const std::string& file, const TextBuffer& buffer) {
  const std::pair text(&buffer, buffer.revision());
  if (recording_.get() == recorded.recording.get() && text_ == text) return;
  recording_ = recorded.recording;
  text_ = text;
  places_.clear();
  const auto own = std::ranges::find(recording_->files, file, &Recording::File::name);
  if (own == recording_->files.end()) return;
  firstLine_ = own->firstLine;
  places_ = followItems(linesOfFile(recorded, *own), linesIn(buffer.text()));
}

int EditedLines::inBuffer(int line) const {
  const int index = line - firstLine_;
  return index >= 0 && index < std::ssize(places_) ? places_[static_cast<size_t>(index)] + 1 : 0;
}

int EditedLines::inSource(int line) const {
  const auto place = std::ranges::find(places_, line - 1);
  return line == 0 || place == places_.end() ? 0 : firstLine_ + static_cast<int>(place - places_.begin());
}

void EditedLines::addMoved(std::vector<LineMark> marks, std::vector<LineMark>& moved) const {
  for (LineMark& mark : marks) {
    mark.line = inBuffer(mark.line);
    if (mark.line > 0) moved.push_back(std::move(mark));
  }
}

}  // namespace pitchlab
