#include "core/analysis/findings/traffic/source_outline.hpp"

#include <algorithm>
#include <functional>

#include "core/base/text.hpp"
#include "core/language/tokens.hpp"
#include "core/scene/recording.hpp"

namespace pitchlab {
namespace {

using SourcePiece = SourceOutline::Part;

SourcePiece takeDirective(Lexer& lexer, std::string_view text) {
  size_t end = text.find('\n', lexer.peek().offset);
  while (end != std::string_view::npos && trimmed(text.substr(0, end)).ends_with('\\')) end = text.find('\n', end + 1);
  SourcePiece part{.lexemes = {}, .isDirective = true};
  while (!lexer.atEnd() && lexer.peek().offset < end) {
    if (const Lexeme lexeme = lexer.take(); lexeme.kind != TokenKind::Comment) part.lexemes.push_back(lexeme);
  }
  part.body = part.lexemes.size();
  if (part.body > 2 && part.lexemes[1] == "define") part.names.insert(part.lexemes[2].text);
  return part;
}

// Up to its semicolon, or to the end of a function's body.
SourcePiece takeDeclaration(Lexer& lexer) {
  SourcePiece part;
  int depth = 0;
  bool isFunction = false;
  bool hasValue = false;
  bool isInTemplate = false;
  while (!lexer.atEnd()) {
    const Lexeme lexeme = lexer.take();
    if (lexeme.kind == TokenKind::Comment) continue;
    part.lexemes.push_back(lexeme);
    const bool isInHead = part.body + 1 == part.lexemes.size() && lexeme != "{";
    part.body += isInHead ? 1 : 0;
    isInTemplate = lexeme == "template" || (isInTemplate && lexeme != ">");
    if (depth == 0 && !isInTemplate) {
      const bool isLinkage = part.lexemes.size() == 3 && part.lexemes[1].kind == TokenKind::String;
      part.isScope = lexeme == "}" || (lexeme == "{" && (isLinkage || part.hasInHead("namespace")));
      if (part.isScope || lexeme == ";") break;
      hasValue = lexeme == "=" || (hasValue && lexeme != ",");
      isFunction = isFunction || (lexeme == "(" && !hasValue && !part.hasInHead("struct class union"));
    }
    const bool mayDeclare = (depth == 0 && !hasValue && !isInTemplate) || part.lexemes.front() == "enum";
    if (mayDeclare && lexeme.kind == TokenKind::Identifier && lexer.peek().isOneOf("([=,;{}:"))
      part.names.insert(lexeme.text);
    depth += (lexeme.isOneOf("([{") ? 1 : 0) - (lexeme.isOneOf(")]}") ? 1 : 0);
    if (depth == 0 && lexeme == "}" && isFunction) break;
  }
  std::erase_if(part.names, [](std::string_view name) { return name.starts_with("__"); });
  return part;
}

// "tile" of "mine::tile<16>".
std::string_view bareKernelName(std::string_view name) {
  name = name.substr(0, name.find('<'));
  return name.substr(name.rfind(':') + 1);
}

bool suitsDevice(const SourcePiece& part) {
  if (part.isDirective || part.hasInHead("__global__ __device__ __constant__ __shared__ __managed__ typedef using"))
    return true;
  const auto head = std::span(part.lexemes).first(part.body);
  const auto first = std::ranges::find_if(head, [](const Lexeme& each) { return each.isOneOf("(=*"); });
  const bool isConstant = part.hasInHead("const constexpr") && first != head.end() && *first == "=";
  return isConstant || (part.hasInHead("struct class union enum") && part.body < part.lexemes.size());
}

// By part: whether the wanted names lead to it.
std::vector<bool> partsNeededBy(const SourceOutline& outline, std::set<std::string_view> wanted) {
  const std::vector<SourcePiece>& parts = outline.parts();
  std::vector<bool> isNeeded(parts.size());
  for (size_t known = 0; std::exchange(known, wanted.size()) != wanted.size();) {
    for (size_t i = 0; i < parts.size(); ++i) {
      const auto isWanted = [&](std::string_view name) { return wanted.contains(name); };
      if (isNeeded[i] || std::ranges::none_of(parts[i].names, isWanted) || !suitsDevice(parts[i])) continue;
      isNeeded[i] = true;
      for (const Lexeme& lexeme : parts[i].lexemes) wanted.insert(lexeme.text);
    }
  }
  return isNeeded;
}

std::string_view lastPathPart(std::string_view path) { return path.substr(path.find_last_of("/\\\"<") + 1); }

}  // namespace

bool SourceOutline::Part::hasInHead(std::string_view words) const {
  return std::ranges::any_of(std::span(lexemes).first(body),
                             [&](const Lexeme& lexeme) { return isAmong(lexeme.text, words); });
}

SourceOutline::SourceOutline(const std::vector<std::string>& source) : text_(joined(source, "\n")) {
  for (size_t at = 0; at < text_.size(); ++at) {
    if (text_[at] == '\n') lineStarts_.push_back(at + 1);
  }
  for (Lexer lexer(text_, Dialect::Source); !lexer.atEnd();) {
    if (lexer.peek().kind == TokenKind::Comment) {
      lexer.take();
    } else {
      parts_.push_back(lexer.peek() == "#" ? takeDirective(lexer, text_) : takeDeclaration(lexer));
    }
  }
}

int SourceOutline::lineAt(size_t offset) const {
  return static_cast<int>(std::ranges::upper_bound(lineStarts_, offset) - lineStarts_.begin());
}

const SourceOutline::Part* SourceOutline::kernelNamed(std::string_view name) const {
  const auto found = std::ranges::find_if(parts_, [&](const Part& part) {
    return part.names.contains(bareKernelName(name)) && part.body < part.lexemes.size() && part.hasInHead("__global__");
  });
  return found == parts_.end() ? nullptr : &*found;
}

const SourceOutline::Part* SourceOutline::partOnLine(int line) const {
  const auto found =
      std::ranges::find_if(parts_, [&](const Part& part) { return lineAt(part.lexemes.back().offset) >= line; });
  return found == parts_.end() ? nullptr : &*found;
}

std::string deviceCodeOf(const std::vector<std::string>& source, const Recording& recording,
                         const std::vector<std::string>& kernels) {
  const SourceOutline outline(source);
  const std::vector<SourcePiece>& parts = outline.parts();
  std::set<std::string_view> names;
  for (const std::string& kernel : kernels) names.insert(bareKernelName(kernel));
  const std::vector<bool> isNeeded = partsNeededBy(outline, std::move(names));

  // The source has the files in a row. Each is put where it is first included, and those that are not follow.
  std::string code;
  std::set<const Recording::File*> added;
  const std::function<void(const Recording::File&)> addFile = [&](const Recording::File& file) {
    if (!added.insert(&file).second) return;
    for (size_t i = 0; i < parts.size(); ++i) {
      const std::vector<Lexeme>& lexemes = parts[i].lexemes;
      if (&recording.fileOf(outline.lineAt(lexemes.front().offset)) != &file) continue;
      const auto text = std::string_view(outline.text()).substr(0, lexemes.back().end()).substr(lexemes.front().offset);
      if (parts[i].isDirective && lexemes.size() > 2 && lexemes[1] == "include") {
        const auto header = std::ranges::find(recording.files, lastPathPart(text.substr(0, text.size() - 1)),
                                              [](const Recording::File& each) { return lastPathPart(each.name); });
        if (header != recording.files.end()) addFile(*header);
      } else if (isNeeded[i] || parts[i].isDirective || parts[i].isScope) {
        code.append(text).append("\n");
      }
    }
  };
  std::ranges::for_each(recording.files, addFile);
  return code;
}

}  // namespace pitchlab
