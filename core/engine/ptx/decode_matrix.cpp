#include <algorithm>

#include "core/base/text.hpp"
#include "core/engine/ptx/access_steps.hpp"
#include "core/engine/ptx/fragments.hpp"

// Decodes the instructions of the tensor cores. A fragment is moved by each lane's ordinary loads and stores, and a
// product becomes a collective for each 8 × 8 piece of its result.
namespace pitchlab::ptx {
namespace {

using Registers = std::vector<RegisterId>;

constexpr Type kHalf{'h', 16};
constexpr Type kFloatElement{'f', 32};

// What the modifiers of "wmma.load.a.sync.aligned.row.m16n16k16.global.f16" say.
struct MatrixModifiers {
  MatrixShape shape;
  // tf32 is given as f32.
  std::vector<Type> types;
  StateSpace space = StateSpace::Generic;
  bool isRowMajor = true;
  bool saturates = false;
  Rounding rounding = Rounding::Nearest;

  explicit MatrixModifiers(std::span<const std::string_view> words) {
    static const std::map<std::string_view, MatrixShape> kShapes{
        {"m16n16k16", {16, 16, 16}}, {"m32n8k16", {32, 8, 16}}, {"m8n32k16", {8, 32, 16}}, {"m16n16k8", {16, 16, 8}},
        {"m8n8k4", {8, 8, 4}},       {"m16n8k8", {16, 8, 8}},   {"m16n8k16", {16, 8, 16}}, {"m16n8k32", {16, 8, 32}}};
    static const std::map<std::string_view, Rounding> kRoundings{
        {"rn", Rounding::Nearest}, {"rz", Rounding::TowardZero}, {"rm", Rounding::Down}, {"rp", Rounding::Up}};
    for (const std::string_view word : words) {
      if (kShapes.contains(word)) {
        shape = kShapes.at(word);
      } else if (const auto type = parseType(word == "tf32" ? "f32" : word)) {
        types.push_back(*type);
      } else if (const auto named = parseStateSpace(word == "shared::cta" ? "shared" : word)) {
        space = *named;
      } else if (kRoundings.contains(word)) {
        rounding = kRoundings.at(word);
      } else if (word == "row" || word == "col") {
        isRowMajor = word == "row";
      } else {
        saturates = saturates || word == "satfinite";
        require(word == "satfinite" || word == "sync" || word == "aligned");
      }
    }
    require(shape.m > 0 && !types.empty() && std::ranges::count(types, kPredicate) == 0);
  }
};

Type registerTypeOf(const Fragment& fragment) { return fragment.element.isWide() ? kLong : kWord; }

// A fragment of halves has eight registers even if fewer would do, and repeats itself in the rest.
Registers readFragment(const Operand& operand, const Fragment& fragment, Emitter& emitter) {
  const std::vector<Operand> items = itemsOf(operand);
  require(fragment.registers() > 0 && items.size() >= fragment.registers());
  Registers registers;
  for (size_t i = 0; i < fragment.registers(); ++i)
    registers.push_back(emitter.read(items[i], registerTypeOf(fragment)));
  return registers;
}

void writeRegisters(const Operand& operand, Type type, const Registers& values, Emitter& emitter) {
  const std::vector<Operand> items = itemsOf(operand);
  require(!values.empty() && items.size() % values.size() == 0);
  for (size_t i = 0; i < items.size(); ++i)
    emitter.assign(items[i], type, emitter.compute(type.isWide() ? "mov.b64" : "mov.b32", {values[i % values.size()]}));
}

// The first goes to the lowest bits.
RegisterId emitPacking(const Registers& parts, Emitter& emitter) {
  const size_t bits = 32 / parts.size();
  RegisterId word = parts.front();
  for (size_t i = 1; i < parts.size(); ++i)
    word = emitter.compute("bfi.b32", {parts[i], word, emitter.literal(i * bits, kWord), emitter.literal(bits, kWord)});
  return word;
}

// The run of an accumulator's piece.
Registers runOf(const Registers& registers, size_t first, const Fragment& fragment, Emitter& emitter) {
  if (fragment.element != kHalf) return {registers[first], registers[first + 1]};
  return {registers[first], emitter.compute("shr.u32", {registers[first], emitter.literal(16, kWord)})};
}

void setRun(Registers& registers, size_t first, const Fragment& fragment, const Registers& run, Emitter& emitter) {
  if (fragment.element.bits < 32) {
    registers[first] = emitPacking(run, emitter);
  } else {
    std::ranges::copy(run, &registers[first]);
  }
}

Instruction& emitForWarp(Collective collective, Emitter& emitter) {
  const RegisterId mask = emitter.literal(kAllLanes, kWord);
  Instruction& instruction = emitter.emit(Action::Collective);
  instruction.collective = collective;
  instruction.in.back() = mask;
  return instruction;
}

// Where each lane finds its elements of a matrix in memory.
class FragmentPlaces {
 public:
  // `stride` is null if the matrix is dense.
  FragmentPlaces(const Fragment& fragment, const MatrixModifiers& modifiers, const Operand& brackets,
                 const Operand* stride, Emitter& emitter)
      : fragment_(fragment),
        emitter_(emitter),
        hasWholeRuns_(fragment.hasRowsAsLines == modifiers.isRowMajor),
        size_(static_cast<uint64_t>(fragment.element.bytes())) {
    const uint64_t dense = hasWholeRuns_ ? fragment.lineLength() : 8 * fragment.across;
    const RegisterId elements = stride != nullptr ? emitter.read(*stride, kWord) : emitter.literal(dense, kWord);
    stride_ = emitter.compute("mul.wide.u32", {elements, emitter.literal(size_, kWord)});
    const Place matrix = readPlace(brackets, modifiers.space, emitter);
    const RegisterId start = emitter.compute("add.u64", {matrix.address, emitter.literal(matrix.offset, kLong)});

    // CUDA asks for 32 and for 16 bytes, but tiles of bytes lie closer than that in its own examples.
    Instruction& check = emitForWarp(Collective::WholeWarp, emitter);
    check.in[0] = start;
    check.in[1] = stride_;
    check.offset = std::min<uint64_t>(32, dense * size_);
    check.target = static_cast<uint32_t>(std::min<uint64_t>(16, dense * size_));

    const RegisterId lane = emitter.preset({0, kLong, Origin::Lane});
    const RegisterId line = emitter.compute("shr.u64", {lane, emitter.literal(2, kWord)});
    const RegisterId quarter = emitter.compute("and.b64", {lane, emitter.literal(3, kLong)});
    const RegisterId along = emitter.compute("mul.lo.u64", {quarter, emitter.literal(fragment.run, kLong)});
    const RegisterId row = emitter.compute("mad.lo.u64", {hasWholeRuns_ ? line : along, stride_, start});
    own_ = {emitter.compute("mad.lo.u64", {hasWholeRuns_ ? along : line, emitter.literal(size_, kLong), row}),
            matrix.space};
  }

  // Whether the elements of a run are neighbours in memory too.
  bool hasWholeRuns() const { return hasWholeRuns_; }

  Place of(size_t acrossAt, size_t alongAt, size_t inRun) const {
    const uint64_t line = 8 * acrossAt;
    const uint64_t along = 4 * fragment_.run * alongAt + inRun;
    const RegisterId rows = emitter_.literal(hasWholeRuns_ ? line : along, kLong);
    return {emitter_.compute("mad.lo.u64", {rows, stride_, own_.address}), own_.space,
            (hasWholeRuns_ ? along : line) * size_};
  }

 private:
  Fragment fragment_;
  Emitter& emitter_;
  bool hasWholeRuns_;
  uint64_t size_;
  // In bytes.
  RegisterId stride_ = kZero;
  // Of the lane's first element.
  Place own_;
};

// As an access has it. A float stays one, so that it is never taken for a pointer.
Type accessTypeOf(Type element) { return element.kind == 'f' ? element : Type{'u', element.bits}; }

// "wmma.load.a {registers}, [matrix], stride"
void decodeFragmentLoad(const Statement& statement, const Fragment& fragment, const MatrixModifiers& modifiers,
                        Emitter& emitter) {
  const std::vector<Operand>& operands = statement.operands;
  const FragmentPlaces places(fragment, modifiers, operands[1], operands.size() > 2 ? &operands[2] : nullptr, emitter);
  Registers registers(fragment.registers());
  for (size_t piece = 0; piece < fragment.pieces(); ++piece) {
    const size_t across = piece / fragment.along;
    const size_t along = piece % fragment.along;
    const size_t first = fragment.registerOf(across, along);
    if (places.hasWholeRuns() && fragment.element.bits < 32) {
      registers[first] = emitLoad(places.of(across, along, 0), kWord, 1, emitter).front();
      continue;
    }
    const size_t count = places.hasWholeRuns() ? fragment.run : 1;
    Registers run;
    while (run.size() < fragment.run) {
      const Registers loaded =
          emitLoad(places.of(across, along, run.size()), accessTypeOf(fragment.element), count, emitter);
      run.insert(run.end(), loaded.begin(), loaded.end());
    }
    setRun(registers, first, fragment, run, emitter);
  }
  writeRegisters(operands[0], registerTypeOf(fragment), registers, emitter);
}

// "wmma.store.d [matrix], {registers}, stride"
void decodeFragmentStore(const Statement& statement, const Fragment& fragment, const MatrixModifiers& modifiers,
                         Emitter& emitter) {
  const std::vector<Operand>& operands = statement.operands;
  const Registers registers = readFragment(operands[1], fragment, emitter);
  const FragmentPlaces places(fragment, modifiers, operands[0], operands.size() > 2 ? &operands[2] : nullptr, emitter);
  const size_t count = places.hasWholeRuns() ? fragment.run : 1;
  for (size_t piece = 0; piece < fragment.pieces(); ++piece) {
    const size_t across = piece / fragment.along;
    const size_t along = piece % fragment.along;
    const Registers run = runOf(registers, fragment.registerOf(across, along), fragment, emitter);
    for (size_t at = 0; at < run.size(); at += count)
      emitStore(places.of(across, along, at), accessTypeOf(fragment.element), std::span(run).subspan(at, count),
                emitter);
  }
}

void decodeFragmentMove(const Statement& statement, std::span<const std::string_view> words, Emitter& emitter) {
  const MatrixModifiers modifiers(words.subspan(3));
  require(modifiers.types.size() == 1 && statement.operands.size() >= 2);
  const Type element = modifiers.types.front();
  Fragment fragment = modifiers.shape.accumulator(element);
  if (words[2] == "a") fragment = modifiers.shape.left(element);
  if (words[2] == "b") fragment = modifiers.shape.right(element);
  const bool isSum = words[2] != "a" && words[2] != "b";
  require(fragment.registers() > 0 && (!isSum || element == kHalf || element.bits >= 32));
  if (words[1] == "load") {
    decodeFragmentLoad(statement, fragment, modifiers, emitter);
  } else {
    require(isSum);
    decodeFragmentStore(statement, fragment, modifiers, emitter);
  }
  // The lanes move each other's elements, and leave the instruction together.
  emitForWarp(Collective::Sync, emitter);
}

// For each line of pieces, the wide registers that the steps of a product take: each has `pieces` of them.
std::vector<Registers> emitFactor(const Operand& operand, const Fragment& fragment, size_t pieces, Emitter& emitter) {
  const Registers registers = readFragment(operand, fragment, emitter);
  std::vector<Registers> lines(fragment.across);
  for (size_t across = 0; across < fragment.across; ++across) {
    for (size_t along = 0; along < fragment.along; along += pieces) {
      RegisterId wide = registers[fragment.registerOf(across, along)];
      if (!fragment.element.isWide()) wide = emitter.compute("cvt.u64.u32", {wide});
      if (pieces == 2) {
        const RegisterId second = emitter.compute("cvt.u64.u32", {registers[fragment.registerOf(across, along + 1)]});
        wide = emitter.compute("mad.lo.u64", {second, emitter.literal(uint64_t{1} << 32U, kLong), wide});
      }
      lines[across].push_back(wide);
    }
  }
  return lines;
}

// "wmma.mma {d}, {a}, {b}, {c}". Its types are those of d, a, b and c, but wmma does not name a and b if they are
// halves.
void decodeProduct(const Statement& statement, MatrixModifiers modifiers, bool isWmma, Emitter& emitter) {
  std::vector<Type>& types = modifiers.types;
  if (types.size() == 2) types.insert(types.begin() + 1, {kHalf, kHalf});
  require(types.size() == 4 && types[1] == types[2] && statement.operands.size() == 4);
  const MatrixShape& shape = modifiers.shape;
  const Fragment left = shape.left(types[1]);
  const Fragment given = shape.accumulator(types[3]);
  const Fragment result = shape.accumulator(types[0]);
  for (const Type sum : {given.element, result.element})
    require(sum.isWide() == left.element.isWide() && (sum == kHalf || sum.bits >= 32));
  require(left.along == 1 || (left.along == 2 && !left.element.isWide()));
  // wmma takes the eight terms of tf32 in two steps, and rounds after each.
  const size_t pieces = isWmma && left.element == kFloatElement ? 1 : left.along;
  std::vector<Registers> lines = emitFactor(statement.operands[1], left, pieces, emitter);
  std::vector<Registers> others = emitFactor(statement.operands[2], shape.right(types[2]), pieces, emitter);
  if (shape.isTransposed()) std::swap(lines, others);
  const Registers sums = readFragment(statement.operands[3], given, emitter);

  // Only if both accumulators are of halves is the sum one.
  const bool isOfHalves = given.element == kHalf && result.element == kHalf;
  TileSum kind = isOfHalves ? TileSum::OfHalves : TileSum::Plain;
  if (modifiers.saturates) kind = TileSum::Saturated;
  require(!modifiers.saturates || left.element.bits == 8);
  const auto convert = [&](Registers& run, const char* conversion) {
    for (RegisterId& each : run) each = emitter.compute(conversion, {each});
  };
  Registers results(result.registers());
  for (size_t piece = 0; piece < result.pieces(); ++piece) {
    const size_t across = piece / result.along;
    const size_t along = piece % result.along;
    Registers run = runOf(sums, given.registerOf(across, along), given, emitter);
    if (given.element == kHalf && !isOfHalves) convert(run, "cvt.f32.f16");
    for (size_t step = 0; step < lines[across].size(); ++step) {
      Instruction& product = emitForWarp(Collective::TileProduct, emitter);
      product.in = {lines[across][step], others[along][step], run[0], run[1], product.in.back()};
      run = {emitter.newRegister(), emitter.newRegister()};
      std::ranges::copy(run, product.out.begin());
      product.type = left.element;
      product.count = static_cast<uint8_t>(left.run * pieces);
      product.hasWideResult = left.element.isWide();
      product.rounding = modifiers.rounding;
      product.target = static_cast<uint32_t>(kind);
    }
    if (result.element == kHalf && !isOfHalves) convert(run, "cvt.rn.f16.f32");
    setRun(results, result.registerOf(across, along), result, run, emitter);
  }
  writeRegisters(statement.operands[0], registerTypeOf(result), results, emitter);
}

// "ldmatrix.m8n8.x4 {registers}, [row]". Lanes 8i to 8i+7 give the rows of the piece for register i.
void decodeRowLoad(const Statement& statement, std::span<const std::string_view> words, Emitter& emitter) {
  require(std::ranges::count(words, "m8n8") == 1 && words.back() == "b16" && statement.operands.size() == 2);
  const bool transposes = std::ranges::count(words, "trans") > 0;
  const auto number = [&](size_t value) { return emitter.literal(value, kWord); };
  // A generic address has the shared one in its lower half.
  const Place given = readPlace(statement.operands[1], StateSpace::Shared, emitter);
  const RegisterId ownRow =
      emitter.compute("add.u32", {emitter.compute("cvt.u32.u64", {given.address}), number(given.offset)});
  emitForWarp(Collective::WholeWarp, emitter);

  const RegisterId lane = emitter.preset({0, kWord, Origin::Lane});
  const RegisterId line = emitter.compute("shr.u32", {lane, number(2)});
  const RegisterId along = emitter.compute("shl.b32", {emitter.compute("and.b32", {lane, number(3)}), number(1)});
  const auto load = [&](size_t row, Type type) {
    const RegisterId source = emitter.compute("add.u32", {transposes ? along : line, number(row)});
    const RegisterId lastLane = number(31);
    Instruction& shuffle = emitForWarp(Collective::Index, emitter);
    shuffle.in = {ownRow, source, lastLane, kZero, shuffle.in.back()};
    const RegisterId start = shuffle.out[0] = emitter.newRegister();
    const RegisterId address = emitter.compute("mad.lo.u32", {transposes ? line : along, number(2), start});
    return emitLoad({emitter.compute("cvt.u64.u32", {address}), StateSpace::Shared}, type, 1, emitter).front();
  };
  Registers registers;
  for (size_t row = 0; row < 8 * itemsOf(statement.operands[0]).size(); row += 8)
    registers.push_back(transposes ? emitPacking({load(row, {'u', 16}), load(row + 1, {'u', 16})}, emitter)
                                   : load(row, kWord));
  writeRegisters(statement.operands[0], kWord, registers, emitter);
  emitForWarp(Collective::Sync, emitter);
}

}  // namespace

bool decodeMatrix(const Statement& statement, Emitter& emitter) {
  const std::string_view name = std::string_view(statement.opcode).substr(0, statement.opcode.find('.'));
  if (name != "wmma" && name != "mma" && name != "ldmatrix") return false;
  const std::vector<std::string_view> words = splitAt(statement.opcode, ".");
  require(words.size() > 3);
  if (name == "ldmatrix") {
    decodeRowLoad(statement, words, emitter);
  } else if (name == "mma") {
    decodeProduct(statement, MatrixModifiers(std::span(words).subspan(1)), false, emitter);
  } else if (words[1] == "mma") {
    decodeProduct(statement, MatrixModifiers(std::span(words).subspan(2)), true, emitter);
  } else {
    decodeFragmentMove(statement, words, emitter);
  }
  return true;
}

}  // namespace pitchlab::ptx
