#include "core/engine/ptx/operations.hpp"

#include <algorithm>

#include "core/engine/ptx/narrow_operations.hpp"

namespace pitchlab::ptx {
namespace {

template <class T, class Function>
uint64_t update(uint64_t old, uint64_t b, uint64_t c) {
  const auto value = [](uint64_t bits) { return fromBits<T>(static_cast<Stored<T>>(bits)); };
  return toBits<T>(Function()(value(old), value(b), value(c)));
}

template <class T, class Function>
void addAtomic(Atomics& table, const std::string& name, uint8_t family, Function /*stateless*/) {
  table[name] = {update<T, Function>, update<T, Function>, typeOf<T>(), family};
}

// The numbers are the families of AtomicOperation.
template <class T>
void addAtomics(Atomics& table) {
  using Signed = std::make_signed_t<T>;
  const std::string bits = std::to_string(8 * sizeof(T));
  addAtomic<T>(table, "add.u" + bits, 1, [](T old, T b, T) { return old + b; });
  addAtomic<T>(table, "and.b" + bits, 2, [](T old, T b, T) { return old & b; });
  addAtomic<T>(table, "or.b" + bits, 3, [](T old, T b, T) { return old | b; });
  addAtomic<T>(table, "xor.b" + bits, 4, [](T old, T b, T) { return old ^ b; });
  addAtomic<T>(table, "min.u" + bits, 5, [](T old, T b, T) { return std::min(old, b); });
  addAtomic<T>(table, "max.u" + bits, 6, [](T old, T b, T) { return std::max(old, b); });
  addAtomic<Signed>(table, "min.s" + bits, 7, [](Signed old, Signed b, Signed) { return std::min(old, b); });
  addAtomic<Signed>(table, "max.s" + bits, 8, [](Signed old, Signed b, Signed) { return std::max(old, b); });
  addAtomic<T>(table, "exch.b" + bits, AtomicOperation::kOrderMatters, [](T, T b, T) { return b; });
  addAtomic<T>(table, "cas.b" + bits, AtomicOperation::kOrderMatters,
               [](T old, T b, T c) { return old == b ? c : old; });
}

// A NaN passes through unchanged, and that of `b` wins.
double atomicSum(double old, double b) {
  if (std::isnan(b)) return b;
  return std::isnan(old) ? old : old + b;
}

}  // namespace

void addWithModifiers(Operations& table, const std::string& start, const std::string& end, const Operation& operation,
                      Modifiers modifiers) {
  const bool mayFlush = modifiers == Modifiers::Flush || modifiers == Modifiers::FlushAndSaturate;
  const bool maySaturate = modifiers == Modifiers::Saturate || modifiers == Modifiers::FlushAndSaturate;
  for (const bool flushes : {false, true}) {
    for (const bool saturates : {false, true}) {
      if ((flushes && !mayFlush) || (saturates && !maySaturate)) continue;
      std::string name = start;
      Operation& added = table[name.append(flushes ? ".ftz" : "").append(saturates ? ".sat" : "").append(end)];
      added = operation;
      added.flushesDenormals = flushes;
      added.saturates = saturates;
    }
  }
}

const Operations& operations() {
  static const Operations all = [] {
    Operations table;
    addIntegerOperations(table);
    addBitOperations(table);
    addFloatOperations(table);
    addConversions(table);
    addHalfOperations(table);
    addHalfConversions(table);
    addPackedOperations(table);
    return table;
  }();
  return all;
}

const Atomics& atomicOperations() {
  static const Atomics all = [] {
    using U = uint32_t;
    Atomics table;
    addAtomics<uint32_t>(table);
    addAtomics<uint64_t>(table);
    table["add.s32"] = table["add.u32"];
    addHalfAtomics(table);
    addAtomic<uint16_t>(table, "cas.b16", AtomicOperation::kOrderMatters,
                        [](uint16_t old, uint16_t b, uint16_t c) { return old == b ? c : old; });
    addAtomic<U>(table, "inc.u32", 9, [](U old, U b, U) { return old >= b ? 0 : old + 1; });
    addAtomic<U>(table, "dec.u32", 10, [](U old, U b, U) { return old == 0 || old > b ? b : old - 1; });
    // Float sums round, so their order matters.
    addAtomic<double>(table, "add.f64", AtomicOperation::kOrderMatters,
                      [](double old, double b, double) { return atomicSum(old, b); });
    addAtomic<float>(table, "add.f32", AtomicOperation::kOrderMatters,
                     [](float old, float b, float) { return canonical(flushed(flushed(old) + flushed(b))); });
    const auto sharedSum = [](float old, float b, float) { return canonical(old + b); };
    table["add.f32"].updateShared = update<float, decltype(sharedSum)>;
    const auto quietSum = [](double old, double b, double) {
      const double sum = atomicSum(b, old);
      return std::isnan(sum) ? quiet(sum) : sum;
    };
    table["add.f64"].updateShared = update<double, decltype(quietSum)>;
    return table;
  }();
  return all;
}

}  // namespace pitchlab::ptx
