#include <algorithm>
#include <bit>
#include <limits>
#include <map>

#include "core/base/limits.hpp"
#include "core/base/numbers.hpp"
#include "core/base/text.hpp"
#include "core/engine/ptx/declarations.hpp"

namespace pitchlab::ptx {
namespace {

using Form = Operand::Form;

// What one pair of braces declares.
struct Scope {
  std::optional<size_t> outer;
  std::map<std::string, Operand, std::less<>> names = {};
  // "%r<9>" declares %r0 to %r8. Only those that are used get a place.
  std::map<std::string, Type, std::less<>> families = {};
  std::map<std::string, size_t, std::less<>> labels = {};
};

// Reads a function's declarations, labels and statements. Names are resolved as they are read, through the scopes from
// the innermost outwards. Labels are resolved at the end, since a branch may go forward.
class BodyReader {
 public:
  BodyReader(Tokens& tokens, SourceFiles files, Function& function, Syntax& syntax)
      : tokens_(tokens), files_(files), function_(function), syntax_(syntax), scopes_(1) {
    for (size_t i = 0; i < function.variables.size(); ++i)
      scopes_[0].names[function.variables[i].name] = {Form::Local, i};
  }

  void read() {
    for (std::optional<size_t> scope = 0; scope;) {
      scope_ = *scope;
      if (tokens_.atEnd()) tokens_.fail();
      if (tokens_.accept("{")) {
        scopes_.push_back({scope});
        scope = scopes_.size() - 1;
      } else if (tokens_.accept("}")) {
        scope = scopes_[scope_].outer;
      } else if (tokens_.peek().starts_with('.')) {
        readDirective();
      } else if (!tokens_.accept(";")) {
        readStatement();
      }
    }
    for (const auto& [index, scope] : branches_) resolveTarget(function_.statements[index], scope);
    for (const Scope& scope : scopes_) function_.labels.insert(scope.labels.begin(), scope.labels.end());
    for (const auto& [name, operand] : scopes_.front().names) {
      if (operand.form == Form::Register) function_.registerNames.emplace(name, operand.index);
    }
  }

 private:
  void readDirective() {
    const std::string_view word = tokens_.peek();
    if (word == ".loc") return readLocation(tokens_.takeLine());
    if (word.starts_with(".reg")) {
      readRegisters();
    } else if (word == ".shared") {
      syntax_.variables.push_back(readVariable(tokens_));
    } else if (word == ".local" || word == ".param") {
      function_.variables.push_back(readVariable(tokens_));
      scopes_[scope_].names[function_.variables.back().name] = {Form::Local, function_.variables.size() - 1};
    }
    tokens_.skipPast(";");
  }

  // ".loc 2 4815 1, function_name f, inlined_at 1 14 2". Code from a header keeps the line that called it.
  void readLocation(std::string_view directive) {
    const std::vector<std::string_view> words = splitAt(directive, " \t,");
    isInLibrary_ = words.size() > 1 && parseInteger(words[1]) == files_.library;
    for (size_t i = 0; i + 2 < words.size(); ++i) {
      if ((i != 0 && words[i] != "inlined_at") || parseInteger(words[i + 1]) != files_.own) continue;
      const int64_t line = parseInteger(words[i + 2]).value_or(0);
      if (line <= 0 || line > std::numeric_limits<int>::max()) continue;
      line_ = static_cast<int>(line);
      return;
    }
  }

  void readRegisters() {
    Type type;
    while (tokens_.peek().starts_with('.')) {
      const std::string_view word = tokens_.take();
      type = parseType(word.substr(word.rfind('.') + 1)).value_or(type);
    }
    do {
      const std::string name(tokens_.take());
      if (tokens_.accept("<")) {
        scopes_[scope_].families[name] = type;
        tokens_.skipPast(">");
      } else {
        scopes_[scope_].names[name] = addRegister(type);
      }
    } while (tokens_.accept(","));
  }

  Operand addRegister(Type type) {
    function_.registers.push_back(type);
    return {Form::Register, function_.registers.size() - 1};
  }

  // A name that no scope declares is left for the decoder: it may be the module's, or a special register.
  Operand named(std::string_view name) {
    const std::string_view family = name.substr(0, name.find_last_not_of("0123456789") + 1);
    for (std::optional<size_t> at = scope_; at; at = scopes_[*at].outer) {
      Scope& scope = scopes_[*at];
      if (const auto found = scope.names.find(name); found != scope.names.end()) return found->second;
      if (const auto found = scope.families.find(family); found != scope.families.end() && family != name)
        return scope.names[std::string(name)] = addRegister(found->second);
    }
    if (name == kReservedShared) declareReservedShared();
    return {Form::Name, 0, 0, std::string(name)};
  }

  // Unlike any other shared memory, it starts as zeros.
  void declareReservedShared() {
    constexpr int64_t kSize = 288;
    if (std::ranges::count(syntax_.variables, kReservedShared, &Variable::name) > 0) return;
    syntax_.variables.push_back({std::string(kReservedShared),
                                 StateSpace::Shared,
                                 {'b', 8},
                                 true,
                                 kSize,
                                 8,
                                 false,
                                 std::vector<uint8_t>(kSize),
                                 {}});
  }

  // "12", "1.5", or the bits of a float or a double: "0f3F800000", "0d3FF0000000000000".
  Operand readLiteral() {
    const bool isNegative = tokens_.accept("-");
    const std::string_view text = tokens_.peek();
    if (text.find('.') != std::string_view::npos) {
      const auto value = parseReal(text);
      if (!value) tokens_.fail();
      tokens_.take();
      return {Form::Double, 0, std::bit_cast<uint64_t>(isNegative ? -*value : *value)};
    }
    const uint64_t bits = tokens_.expectNumber();
    if (text.starts_with("0f") || text.starts_with("0F")) return {Form::Float, 0, bits ^ (isNegative ? 1ULL << 31 : 0)};
    if (text.starts_with("0d") || text.starts_with("0D"))
      return {Form::Double, 0, bits ^ (isNegative ? 1ULL << 63 : 0)};
    return {Form::Integer, 0, isNegative ? 0 - bits : bits};
  }

  Operand readItems(Form form, std::string_view closing, int depth) {
    if (depth > limits::kNesting) tokens_.fail();
    Operand operand{form};
    while (!tokens_.accept(closing)) {
      operand.items.push_back(readOperand(depth + 1));
      tokens_.accept(",");
    }
    return operand;
  }

  Operand readOperand(int depth) {
    if (tokens_.atEnd() || tokens_.peek() == ";") tokens_.fail();
    if (tokens_.atNumber() || tokens_.peek() == "-") return readLiteral();
    Operand operand;
    if (tokens_.accept("{")) {
      operand = readItems(Form::Vector, "}", depth);
    } else if (tokens_.accept("[")) {
      operand = readItems(Form::Address, "]", depth);
    } else if (tokens_.accept("(")) {
      operand = readItems(Form::List, ")", depth);
    } else {
      const bool isNegated = tokens_.accept("!");
      operand = named(tokens_.take());
      operand.isNegated = isNegated;
      if (tokens_.accept("+") || tokens_.peek() == "-") operand.value = tokens_.expectNumber();
    }
    if (!tokens_.accept("|")) return operand;
    return {.form = Form::Pair, .items = {std::move(operand), named(tokens_.take())}};
  }

  // Or a label.
  void readStatement() {
    Statement statement;
    statement.line = line_;
    statement.isInLibrary = isInLibrary_;
    if (tokens_.accept("@")) statement.guard = readOperand(0);
    statement.opcode = tokens_.take();
    if (tokens_.accept(":")) {
      scopes_[scope_].labels[statement.opcode] = function_.statements.size();
      return;
    }
    statement.operands = readItems(Form::List, ";", 0).items;
    if (statement.opcode.starts_with("bra") && statement.operands.size() == 1)
      branches_.emplace_back(function_.statements.size(), scope_);
    function_.statements.push_back(std::move(statement));
  }

  void resolveTarget(Statement& branch, size_t scope) const {
    for (std::optional<size_t> at = scope; at && !branch.target; at = scopes_[*at].outer) {
      const auto found = scopes_[*at].labels.find(branch.operands.front().name);
      if (found != scopes_[*at].labels.end()) branch.target = found->second;
    }
  }

  Tokens& tokens_;
  SourceFiles files_;
  Function& function_;
  Syntax& syntax_;
  std::vector<Scope> scopes_;
  size_t scope_ = 0;
  int line_ = 0;
  bool isInLibrary_ = false;
  // The index of each branch among the statements, and its scope.
  std::vector<std::pair<size_t, size_t>> branches_;
};

}  // namespace

void readBody(Tokens& tokens, SourceFiles files, Function& function, Syntax& syntax) {
  BodyReader(tokens, files, function, syntax).read();
}

}  // namespace pitchlab::ptx
