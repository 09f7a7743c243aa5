#include "core/language/old_code/live_code.hpp"

#include <algorithm>
#include <map>
#include <optional>

#include "core/base/limits.hpp"
#include "core/base/numbers.hpp"

namespace pitchlab {
namespace {

// Empty where it depends on something that only the compiler knows.
using Truth = std::optional<bool>;

bool isMacroOfOtherSystem(std::string_view name) {
  return isAmong(name,
                 "_WIN32 WIN32 __WIN32 __WIN32__ _WIN64 WIN64 _WINDOWS WINDOWS __WINDOWS__ _MSC_VER __MINGW32__ "
                 "__CYGWIN__ __APPLE__ __HIPCC__ __HIP_PLATFORM_AMD__ __HIP_PLATFORM_HCC__ __DEVICE_EMULATION__");
}

std::optional<int64_t> valueInCondition(const Token& token) {
  static const std::map<std::string_view, int64_t> known{{"CUDART_VERSION", 13000},
                                                         {"CUDA_VERSION", 13000},
                                                         {"__CUDART_API_VERSION", 13000},
                                                         {"__CUDACC_VER_MAJOR__", 13},
                                                         {"__CUDA_ARCH__", 900},
                                                         {"__linux__", 1},
                                                         {"__linux", 1},
                                                         {"__unix__", 1}};
  if (isMacroOfOtherSystem(token.text)) return 0;
  const auto found = known.find(token.text);
  return found != known.end() ? found->second : parseInteger(token.text);
}

Truth whetherDefined(const Token& name) {
  // Host code is compiled without it, and device code with it.
  if (name == "__CUDA_ARCH__" || !valueInCondition(name)) return std::nullopt;
  return !isMacroOfOtherSystem(name.text);
}

Truth opposite(Truth truth) { return truth ? Truth(!*truth) : std::nullopt; }

Truth truthOfComparison(Tokens tokens) {
  const auto left = valueInCondition(tokens.front());
  const auto right = tokens.size() == 1 ? 0 : valueInCondition(tokens.back());
  if (!left || !right) return std::nullopt;
  const std::string relation = tokens.size() == 1 ? "!=" : tokens[1].text;
  if (!isAmong(relation, "< <= > >= == !=")) return std::nullopt;
  if (*left == *right) return isAmong(relation, "<= >= ==");
  return isAmong(relation, *left < *right ? "< <= !=" : "> >= !=");
}

Truth truthOf(Tokens tokens, int depth = 0) {
  if (tokens.empty() || depth > limits::kNesting) return std::nullopt;
  // || and && come as two tokens each. One part decides the first if it is true, and the second if it is false.
  for (const bool deciding : {true, false}) {
    std::vector<Tokens> parts = splitTokens(tokens, deciding ? "|" : "&");
    std::erase_if(parts, [](Tokens part) { return part.empty(); });
    if (parts.size() < 2) continue;
    Truth whole = !deciding;
    for (const Tokens part : parts) {
      const Truth truth = truthOf(part, depth + 1);
      if (truth == deciding) return deciding;
      if (!truth) whole.reset();
    }
    return whole;
  }
  if (tokens.front() == "!") return opposite(truthOf(tokens.subspan(1), depth + 1));
  if (tokens.front() == "(" && closingOf(tokens, 0) + 1 == tokens.size())
    return truthOf(tokens.subspan(1, tokens.size() - 2), depth + 1);
  if (tokens.front() == "defined" && tokens.size() % 2 == 0 && tokens.size() <= 4)
    return whetherDefined(tokens[tokens.size() / 2]);
  return tokens.size() == 1 || tokens.size() == 3 ? truthOfComparison(tokens) : std::nullopt;
}

// The #ifs that are open at some place in the text.
class OpenConditions {
 public:
  bool isLive() const { return std::ranges::all_of(open_, &Condition::isLive); }

  // Gives false for a directive that is no condition's. The tokens begin after the #.
  bool follow(Tokens directive) {
    if (directive.empty() || !isAmong(directive[0].text, "if ifdef ifndef elif else endif")) return false;
    const std::string& word = directive[0].text;
    if (word.starts_with("if")) open_.emplace_back();
    if (open_.empty()) return true;
    if (word == "endif") {
      open_.pop_back();
      return true;
    }
    Truth truth = word == "else" ? true : truthOf(directive.subspan(1));
    if (word.ends_with("def") && directive.size() > 1) truth = whetherDefined(directive[1]);
    if (word == "ifndef") truth = opposite(truth);
    Condition& condition = open_.back();
    condition.isLive = !condition.isSettled && truth != false;
    condition.isSettled = condition.isSettled || truth == true;
    return true;
  }

 private:
  struct Condition {
    bool isLive = true;
    // An earlier branch was surely taken.
    bool isSettled = false;
  };
  std::vector<Condition> open_;
};

}  // namespace

LiveCode liveCodeOf(std::string_view text) {
  LiveCode code;
  OpenConditions conditions;
  Lexer lexer(text, Dialect::Source);
  int line = 1 + static_cast<int>(std::ranges::count(text.substr(0, lexer.peek().offset), '\n'));
  // Of the first token on this line, which may have been continued.
  size_t first = 0;
  while (!lexer.atEnd()) {
    const Lexeme lexeme = lexer.take();
    if (lexeme.kind != TokenKind::Comment && lexeme != "\\\n") {
      code.tokens.push_back({lexeme.kind, std::string(lexeme.text), line});
      code.offsets.push_back(lexeme.offset);
    }
    const auto breaks = std::ranges::count(text.substr(lexeme.end(), lexer.peek().offset - lexeme.end()), '\n');
    if (breaks > 0 || lexer.atEnd()) {
      const bool isDirective = first < code.tokens.size() && code.tokens[first] == "#";
      if ((isDirective && conditions.follow(Tokens(code.tokens).subspan(first + 1))) || !conditions.isLive()) {
        code.tokens.resize(first);
        code.offsets.resize(first);
      } else if (isDirective) {
        code.tokens.push_back(tokenOf(";", line));
        code.offsets.push_back(lexeme.end());
      }
      first = code.tokens.size();
    }
    line += static_cast<int>(breaks + std::ranges::count(lexeme.text, '\n'));
  }
  return code;
}

}  // namespace pitchlab
