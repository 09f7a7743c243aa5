#include "core/engine/ptx/machine/known_values.hpp"

#include <algorithm>
#include <bit>

#include "core/engine/ptx/emitter.hpp"

namespace pitchlab::ptx {
namespace {

// Constants wrap around, as registers do.
int64_t wrappedSum(int64_t a, uint64_t b) { return static_cast<int64_t>(static_cast<uint64_t>(a) + b); }
int64_t wrappedProduct(int64_t a, int64_t b) {
  return static_cast<int64_t>(static_cast<uint64_t>(a) * static_cast<uint64_t>(b));
}

KnownValue constantValue(int64_t constant) { return {0, constant}; }

void addRegisters(const Operand& operand, std::vector<size_t>& registers) {
  if (operand.form == Form::Register) registers.push_back(operand.index);
  for (const Operand& item : operand.items) addRegisters(item, registers);
}

// A statement's first operand is its result, unless it is an address.
bool hasResultOperand(const Statement& statement) {
  const std::string& opcode = statement.opcode;
  const bool onlyWaits = opcode.starts_with("bar") && opcode.find(".red") == std::string::npos;
  return !statement.operands.empty() && statement.operands[0].form != Form::Address && !onlyWaits;
}

}  // namespace

std::vector<size_t> registersWrittenBy(const Statement& statement) {
  std::vector<size_t> registers;
  if (hasResultOperand(statement)) addRegisters(statement.operands[0], registers);
  return registers;
}

std::vector<size_t> registersReadBy(const Statement& statement) {
  std::vector<size_t> registers;
  if (statement.guard) addRegisters(*statement.guard, registers);
  for (size_t i = hasResultOperand(statement) ? 1 : 0; i < statement.operands.size(); ++i)
    addRegisters(statement.operands[i], registers);
  return registers;
}

int KnownValue::zeros() const { return std::min(rootZeros, std::countr_zero(static_cast<uint32_t>(constant))); }

KnownValues::KnownValues(const Function& function, std::map<std::string, KnownValue, std::less<>> variables)
    : variables_(std::move(variables)),
      writers_(function.registers.size()),
      zeros_(function.registers.size(), KnownValue::kAllZeros) {
  for (const auto& [name, value] : variables_) roots_ = std::max(roots_, value.root);
  for (const Statement& statement : function.statements) {
    for (const size_t index : registersWrittenBy(statement)) ++writers_[index];
  }
  // A loop hands values back to its top, so the passes go on until no register loses any zeros. Real code needs two or
  // three, and the limit is for the rest.
  constexpr int kMostPasses = 12;
  int passes = 0;
  do {
    hasLostZeros_ = false;
    held_.assign(zeros_.size(), {});
    for (const Statement& statement : function.statements) {
      passLabel();
      passStatement(statement);
    }
  } while (hasLostZeros_ && ++passes < kMostPasses);
  if (hasLostZeros_) std::ranges::fill(zeros_, 0);
  held_.assign(zeros_.size(), {});
}

KnownValue KnownValues::of(const Operand& operand) {
  KnownValue value;
  if (operand.form == Form::Register) {
    Held& held = held_[operand.index];
    const bool isStale = held.since < 0 || (writers_[operand.index] > 1 && held.since != labels_);
    if (isStale) held = {unknown(zeros_[operand.index]), labels_};
    value = held.value;
  } else if (operand.form == Form::Name) {
    // Any other name, such as %tid.x, is the same number each time.
    const auto [entry, isNew] = variables_.try_emplace(operand.name);
    if (isNew) entry->second = unknown(0);
    value = entry->second;
  } else if (operand.form != Form::Integer) {
    value = unknown(0);
  }
  value.constant = wrappedSum(value.constant, operand.value);
  return value;
}

void KnownValues::passStatement(const Statement& statement) {
  const std::vector<size_t> written = registersWrittenBy(statement);
  if (written.size() == 1 && statement.operands[0].form == Form::Register) {
    const KnownValue result = resultOf(statement);
    return set(written[0], statement.guard ? unknown(std::min(result.zeros(), zeros_[written[0]])) : result);
  }
  for (const size_t index : written) set(index, unknown(0));
}

void KnownValues::set(size_t index, KnownValue value) {
  held_[index] = {value, labels_};
  if (value.zeros() >= zeros_[index]) return;
  zeros_[index] = value.zeros();
  hasLostZeros_ = true;
}

KnownValue KnownValues::resultOf(const Statement& statement) {
  const std::string_view opcode = statement.opcode;
  const std::string_view name = opcode.substr(0, opcode.find('.'));
  const auto has = [&](std::string_view word) { return opcode.find(word) != std::string_view::npos; };
  if (has(".f") || has(".bf") || has(".hi") || has(".sat") || has(".cc")) return unknown(0);
  const auto in = [&](size_t index) {
    return index < statement.operands.size() ? of(statement.operands[index]) : unknown(0);
  };
  const KnownValue a = in(1);
  if (name == "mov" || name == "cvta") return a;
  // A sum may overflow before it is widened, so no constant is drawn out of that.
  const auto widened = [&](KnownValue value) {
    return value.root == 0 ? value : combined('w', value, {}, value.zeros());
  };
  if (name == "cvt") return combined(opcode.at(opcode.size() - 3), a, {}, a.zeros());
  const KnownValue b = in(2);
  if (name == "add") return sum(a, b);
  if (name == "sub") return sum(a, product(b, constantValue(-1)));
  if (name == "mul" || name == "mad") {
    const KnownValue result = has(".wide") ? product(widened(a), widened(b)) : product(a, b);
    return name == "mul" ? result : sum(result, in(3));
  }
  const bool isSmallConstant = b.root == 0 && b.constant >= 0;
  if (name == "shl" && isSmallConstant && b.constant < KnownValue::kAllZeros)
    return product(a, constantValue(int64_t{1} << b.constant));
  if (name == "shl") return combined('<', a, b, a.zeros());
  if (name == "or" && isSmallConstant && b.constant < int64_t{1} << a.zeros()) return sum(a, b);
  if (name == "and") return combined('&', a, b, std::max(a.zeros(), b.zeros()));
  if (name == "or" || name == "xor") return combined(name[0], a, b, std::min(a.zeros(), b.zeros()));
  return unknown(name == "selp" ? std::min(a.zeros(), b.zeros()) : 0);
}

KnownValue KnownValues::combined(char operation, KnownValue a, KnownValue b, int zeros) {
  const auto [entry, isNew] = results_.try_emplace({operation, a.root, a.constant, b.root, b.constant});
  if (isNew) entry->second = ++roots_;
  return {entry->second, 0, std::min(zeros, KnownValue::kAllZeros)};
}

KnownValue KnownValues::sum(KnownValue a, KnownValue b) {
  if (a.root < b.root) std::swap(a, b);
  if (b.root != 0) return combined('+', a, b, std::min(a.zeros(), b.zeros()));
  // Of an indexed array's start, only the alignment counts.
  if (a.root != 0 && b.start != 0) {
    const KnownValue start = constantValue(b.start);
    a = combined('+', a, start, std::min(a.zeros(), start.zeros()));
    b = constantValue(wrappedSum(b.constant, 0 - static_cast<uint64_t>(b.start)));
  }
  a.constant = wrappedSum(a.constant, static_cast<uint64_t>(b.constant));
  a.start = std::max(a.start, b.start);
  return a;
}

KnownValue KnownValues::product(KnownValue a, KnownValue b) {
  if (a.root < b.root) std::swap(a, b);
  if (b.root != 0) return combined('*', a, b, a.zeros() + b.zeros());
  KnownValue result;
  if (a.root != 0) result = combined('*', {a.root}, b, a.rootZeros + b.zeros());
  result.constant = wrappedProduct(a.constant, b.constant);
  return result;
}

}  // namespace pitchlab::ptx
