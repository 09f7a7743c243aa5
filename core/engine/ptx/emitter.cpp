#include "core/engine/ptx/emitter.hpp"

#include <algorithm>

#include "core/base/units.hpp"

namespace pitchlab::ptx {
namespace {

// The function's own registers follow kZero and kSink, and those that the emitter adds come last.
constexpr RegisterId kFirstDeclared = 2;

std::optional<Preset> specialRegister(std::string_view name, Type type) {
  using enum Origin;
  static const std::map<std::string_view, Origin> kVectors{
      {"%tid", Thread}, {"%ntid", BlockSize}, {"%ctaid", Block}, {"%nctaid", GridSize}};
  static const std::map<std::string_view, Origin> kScalars{{"%laneid", Lane},
                                                           {"%warpid", Warp},
                                                           {"%dynamic_smem_size", DynamicSharedSize},
                                                           {"%lanemask_lt", LanesBelow},
                                                           {"%lanemask_gt", LanesAbove},
                                                           {"%lanemask_eq", OwnLane}};
  if (name == "%envreg1") return Preset{0, type, GridWorkspace, 32};
  if (name == "%envreg2") return Preset{0, type, GridWorkspace, 0};
  if (name == "WARP_SZ") return Preset{0, type, Literal, 0, kWarpSize};
  if (name == "%lanemask_le") return Preset{0, type, LanesBelow, kAndOwnLane};
  if (name == "%lanemask_ge") return Preset{0, type, LanesAbove, kAndOwnLane};
  if (kScalars.contains(name)) return Preset{0, type, kScalars.at(name)};
  if (!name.ends_with(".x") && !name.ends_with(".y") && !name.ends_with(".z")) return std::nullopt;
  const auto found = kVectors.find(name.substr(0, name.size() - 2));
  if (found == kVectors.end()) return std::nullopt;
  return Preset{0, type, found->second, name.back() - 'x'};
}

// A float literal is converted to the instruction's precision.
uint64_t literalBits(const Operand& operand, Type type) {
  if (type.kind == 'p') return operand.value != 0 ? kAllLanes : 0;
  if (operand.form == Form::Double && !type.isWide())
    return std::bit_cast<uint32_t>(static_cast<float>(std::bit_cast<double>(operand.value)));
  if (operand.form == Form::Float && type.isWide())
    return std::bit_cast<uint64_t>(double{std::bit_cast<float>(static_cast<uint32_t>(operand.value))});
  require(operand.form != Form::Integer || type.kind != 'f' || operand.value == 0);
  return operand.value;
}

void noteReads(const Operand& operand, std::vector<bool>& isRead) {
  if (operand.form == Form::Register) isRead[operand.index] = true;
  for (const Operand& item : operand.items) noteReads(item, isRead);
}

}  // namespace

std::vector<Operand> itemsOf(const Operand& operand) {
  return operand.form == Form::Vector || operand.form == Form::Pair ? operand.items : std::vector{operand};
}

Emitter::Emitter(const Program& program, const Function& function, Routine& routine)
    : program_(program), function_(function), routine_(routine), isRead_(function.registers.size()) {
  routine.registerCount = kFirstDeclared + function.registers.size();
  layOutVariables();
  for (const Statement& statement : function.statements) {
    for (size_t i = 1; i < statement.operands.size(); ++i) noteReads(statement.operands[i], isRead_);
  }
}

// Gives each of the function's variables its place in local memory or among the parameters.
void Emitter::layOutVariables() {
  for (const Variable& variable : function_.variables) {
    int64_t& end = variable.space == StateSpace::Local ? routine_.localBytes : routine_.parameterBytes;
    places_.push_back({roundUp(Bytes(end), Bytes(variable.alignment)).count, variable.size});
    end = saturatingAdd(places_.back().offset, variable.size);
    if (places_.size() > function_.resultCount + function_.parameterCount) continue;
    routine_.interface.push_back(places_.back());
    // A kernel's own parameters lie elsewhere.
    if (function_.isKernel && places_.size() == function_.parameterCount) end = 0;
  }
}

RegisterId Emitter::declared(size_t index) { return kFirstDeclared + static_cast<RegisterId>(index); }

void Emitter::begin(const Statement& statement) {
  blank_ = {};
  blank_.line = statement.line;
  blank_.isInLibrary = statement.isInLibrary;
  widenings_.clear();
  if (!statement.guard) return;
  require(statement.guard->form == Form::Register);
  blank_.guard = declared(statement.guard->index);
  blank_.isGuardNegated = statement.guard->isNegated;
}

Instruction& Emitter::emit(Action action) {
  blank_.action = action;
  return routine_.instructions.emplace_back(blank_);
}

RegisterId Emitter::compute(Compute function, Type result, std::array<RegisterId, 4> operands) {
  Instruction& instruction = emit(Action::Calculate);
  instruction.compute = function;
  instruction.hasWideResult = result.isWide();
  // A comparison of addresses is no address.
  if (result.kind == 'p') instruction.keptMarks = static_cast<Marks>(~kAddress);
  std::ranges::copy(operands, instruction.in.begin());
  return instruction.out[0] = newRegister();
}

RegisterId Emitter::compute(std::string_view operation, std::array<RegisterId, 4> operands) {
  const auto found = operations().find(operation);
  require(found != operations().end());
  return compute(found->second.compute, found->second.result, operands);
}

RegisterId Emitter::preset(Preset wanted) {
  const auto [entry, isNew] =
      presets_.try_emplace({wanted.type.kind, wanted.type.bits, wanted.origin, wanted.index, wanted.value});
  if (isNew) {
    entry->second = wanted.id = newRegister();
    routine_.presets.push_back(wanted);
  }
  return entry->second;
}

RegisterId Emitter::readName(const Operand& operand, Type type) {
  if (const auto special = specialRegister(operand.name, type)) return preset(*special);
  if (const auto variable = program_.findVariable(operand.name)) {
    const Variable& found = program_.variables[*variable];
    require(found.space == StateSpace::Shared || (type.isWide() && !found.isExtern));
    return preset({0, type, Origin::Variable, static_cast<int64_t>(*variable), operand.value});
  }
  const auto routine = program_.findRoutine(operand.name);
  require(routine && type.isWide());
  return preset({0, type, Origin::Function, static_cast<int64_t>(routine.value_or(0))});
}

RegisterId Emitter::read(const Operand& operand, Type type) {
  if (operand.form == Form::Name) return readName(operand, type);
  if (operand.form == Form::Local) {
    require(type.isWide());
    Origin origin = function_.variables[operand.index].space == StateSpace::Local ? Origin::Locals : Origin::Parameters;
    if (isKernelParameter(operand)) origin = Origin::KernelParameters;
    return preset({0, type, origin, 0, static_cast<uint64_t>(placeOf(operand).offset) + operand.value});
  }
  if (operand.form != Form::Register) {
    require(operand.items.empty());
    return literal(literalBits(operand, type), type);
  }
  const RegisterId id = declared(operand.index);
  require(isWide(operand) || !type.isWide());
  if (operand.isNegated) return compute("not.pred", {id});
  return isWide(operand) == type.isWide() ? id : compute(operations().at("cvt.u32.u64").compute, type, {id});
}

RegisterId Emitter::target(const Operand& operand, Type type) {
  if (operand.name == "_") return kSink;
  require(operand.form == Form::Register && (isWide(operand) || !type.isWide()));
  const RegisterId id = declared(operand.index);
  if (isWide(operand) == type.isWide()) return id;
  widenings_.push_back({newRegister(), id, type.kind == 's'});
  return widenings_.back().from;
}

void Emitter::finishWrites() {
  for (const Widening& widening : std::exchange(widenings_, {})) {
    compute(widening.isSigned ? "cvt.s64.s32" : "cvt.u64.u32", {widening.from});
    routine_.instructions.back().out[0] = widening.to;
    --routine_.registerCount;
  }
}

void Emitter::assign(const Operand& operand, Type type, RegisterId value) {
  // The instruction is redirected and its new register given back. Any other value is first moved into a new one.
  const bool isLatestResult = !routine_.instructions.empty() && routine_.instructions.back().out[0] == value &&
                              value + 1 == routine_.registerCount;
  if (!isLatestResult) compute(type.isWide() ? "mov.b64" : "mov.b32", {value});
  --routine_.registerCount;
  routine_.instructions.back().out[0] = target(operand, type);
  finishWrites();
}

RegisterId Emitter::carry() {
  if (carry_ == kZero) carry_ = newRegister();
  return carry_;
}

bool Emitter::isWide(const Operand& operand) const {
  return operand.form == Form::Register && function_.registers[operand.index].isWide();
}

bool Emitter::isPredicate(const Operand& operand) const {
  return operand.form == Form::Register && function_.registers[operand.index] == kPredicate;
}

bool Emitter::isRead(const Operand& operand) const { return operand.form == Form::Register && isRead_[operand.index]; }

Span Emitter::placeOf(const Operand& operand) const {
  require(operand.form == Form::Local);
  return places_[operand.index];
}

bool Emitter::isKernelParameter(const Operand& operand) const {
  return function_.isKernel && operand.form == Form::Local && operand.index < function_.parameterCount;
}

}  // namespace pitchlab::ptx
