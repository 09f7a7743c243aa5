#pragma once

#include "core/edit/text/text_buffer.hpp"

// What the keys of a code editor do. Each edit undoes as one.
namespace pitchlab {

// In the place of the selection. A } at the start of a line moves out to its {.
void typeText(TextBuffer& buffer, std::string_view text);
// The new line starts as far in as the last, and further after a {.
void breakLine(TextBuffer& buffer);
// Deletes the selection, or else all from the cursor to that place.
void deleteTo(TextBuffer& buffer, size_t place);
// Tab: one more level for the selected lines, or else blanks at the cursor. The text's own tabs or spaces are used.
void indent(TextBuffer& buffer);
void outdent(TextBuffer& buffer);
// Puts // before the selected lines, or takes it away if all have it.
void toggleComment(TextBuffer& buffer);

size_t wordBefore(const TextBuffer& buffer, size_t place);
size_t wordAfter(const TextBuffer& buffer, size_t place);
void selectWordAt(TextBuffer& buffer, size_t place);

// The start of each occurrence. Case counts only if `wanted` has a capital.
std::vector<size_t> occurrencesOf(std::string_view wanted, const std::string& text);
void replaceAll(TextBuffer& buffer, std::string_view wanted, std::string_view replacement);

}  // namespace pitchlab
