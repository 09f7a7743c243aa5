#pragma once

#include <set>
#include <string>
#include <vector>

#include "core/language/lexer.hpp"
#include "core/scene/scene.hpp"

namespace pitchlab {

// A source as its directives, functions and other declarations. It goes by the shape of the text, so what is made of it
// must be compiled and tried.
class SourceOutline {
 public:
  // A directive, or a declaration that lies in no other. The braces of a namespace are parts of their own.
  struct Part {
    std::vector<Lexeme> lexemes;
    // Where its head ends and its body begins, or the number of lexemes.
    size_t body = 0;
    bool isDirective = false;
    bool isScope = false;
    // The names that it seems to declare.
    std::set<std::string_view> names = {};

    bool hasInHead(std::string_view words) const;
  };

  explicit SourceOutline(const std::vector<std::string>& source);
  // The lexemes point into the text.
  SourceOutline(const SourceOutline&) = delete;
  SourceOutline& operator=(const SourceOutline&) = delete;

  const std::string& text() const { return text_; }
  const std::vector<Part>& parts() const { return parts_; }
  // From 1.
  int lineAt(size_t offset) const;
  // Null if there is none. A template's arguments and namespaces may be part of the name.
  const Part* kernelNamed(std::string_view name) const;
  const Part* partOnLine(int line) const;

 private:
  std::string text_;
  std::vector<size_t> lineStarts_{0};
  std::vector<Part> parts_;
};

// What those kernels of a recorded program need of its source, without its host code and its libraries' headers, so
// that the compiler of scenes can take it.
std::string deviceCodeOf(const std::vector<std::string>& source, const Recording& recording,
                         const std::vector<std::string>& kernels);

}  // namespace pitchlab
