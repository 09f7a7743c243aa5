#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace pitchlab {

// A text in UTF-8 that is being edited, with its selection and its history. Places are offsets in bytes, and each lies
// between two characters. Lines end with \n.
class TextBuffer {
 public:
  // Keystrokes of one kind that follow each other undo together.
  enum class Keystroke : uint8_t { None, Typing, Deleting };

  explicit TextBuffer(std::string text = {}) : text_(std::move(text)) {}

  const std::string& text() const { return text_; }
  // Changes whenever the text does.
  int64_t revision() const { return revision_; }
  // The first place that has changed since the last call, if any has.
  std::optional<size_t> takeChange() { return std::exchange(changedFrom_, std::nullopt); }

  // The selection runs between the anchor and the cursor.
  size_t cursor() const { return cursor_; }
  size_t from() const { return std::min(anchor_, cursor_); }
  size_t to() const { return std::max(anchor_, cursor_); }
  bool hasSelection() const { return anchor_ != cursor_; }
  std::string_view selected() const { return std::string_view(text_).substr(from(), to() - from()); }
  void select(size_t anchor, size_t cursor);
  void moveTo(size_t place, bool extends = false) { select(extends ? anchor_ : place, place); }

  // Leaves the cursor after the new text.
  void replace(size_t from, size_t to, std::string_view text, Keystroke keystroke = Keystroke::None);
  // One edit that can be undone. The cursor stays with the text around it.
  void setText(std::string_view text);
  bool canUndo() const { return !past_.empty(); }
  bool canRedo() const { return !future_.empty(); }
  void undo() { travel(past_, future_); }
  void redo() { travel(future_, past_); }

  // These stop at the ends of the text.
  size_t before(size_t place) const;
  size_t after(size_t place) const;
  size_t lineStart(size_t place) const { return place == 0 ? 0 : text_.rfind('\n', place - 1) + 1; }
  size_t lineEnd(size_t place) const { return std::min(text_.find('\n', place), text_.size()); }
  // After the blanks that the line begins with.
  size_t codeStart(size_t place) const {
    return std::min(text_.find_first_not_of(" \t", lineStart(place)), text_.size());
  }
  // Lines count from 1.
  size_t startOfLine(int line) const;

 private:
  // What takes an edit back: `text` goes in the place of `length` bytes at `at`.
  struct Reversal {
    size_t at = 0;
    size_t length = 0;
    std::string text;
    size_t anchor = 0;
    size_t cursor = 0;
  };

  Reversal apply(const Reversal& edit);
  void travel(std::vector<Reversal>& from, std::vector<Reversal>& to);

  std::string text_;
  size_t anchor_ = 0;
  size_t cursor_ = 0;
  std::vector<Reversal> past_;
  std::vector<Reversal> future_;
  Keystroke lastKeystroke_ = Keystroke::None;
  int64_t revision_ = 0;
  std::optional<size_t> changedFrom_ = 0;
};

}  // namespace pitchlab
