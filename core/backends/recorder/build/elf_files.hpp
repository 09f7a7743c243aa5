#pragma once

#include <set>
#include <span>
#include <string>

// Object files, archives of them and executables, as bytes in memory. Bytes that are none of these have no symbols and
// no sections.
namespace pitchlab {

struct GlobalSymbols {
  std::set<std::string> defined;
  std::set<std::string> needed;
};

void addSymbolsOf(std::string& file, GlobalSymbols& symbols);
// Makes every definition weak, so that a linker accepts it twice.
void weakenDefinitions(std::string& file);
// Of an executable. Empty if it has no such section.
std::span<char> sectionOf(std::string& file, std::string_view name);

}  // namespace pitchlab
