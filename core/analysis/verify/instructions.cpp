#include "core/analysis/verify/instructions.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>

#include "core/analysis/verify/edge_values.hpp"
#include "core/analysis/verify/scene_draft.hpp"
#include "core/analysis/verify/tensor_products.hpp"
#include "core/base/numbers.hpp"
#include "core/base/text.hpp"
#include "core/edit/step_writing.hpp"
#include "core/engine/module/module.hpp"
#include "core/engine/ptx/operations.hpp"
#include "core/language/narrow_reals.hpp"

namespace pitchlab {
namespace {

using ptx::Type;

constexpr size_t kInstructionsInKernel = 100;

// An atomic operation has the cell's value as its first operand, and the cell's new value as its result.
const ptx::Operations& allInstructions() {
  static const ptx::Operations all = [] {
    ptx::Operations table = ptx::operations();
    for (const auto& [name, atomic] : ptx::atomicOperations()) {
      const ptx::Operation operation{nullptr, atomic.type, std::vector(name.starts_with("cas") ? 3U : 2U, atomic.type)};
      table["atom.global." + name] = operation;
      // For a pair in shared memory, ptxas 13.0 adds the wrong upper half if the operand was cut from 64 bits, as here.
      if (!name.ends_with("x2")) table["atom.shared." + name] = operation;
    }
    for (const std::string& spelling : tensorProducts()) table[spelling] = {nullptr, {'b', 64}, {}};
    return table;
  }();
  return all;
}

std::string registerType(Type type) {
  return type.kind == 'p' ? "pred" : "b" + std::to_string(std::max(type.bits, 16));
}

// Operands and results travel as 64 bits. These two give the PTX that narrows an operand, and that widens the result r.
std::string fromWide(const std::string& name, Type type, const std::string& wide) {
  if (type.kind == 'p') return "and.b64 t, " + wide + ", 1; setp.ne.b64 " + name + ", t, 0; ";
  return (type.isWide() ? "mov.b64 " : "cvt.u" + registerType(type).substr(1) + ".u64 ") + name + ", " + wide + "; ";
}

std::string toWide(Type type) {
  if (type.kind == 'p') return "selp.b64 %0, 1, 0, r; ";
  return type.isWide() ? "mov.b64 %0, r; " : "cvt.u64.u" + registerType(type).substr(1) + " %0, r; ";
}

// The carry flag comes from the last operand's lowest bit, and goes into the result.
std::string withCarry(const std::string& instruction, const ptx::Operation& operation) {
  const bool borrows = instruction.starts_with("sub");
  std::string text = "and.b64 t, %4, 1; ";
  text += borrows ? "sub.cc.u64 t, 0, t; " : "add.cc.u64 t, t, -1; ";
  text += instruction + (borrows ? "subc.u64 t, 0, 0; " : "addc.u64 t, 0, 0; ") + toWide(operation.result);
  return operation.carry != nullptr ? text + "mad.lo.u64 %0, t, 0x5bd1e995, %0; " : text;
}

// One asm statement, which runs the instruction on this thread's operands and stores the result in row `index`.
std::string statementFor(const std::string& spelling, const ptx::Operation& operation, size_t index) {
  const std::string cell = "out[" + std::to_string(index * kTries) + "]";
  if (operation.operands.empty()) return tensorStatementFor(spelling, cell);
  std::string text = ".reg .b64 t; .reg ." + registerType(operation.result) + " r; ";
  std::string inputs;
  std::string operands;
  for (size_t i = 0; i < kMostOperands; ++i) {
    const Type type = i < operation.operands.size() ? operation.operands[i] : Type();
    const size_t family = familyOf(type);
    inputs.append("\"l\"(in[").append(std::to_string((family * kMostOperands + i) * kTries)).append("]), ");
    if (i >= operation.operands.size()) continue;
    const std::string name(1, static_cast<char>('a' + i));
    text.append(".reg .").append(registerType(type)).append(" ").append(name).append("; ");
    text += fromWide(name, type, "%" + std::to_string(i + 1));
    // The table of lop3 must be a literal.
    operands.append(", ").append(spelling == "lop3.b32" && i == 3 ? "0xB4" : name);
  }
  const bool isShared = spelling.starts_with("atom.shared");
  // An atomic works on a cell of memory, which is first given the first operand and then read back.
  if (operation.compute == nullptr) {
    const std::string access = (isShared ? ".shared." : ".global.") + registerType(operation.result);
    text += std::string(isShared ? "cvta.to.shared" : "cvta.to.global") + ".u64 t, %5; st" + access + " [t], a; " +
            spelling + " r, [t]" + operands.substr(3) + "; ld" + access + " r, [t]; " + toWide(operation.result);
  } else if (operation.readsCarry || operation.carry != nullptr) {
    text += withCarry(spelling + " r" + operands + "; ", operation);
  } else if (operation.result.bits == 8 && operation.operands.front().kind == 'g') {
    // ptxas takes no wider register for this result.
    text += ".reg .b8 n; " + spelling + " n" + operands + "; cvt.u64.u8 %0, n; ";
  } else {
    text += spelling + " r" + operands + "; " + toWide(operation.result);
  }
  return "asm volatile(\"{ " + text + R"(}" : "=l"()" + cell + ") : " + inputs + "\"l\"(" +
         (isShared ? "cells + threadIdx.x" : "&" + cell) + ") : \"memory\");";
}

Values allOperands() {
  std::vector<double> words;
  for (const Type family : kFamilies) {
    for (size_t operand = 0; operand < kMostOperands; ++operand) {
      for (const uint64_t bits : operandValues(family, operand))
        words.insert(words.end(), {static_cast<double>(bits & 0xFFFFFFFFU), static_cast<double>(bits >> 32U)});
    }
  }
  return Values::of(std::move(words));
}

// One kernel for all of these instructions, with a thread for each try.
Scene sceneFor(std::span<const std::string> spellings) {
  static const Values operands = allOperands();
  Scene scene;
  scene.source = {"__global__ void k(const uint64_t* in, uint64_t* out) {", "__shared__ uint64_t cells[256];",
                  "in += blockIdx.x*256 + threadIdx.x;", "out += blockIdx.x*256 + threadIdx.x;"};
  for (size_t i = 0; i < spellings.size(); ++i)
    scene.source.push_back(statementFor(spellings[i], allInstructions().at(spellings[i]), i));
  scene.source.emplace_back("}");
  scene.steps = {
      stepOf(CallId::CudaMallocHost,
             {{"name", "in"}, {"type", "uint2"}, {"shape.0", std::to_string(operands.list.items().size() / 2)}}),
      stepOf(CallId::CudaMalloc,
             {{"name", "out"}, {"type", "uint2"}, {"size", std::to_string(spellings.size() * kTries * 8)}}),
      launchStep("k", kTries / 256, 256, {"in", "out"})};
  scene.steps.front().values = operands;
  return scene;
}

double realOf(uint64_t bits, Type type) {
  return type.isWide() ? std::bit_cast<double>(bits) : std::bit_cast<float>(static_cast<uint32_t>(bits));
}

// The PTX manual's bounds, rounded up. Sines lose their accuracy as the angle grows.
bool isClose(const std::string& spelling, Type type, double operand, double model, double real) {
  if (model == real || std::isnan(model) || std::isnan(real))
    return model == real || std::isnan(model) == std::isnan(real);
  const double largest = type.isWide() ? std::numeric_limits<double>::max() : std::numeric_limits<float>::max();
  const double smallest = type.isWide() ? std::numeric_limits<double>::min() : std::numeric_limits<float>::min();
  double tolerance =
      std::max(std::min(std::abs(model), largest) * (spelling.starts_with("tanh") ? 0x1p-10 : 0x1p-19), smallest);
  if (spelling.starts_with("sin") || spelling.starts_with("cos")) tolerance = 0x1p-20 * (1 + std::abs(operand));
  if (spelling.starts_with("lg2")) tolerance += 0x1p-22;
  return std::abs(std::clamp(model, -largest, largest) - std::clamp(real, -largest, largest)) <= tolerance;
}

// Each half may be two steps off, or as far as tanh may be near zero. A product is approximate only if it is fused.
bool areHalvesClose(const std::string& spelling, Type type, uint64_t model, uint64_t real) {
  if (spelling.starts_with("mul")) return false;
  const auto widened = type.kind == 'h' ? HalfFormat::widened : BfloatFormat::widened;
  return std::ranges::all_of(std::array{0U, 16U}, [&](unsigned shift) {
    const auto own = static_cast<uint16_t>(model >> shift);
    const auto other = static_cast<uint16_t>(real >> shift);
    if (std::isnan(widened(own)) || std::isnan(widened(other))) return own == other;
    return std::abs(own - other) <= 2 ||
           (spelling.starts_with("tanh") && std::abs(widened(own) - widened(other)) <= 0x1p-11);
  });
}

}  // namespace

InstructionResults tryInstructions(Compiler& compiler, Device* device) {
  std::vector<std::string> all;
  for (const auto& [spelling, operation] : allInstructions()) all.push_back(spelling);
  return tryInstructions(compiler, device, all);
}

InstructionResults tryInstructions(Compiler& compiler, Device* device, const std::vector<std::string>& all) {
  InstructionResults results;
  for (size_t first = 0; first < all.size(); first += kInstructionsInKernel) {
    const auto spellings = std::span(all).subspan(first, std::min(kInstructionsInKernel, all.size() - first));
    auto plan = planScene(withCompiledSource(sceneFor(spellings), compiler));
    if (!plan || !plan->module) throw InputError(plan ? plan->sourceError : plan.error());
    const Trace trace = runPlan(std::move(*plan), {.device = device});
    const StepResult& launch = trace.steps.back();
    const Contents& out = trace.buffers.back().contents;
    if (!launch.succeeded || launch.ranOn != trace.backend || !out.isWritten(Bytes(0), out.size())) {
      const auto& problem = trace.verdict(trace.steps.size() - 1).problem;
      throw InputError(tr("verify.instructions_failed", spellings.front(), problem ? problem->message : launch.status));
    }
    for (size_t i = 0; i < spellings.size(); ++i) {
      std::vector<uint64_t>& bits = results[spellings[i]] = std::vector<uint64_t>(kTries);
      std::memcpy(bits.data(), &out.bytes()[i * kTries * 8], kTries * 8);
    }
  }
  return results;
}

std::string compareInstruction(const std::string& spelling, const std::vector<uint64_t>& model,
                               const std::vector<uint64_t>& real, size_t step) {
  const ptx::Operation& operation = allInstructions().at(spelling);
  const Type type = operation.result;
  for (size_t i = 0; i < model.size(); i += step) {
    const uint64_t bits = real.at(i / step);
    const double first = realOf(operandValues(type, 0)[i], type);
    const auto isNear = [&] {
      return type.isNarrowReal() ? areHalvesClose(spelling, type, model[i], bits)
                                 : isClose(spelling, type, first, realOf(model[i], type), realOf(bits, type));
    };
    if (model[i] == bits || (operation.isApproximate && isNear())) continue;
    std::vector<std::string> operands;
    for (size_t n = 0; n < operation.operands.size(); ++n) {
      const Type each = operation.operands[n];
      operands.push_back(hexText(operandValues(each, n)[i] & ~uint64_t{0} >> (64 - each.bits), 1));
    }
    return tr("verify.instruction_differs", spelling, joined(operands, ", "), hexText(bits, 1), hexText(model[i], 1));
  }
  return {};
}

bool isApproximateInstruction(std::string_view spelling) {
  const auto found = allInstructions().find(spelling);
  return found != allInstructions().end() && found->second.isApproximate;
}

// FNV-1a
std::string digestOf(const std::vector<uint64_t>& results) {
  uint64_t hash = 0xcbf29ce484222325;
  for (const uint64_t bits : results) {
    for (unsigned shift = 0; shift < 64; shift += 8) hash = (hash ^ (bits >> shift & 0xFFU)) * 0x100000001b3;
  }
  return hexText(hash, 16);
}

}  // namespace pitchlab
