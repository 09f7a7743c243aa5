#pragma once

#include <filesystem>

#include "core/backends/recorder/build/build_options.hpp"
#include "core/backends/recorder/record.hpp"

namespace pitchlab {

// A program's sources and its own headers, the main file first. Their lines are numbered as one text, in that order.
//
// The compiler gets copies under plain names, since nvcc hands file names to a shell. The copies have the user's bytes,
// so a string's bytes are those in the file. Only what is shown is decoded.
class ProgramFiles {
 public:
  struct File {
    // As the user or an #include gave it, and with its links resolved.
    std::string name;
    std::filesystem::path path;
    // Of the copy: "2/util.h".
    std::string copyName;
    // False for a header.
    bool isCompiled = false;
    // Of the copy.
    std::string encoding = {};
    // Among the lines of all the files.
    int firstLine = 1;
    // In UTF-8.
    std::vector<std::string> lines = {};
    // With each #include of one of these files pointing to its copy.
    std::string copy = {};
  };

  // Throws InputError.
  explicit ProgramFiles(const BuildOptions& options);
  // Of a program that is built already. They need no copies.
  explicit ProgramFiles(std::vector<File> built);

  const std::vector<File>& all() const { return files_; }
  // A header to come before each source, from a folder beside those of the copies.
  const std::string& preamble() const { return preamble_; }
  std::vector<std::string> lines() const;
  // From one line to another, or as much of that as there is.
  std::string textOf(int firstLine, int lastLine) const;
  std::vector<Recording::File> places() const;
  // The encoding of the program's strings, and so of what it prints. Empty if its files do not tell.
  std::string literalEncoding() const;
  bool areAllUnicode() const;
  // The line among all of them, or 0 if the compiler's path is not that of a copy.
  int lineOf(std::string_view copyPath, int64_t line) const;
  // With the user's names in place of the copies'.
  std::string withOwnNames(std::string text) const;

 private:
  void take(size_t index, const std::string& bytes);
  size_t add(const std::filesystem::path& path, bool isCompiled);
  std::string withIncludeOfCopy(const std::string& line, const std::filesystem::path& folder);

  std::vector<std::string> includeFolders_;
  // Where sources are compiled apart, a file's copy must have the same name each time.
  bool namesCopiesByPath_ = false;
  std::vector<File> files_;
  std::string preamble_;
};

}  // namespace pitchlab
