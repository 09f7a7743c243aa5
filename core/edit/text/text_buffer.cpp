#include "core/edit/text/text_buffer.hpp"

#include <algorithm>
#include "core/base/common_ends.hpp"

namespace pitchlab {
namespace {

bool isInsideCharacter(std::string_view text, size_t place) {
  return place < text.size() && (static_cast<unsigned char>(text[place]) & 0xC0U) == 0x80U;
}

}  // namespace

void TextBuffer::select(size_t anchor, size_t cursor) {
  anchor_ = std::min(anchor, text_.size());
  cursor_ = std::min(cursor, text_.size());
  lastKeystroke_ = Keystroke::None;
}

TextBuffer::Reversal TextBuffer::apply(const Reversal& edit) {
  Reversal back{edit.at, edit.text.size(), text_.substr(edit.at, edit.length), anchor_, cursor_};
  text_.replace(edit.at, edit.length, edit.text);
  select(edit.anchor, edit.cursor);
  changedFrom_ = std::min(changedFrom_.value_or(edit.at), edit.at);
  ++revision_;
  return back;
}

void TextBuffer::replace(size_t from, size_t to, std::string_view text, Keystroke keystroke) {
  if (from == to && text.empty()) return;
  const bool goesOn = keystroke != Keystroke::None && keystroke == lastKeystroke_;
  Reversal back = apply({from, to - from, std::string(text), from + text.size(), from + text.size()});
  future_.clear();
  lastKeystroke_ = keystroke;
  if (goesOn && from == to && from == past_.back().at + past_.back().length) {
    past_.back().length += text.size();
  } else if (goesOn && keystroke == Keystroke::Deleting) {
    Reversal& last = past_.back();
    last.text = from < last.at ? back.text + last.text : last.text + back.text;
    last.at = from;
  } else {
    past_.push_back(std::move(back));
  }
}

void TextBuffer::setText(std::string_view text) {
  auto [start, same] = commonEndsOf(text_, text);
  while (start > 0 && isInsideCharacter(text_, start)) --start;
  while (isInsideCharacter(text_, text_.size() - same)) --same;
  const size_t end = text_.size() - same;
  const size_t kept = cursor_ >= end ? cursor_ + text.size() - text_.size() : std::min(cursor_, start);
  replace(start, end, text.substr(start, text.size() - same - start));
  moveTo(kept);
}

void TextBuffer::travel(std::vector<Reversal>& from, std::vector<Reversal>& to) {
  if (from.empty()) return;
  to.push_back(apply(from.back()));
  from.pop_back();
}

size_t TextBuffer::before(size_t place) const {
  if (place > 0) --place;
  while (place > 0 && isInsideCharacter(text_, place)) --place;
  return place;
}

size_t TextBuffer::after(size_t place) const {
  if (place < text_.size()) ++place;
  while (isInsideCharacter(text_, place)) ++place;
  return place;
}

size_t TextBuffer::startOfLine(int line) const {
  size_t place = 0;
  for (; line > 1 && lineEnd(place) < text_.size(); --line) place = lineEnd(place) + 1;
  return place;
}

}  // namespace pitchlab
