#pragma once

#include <exception>
#include <tuple>
#include <utility>

#include "core/engine/ptx/program.hpp"

namespace pitchlab::ptx {

using Form = Operand::Form;
inline constexpr Type kWord{'b', 32};
inline constexpr Type kLong{'b', 64};
inline constexpr Type kPredicate{'p', 1};

// Ends the decoding of a statement that the model has no meaning for.
class NotModelled : public std::exception {};

inline void require(bool isModelled) {
  if (!isModelled) throw NotModelled();
}

// Appends one function's instructions, and gives each operand a register of the width that its instruction needs.
// PTX lets a register be wider than an instruction's type, so reads may be narrowed and results widened by extra steps.
class Emitter {
 public:
  Emitter(const Program& program, const Function& function, Routine& routine);

  const Program& program() const { return program_; }
  Routine& routine() { return routine_; }

  // The statement's guard and line go to every instruction that is emitted until the next one begins.
  void begin(const Statement& statement);
  Instruction& emit(Action action);
  // These emit a calculation into a new register, and give that register.
  RegisterId compute(Compute function, Type result, std::array<RegisterId, 4> operands);
  RegisterId compute(std::string_view operation, std::array<RegisterId, 4> operands);

  // One of the function's own registers, by its index there.
  static RegisterId declared(size_t index);
  RegisterId newRegister() { return static_cast<RegisterId>(routine_.registerCount++); }
  // Equal presets share one register.
  RegisterId literal(uint64_t bits, Type type) { return preset({0, type, Origin::Literal, 0, bits}); }
  RegisterId preset(Preset wanted);
  RegisterId read(const Operand& operand, Type type);
  // Where an instruction should put a result of that type.
  RegisterId target(const Operand& operand, Type type);
  // Widens the results whose target was a wider register. It must follow each statement.
  void finishWrites();
  // Makes the latest instruction, which gave `value`, write the operand.
  void assign(const Operand& operand, Type type, RegisterId value);
  // The register that stands for the carry flag.
  RegisterId carry();

  bool isWide(const Operand& operand) const;
  bool isPredicate(const Operand& operand) const;
  // Whether any statement has the register after its first operand.
  bool isRead(const Operand& operand) const;
  Span placeOf(const Operand& operand) const;
  bool isKernelParameter(const Operand& operand) const;

 private:
  struct Widening {
    RegisterId from;
    RegisterId to;
    bool isSigned;
  };

  void layOutVariables();
  RegisterId readName(const Operand& operand, Type type);

  const Program& program_;
  const Function& function_;
  Routine& routine_;
  std::vector<Span> places_;
  std::vector<bool> isRead_;
  std::map<std::tuple<char, int, Origin, int64_t, uint64_t>, RegisterId> presets_;
  std::vector<Widening> widenings_;
  RegisterId carry_ = kZero;
  // What each new instruction starts as.
  Instruction blank_;
};

// Each gives false for a statement of another family, and throws NotModelled.
bool decodeComputation(const Statement& statement, Emitter& emitter);
bool decodeAccess(const Statement& statement, Emitter& emitter);
bool decodeTexture(const Statement& statement, Emitter& emitter);
bool decodeControl(const Statement& statement, Emitter& emitter);

// Takes "cta", "gpu" and the like.
std::optional<Scope> parseScope(std::string_view word);
void emitFence(Emitter& emitter, Scope scope, bool releases, bool acquires);

// The items of a vector or a pair, or else the operand alone.
std::vector<Operand> itemsOf(const Operand& operand);

}  // namespace pitchlab::ptx
