#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace pitchlab {

// How many columns a character takes when it starts in that one.
int columnsOf(char32_t character, int column);

// Code on a grid of letters. A line that is too long goes on in further rows, a little further in than its start.
class CodeRows {
 public:
  struct Row {
    // In the text.
    size_t start = 0;
    size_t end = 0;
    int line = 0;
    // Where it begins.
    int column = 0;
    bool startsLine = true;
    // Such a row holds this and nothing of the text.
    std::string note = {};
  };

  // Each note gets rows of its own, below the line that is its key.
  void layOut(std::string_view text, int columns, const std::map<int, std::string>& notes);

  const std::vector<Row>& all() const { return rows_; }
  // A place where a line is broken belongs to the later row.
  size_t rowOf(size_t place) const;
  // The line's first row, or the last of all.
  size_t rowOfLine(int line) const;
  // These take the text that was laid out. A place outside the row counts as its nearer end.
  int columnOf(std::string_view text, size_t row, size_t place) const;
  size_t placeAt(std::string_view text, size_t row, double column) const;

 private:
  std::vector<Row> rows_;
};

}  // namespace pitchlab
