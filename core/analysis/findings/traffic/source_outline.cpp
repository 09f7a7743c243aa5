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

// Whether the lexeme, which lies in no brackets and is the part's last so far, opens or closes a namespace.
bool isEdgeOfScope(const SourcePiece& part, const Lexeme& lexeme) {
  const bool isLinkage = part.lexemes.size() == 3 && part.lexemes[1].kind == TokenKind::String;
  return lexeme == "}" || (lexeme == "{" && (isLinkage || part.hasInHead("namespace")));
}

// Up to its semicolon, or to the end of a function's body.
SourcePiece takeDeclaration(Lexer& lexer) {
  SourcePiece part;
  for (int depth = 0; !lexer.atEnd();) {
    const Lexeme lexeme = lexer.take();
    if (lexeme.kind == TokenKind::Comment) continue;
    if (part.body == part.lexemes.size() && lexeme != "{") ++part.body;
    part.lexemes.push_back(lexeme);
    part.isScope = depth == 0 && isEdgeOfScope(part, lexeme);
    depth += (lexeme.isOneOf("([{") ? 1 : 0) - (lexeme.isOneOf(")]}") ? 1 : 0);
    const bool endsFunction = lexeme == "}" && part.body > 0 && part.lexemes[part.body - 1] == ")";
    if (part.isScope || (depth == 0 && (lexeme == ";" || endsFunction))) break;
  }
  return part;
}

// The names that lie in no brackets, no initial value and no template's parameters, and those of an enum.
std::set<std::string_view> namesDeclaredIn(const std::vector<Lexeme>& lexemes) {
  std::set<std::string_view> names;
  int depth = 0;
  bool isInValue = false;
  bool isInTemplate = false;
  for (size_t at = 0; at + 1 < lexemes.size(); ++at) {
    const Lexeme& lexeme = lexemes[at];
    isInTemplate = lexeme == "template" || (isInTemplate && lexeme != ">");
    if (depth == 0 && !isInTemplate && lexeme.isOneOf("=,")) isInValue = lexeme == "=";
    const bool mayDeclare = (depth == 0 && !isInValue && !isInTemplate) || lexemes.front() == "enum";
    const bool isName = lexeme.kind == TokenKind::Identifier && !lexeme.text.starts_with("__");
    if (mayDeclare && isName && lexemes[at + 1].isOneOf("([=,;{}:")) names.insert(lexeme.text);
    depth += (lexeme.isOneOf("([{") ? 1 : 0) - (lexeme.isOneOf(")]}") ? 1 : 0);
  }
  return names;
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
  return isConstant ||
         (part.hasInHead("struct class union enum") && part.body < part.lexemes.size() && part.lexemes.back() == ";");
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
    } else if (lexer.peek() == "#") {
      parts_.push_back(takeDirective(lexer, text_));
    } else {
      Part& part = parts_.emplace_back(takeDeclaration(lexer));
      part.names = namesDeclaredIn(part.lexemes);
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
