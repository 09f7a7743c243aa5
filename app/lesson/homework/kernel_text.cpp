#include "app/lesson/homework/kernel_text.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "core/base/result.hpp"
#include "core/base/text.hpp"
#include "core/language/tokens.hpp"

namespace pitchlab {
namespace {

constexpr size_t kNoPlace = std::string_view::npos;
constexpr std::string_view kDeviceWords = "__global__ __device__ __constant__ __managed__ __shared__";
constexpr std::string_view kSolutionBegins = "BEGIN SOLUTION";
constexpr std::string_view kSolutionEnds = "END SOLUTION";

// A directive, a declaration, a function or a namespace's brace, outside all functions, with the comments before it.
struct TopLevelPiece {
  size_t start = 0;
  size_t end = 0;
  std::vector<Lexeme> words = {};
  // Those that lie in no brackets.
  std::vector<Lexeme> outer = {};
  // Where a function's body opens.
  size_t body = kNoPlace;
  bool isScope = false;

  bool isFunction() const { return body != kNoPlace; }
  bool isDirective(std::string_view names) const {
    return words.size() > 1 && words[0] == "#" && isAmong(words[1].text, names);
  }
  bool isMacroWithArguments() const {
    return isDirective("define") && words.size() > 3 && words[3] == "(" && words[3].offset == words[2].end();
  }
  bool has(std::string_view wanted) const {
    return std::ranges::any_of(outer, [&](const Lexeme& word) { return isAmong(word.text, wanted); });
  }
};

// Cuts a text into such pieces.
class PieceReader {
 public:
  explicit PieceReader(std::string_view text) : text_(text), lexer_(text, Dialect::Source) {}

  std::vector<TopLevelPiece> read() {
    while (!lexer_.atEnd()) {
      const Lexeme next = lexer_.take();
      if (next == "#") {
        readDirective(next);
      } else if (next.kind != TokenKind::Comment) {
        readWord(next);
      }
    }
    // What is never closed is left for the compiler to complain of.
    if (!piece_.words.empty()) finish(text_.size());
    return std::move(pieces_);
  }

 private:
  void finish(size_t end) {
    piece_.end = end;
    pieces_.push_back(std::exchange(piece_, {end}));
  }

  void readDirective(const Lexeme& sign) {
    size_t end = text_.find('\n', sign.offset);
    while (end != kNoPlace && text_[end - 1] == '\\') end = text_.find('\n', end + 1);
    end = std::min(end, text_.size());
    const bool standsAlone = piece_.words.empty();
    piece_.words.push_back(sign);
    while (!lexer_.atEnd() && lexer_.peek().offset < end) {
      const Lexeme word = lexer_.take();
      end = std::max(end, word.end());
      if (word.kind != TokenKind::Comment) piece_.words.push_back(word);
    }
    if (standsAlone) finish(end);
  }

  // At a brace that opens outside all others.
  void openBrace(const Lexeme& brace) {
    const Lexeme before = piece_.outer.size() > 1 ? piece_.outer[piece_.outer.size() - 2] : Lexeme();
    piece_.isScope = piece_.has("namespace") || before.kind == TokenKind::String;
    if (piece_.isScope) return finish(brace.end());
    const bool followsParameters = isAmong(before.text, ") const noexcept") || piece_.has("->");
    if (followsParameters && !piece_.has("typedef")) piece_.body = brace.offset;
    ++depth_;
  }

  void readWord(const Lexeme& word) {
    const bool wasInside = depth_ > 0;
    if (wasInside && word.isOneOf(")]}")) --depth_;
    piece_.words.push_back(word);
    if (depth_ == 0) piece_.outer.push_back(word);
    if (depth_ == 0 && word == "{") return openBrace(word);
    if (word.isOneOf("([{")) ++depth_;
    if (depth_ > 0) return;
    piece_.isScope = word == "}" && !wasInside;
    if (word == ";" || piece_.isScope || (word == "}" && piece_.isFunction())) finish(word.end());
  }

  std::string_view text_;
  Lexer lexer_;
  std::vector<TopLevelPiece> pieces_;
  TopLevelPiece piece_;
  int depth_ = 0;
};

// The macro, the types or the constants that a piece declares.
std::vector<std::string_view> namesDeclaredBy(const TopLevelPiece& piece) {
  if (piece.isDirective("define") && piece.words.size() > 2) return {piece.words[2].text};
  if (piece.isFunction() || piece.has("namespace") ||
      !piece.has("struct class union enum typedef using const constexpr"))
    return {};
  const std::vector<Lexeme>& words = piece.has("enum") ? piece.words : piece.outer;
  std::vector<std::string_view> names;
  for (size_t i = 0; i + 1 < words.size(); ++i) {
    if (words[i].kind == TokenKind::Identifier && words[i + 1].isOneOf("=;{}[,:")) names.push_back(words[i].text);
  }
  return names;
}

// By a qualifier, or by one of the macros that stand for one.
bool isForDevice(const TopLevelPiece& piece, const std::set<std::string_view>& macros) {
  return std::ranges::any_of(piece.isFunction() ? piece.outer : piece.words, [&](const Lexeme& word) {
    return word.kind == TokenKind::Identifier && (isAmong(word.text, kDeviceWords) || macros.contains(word.text));
  });
}

// For each piece, whether it is device code or is mentioned by some, at any remove.
std::vector<bool> piecesNeeded(const std::vector<TopLevelPiece>& pieces, std::string_view alsoFor) {
  std::vector<bool> isNeeded(pieces.size());
  std::vector<std::string_view> mentioned;
  const auto need = [&](size_t index) {
    if (isNeeded[index]) return;
    isNeeded[index] = true;
    std::ranges::transform(pieces[index].words, std::back_inserter(mentioned), &Lexeme::text);
  };
  std::set<std::string_view> deviceMacros;
  std::map<std::string_view, std::vector<size_t>> declarers;
  for (size_t index = 0; index < pieces.size(); ++index) {
    const std::vector<std::string_view> names = namesDeclaredBy(pieces[index]);
    for (const std::string_view name : names) declarers[name].push_back(index);
    if (!isForDevice(pieces[index], deviceMacros)) continue;
    need(index);
    if (pieces[index].isDirective("define")) deviceMacros.insert(names.begin(), names.end());
  }
  for (Lexer lexer(alsoFor, Dialect::Source); !lexer.atEnd();) mentioned.push_back(lexer.take().text);
  while (!mentioned.empty()) {
    const auto found = declarers.extract(mentioned.back());
    mentioned.pop_back();
    if (found) std::ranges::for_each(found.mapped(), need);
  }
  return isNeeded;
}

std::string lineBreaksOf(std::string_view text) {
  std::string breaks(static_cast<size_t>(std::ranges::count(text, '\n')), '\n');
  return breaks;
}

std::string textWithoutComments(std::string_view text) {
  std::string kept;
  size_t from = 0;
  for (Lexer lexer(text, Dialect::Source); !lexer.atEnd();) {
    const Lexeme next = lexer.take();
    if (next.kind != TokenKind::Comment) continue;
    kept.append(text.substr(from, next.offset - from)).append(" ");
    from = next.end();
  }
  return kept.append(text.substr(from));
}

// The word after `#directive`, if the line is one of those.
std::string_view operandOf(std::string_view line, std::string_view directives) {
  Lexer lexer(line, Dialect::Source);
  return lexer.skip("#") && isAmong(lexer.take().text, directives) ? lexer.peek().text : "";
}

// Each file is added once.
void addRecordedFile(std::string& text, const Scene& scene, size_t index, std::set<size_t>& added) {
  if (!added.insert(index).second) return;
  const std::vector<Recording::File>& files = scene.recording->files;
  const size_t next = index + 1 < files.size() ? static_cast<size_t>(files[index + 1].firstLine) - 1 : kNoPlace;
  for (auto at = static_cast<size_t>(files[index].firstLine) - 1; at < std::min(next, scene.source.size()); ++at) {
    const std::string_view quoted = operandOf(scene.source[at], "include");
    const size_t name = quoted.find_last_of("/\"", quoted.size() - 2) + 1;
    const auto header = std::ranges::find_if(files, [&](const Recording::File& file) {
      return quoted.size() > 2 && ("/" + file.name + "\"").ends_with("/" + std::string(quoted.substr(name)));
    });
    if (header != files.end()) addRecordedFile(text, scene, static_cast<size_t>(header - files.begin()), added);
    if (header == files.end()) text.append(scene.source[at]).append("\n");
  }
}

}  // namespace

std::string kernelTextOf(std::string_view program, std::string_view alsoFor) {
  const std::vector<TopLevelPiece> pieces = PieceReader(program).read();
  const std::vector<bool> isNeeded = piecesNeeded(pieces, alsoFor);
  std::string text;
  for (size_t index = 0; index < pieces.size(); ++index) {
    const TopLevelPiece& piece = pieces[index];
    const std::string_view own = program.substr(piece.start, piece.end - piece.start);
    const bool isHarmless = piece.isScope || piece.isDirective("if ifdef ifndef elif else endif undef") ||
                            (piece.isDirective("define") && !piece.isMacroWithArguments());
    text += isNeeded[index] || isHarmless ? std::string(own) : lineBreaksOf(own);
    // This one stands for all the headers that a scene can have.
    if (piece.isDirective("include")) text += "#include <cuda_runtime.h>";
  }
  return text.substr(0, text.find_last_not_of('\n') + 1);
}

std::string wholeTextOf(const Scene& recorded) {
  std::string text;
  std::set<size_t> added;
  for (size_t index = 0; index < recorded.recording->files.size(); ++index)
    addRecordedFile(text, recorded, index, added);
  return text;
}

bool marksSolution(std::string_view text) {
  return text.find(kSolutionBegins) != kNoPlace || text.find(kSolutionEnds) != kNoPlace;
}

std::string withoutMarkedSolution(std::string_view text) {
  std::string kept;
  bool isInside = false;
  for (const std::string& line : sourceLinesOf(text)) {
    const bool begins = line.find(kSolutionBegins) != kNoPlace;
    if (!marksSolution(line)) {
      if (!isInside) kept.append(line).append("\n");
      continue;
    }
    if (std::exchange(isInside, begins) == begins) throw InputError(tr("assign.unpaired"));
    if (begins) kept += line.substr(0, line.find_first_not_of(" \t")) + "// " + tr("assign.your_code") + "\n";
  }
  return isInside ? throw InputError(tr("assign.unpaired")) : kept;
}

std::string withEmptyKernels(std::string_view text) {
  const std::string plain = textWithoutComments(text);
  std::string kept;
  for (const TopLevelPiece& piece : PieceReader(plain).read()) {
    if (piece.isFunction() && piece.has("__global__")) {
      kept += plain.substr(piece.start, piece.body - piece.start) + "{\n  // " + tr("assign.your_code") + "\n}";
    } else if (!piece.isFunction() && !piece.isMacroWithArguments()) {
      kept += plain.substr(piece.start, piece.end - piece.start);
    }
  }
  return kept;
}

std::vector<std::string> sourceLinesOf(std::string_view text) {
  const std::vector<std::string> whole{std::string(text)};
  const std::vector<std::string_view> lines = linesOf(whole);
  return {lines.begin(), lines.end()};
}

std::vector<std::string> tidySourceOf(std::string_view text) {
  std::vector<std::string> lines;
  for (std::string& line : sourceLinesOf(text)) {
    line.erase(line.find_last_not_of(" \t") + 1);
    const bool isGap = line.empty() && (lines.empty() || lines.back().empty());
    const bool isRepeated = line.starts_with("#include") && std::ranges::count(lines, line) > 0;
    if (!isGap && !isRepeated) lines.push_back(line);
  }
  if (!lines.empty() && lines.back().empty()) lines.pop_back();
  return lines;
}

bool setMacro(std::vector<std::string>& source, const Define& macro) {
  bool isThere = false;
  for (std::string& line : source) {
    if (operandOf(line, "define") != macro.name) continue;
    line = "#define " + macro.name + " " + macro.expression;
    isThere = true;
  }
  return isThere;
}

bool usesMacro(const std::vector<std::string>& source, std::string_view name) {
  for (const std::string& line : source) {
    if (line.find(name) == kNoPlace || operandOf(line, "define ifndef") == name) continue;
    for (Lexer lexer(line, Dialect::Source); !lexer.atEnd();) {
      if (lexer.take() == name) return true;
    }
  }
  return false;
}

}  // namespace pitchlab
