#include <algorithm>

#include "core/base/text.hpp"
#include "core/engine/ptx/emitter.hpp"
#include "core/engine/texture/mipmap.hpp"

// Decodes texture fetches and surface accesses. An Action::Texture has its handle last, and before that:
//
//   Sample, Gather              x, y, z, and a pair of the level of detail and the layer
//   ChooseLevel                 for each axis, a pair of the two gradients
//   SurfaceRead, SurfaceWrite   x, y, and z or the layer
//
// A pair is one wide register, with the first value in its low half.
namespace pitchlab::ptx {
namespace {

using Words = std::vector<std::string_view>;
constexpr Type kCoordinate{'f', 32};

// The operand "[%rd1, {%r1, %f1, %f2}]", in which a layer comes first.
struct TexelOperand {
  TextureMode mode;
  RegisterId handle = kZero;
  RegisterId layer = kZero;
  std::array<RegisterId, 3> coordinates{};
  size_t axes = 0;

  // `shape` is "2d", "a2d", "cube" or the like.
  TexelOperand(std::string_view shape, const Operand& brackets, Type type, Emitter& emitter) {
    mode.isLayered = shape.starts_with('a');
    shape.remove_prefix(mode.isLayered ? 1 : 0);
    require(shape == "1d" || shape == "2d" || shape == "cube" || (shape == "3d" && !mode.isLayered));
    axes = shape == "cube" ? 3 : static_cast<size_t>(shape[0] - '0');
    mode.geometry = shape == "cube" ? Geometry::Cube : static_cast<Geometry>(axes);
    require(brackets.items.size() == 2);
    const std::vector<Operand> items = itemsOf(brackets.items[1]);
    const size_t first = mode.isLayered ? 1 : 0;
    require(items.size() >= first + axes);
    handle = emitter.read(brackets.items[0], kLong);
    if (mode.isLayered) layer = emitter.read(items[0], kWord);
    for (size_t axis = 0; axis < axes; ++axis) coordinates.at(axis) = emitter.read(items[first + axis], type);
  }

  Instruction& emit(Emitter& emitter, RegisterId fourth = kZero) const {
    Instruction& instruction = emitter.emit(Action::Texture);
    instruction.in = {coordinates[0], coordinates[1], coordinates[2], fourth, handle};
    instruction.texture = mode;
    return instruction;
  }
};

RegisterId pairOf(RegisterId low, RegisterId high, Emitter& emitter) {
  const RegisterId first = emitter.compute("cvt.u64.u32", {low});
  if (high == kZero) return first;
  const RegisterId second = emitter.compute("cvt.u64.u32", {high});
  return emitter.compute("or.b64", {first, emitter.compute("shl.b64", {second, emitter.literal(32, kWord)})});
}

// The gradients follow the coordinates. A cubemap's are worked out by code of the driver's own.
RegisterId decodeGradients(const Statement& statement, TexelOperand place, Emitter& emitter) {
  const std::vector<Operand> alongX = itemsOf(statement.operands[2]);
  const std::vector<Operand> alongY = itemsOf(statement.operands[3]);
  require(place.mode.geometry != Geometry::Cube && std::min(alongX.size(), alongY.size()) >= place.axes);
  for (size_t axis = 0; axis < place.axes; ++axis) {
    const RegisterId first = emitter.read(alongX[axis], kCoordinate);
    place.coordinates.at(axis) = pairOf(first, emitter.read(alongY[axis], kCoordinate), emitter);
  }
  place.mode.operation = TextureOperation::ChooseLevel;
  const RegisterId level = emitter.compute("mov.b32", {kZero});
  place.emit(emitter).out[0] = level;
  return level;
}

// tex.2d.v4.f32.f32 {%f1, %f2, %f3, %f4}, [%rd1, {%f5, %f6}]
// A second word "level" or "grad" brings further operands, and in tld4 it names the channel to gather.
void decodeFetch(const Statement& statement, Words words, Emitter& emitter) {
  const std::string_view variant = words.size() == 6 ? words[1] : "";
  if (!variant.empty()) words.erase(words.begin() + 1);
  const bool isGather = words[0] == "tld4";
  const size_t channel = variant.size() == 1 ? std::string_view("rgba").find(variant) : std::string_view::npos;
  require(isGather ? channel < 4 : variant.empty() || variant == "base" || variant == "level" || variant == "grad");
  const size_t operands = 2 + (variant == "level" ? 1 : 0) + (variant == "grad" ? 2 : 0);
  require(words.size() == 5 && words[2] == "v4" && statement.operands.size() == operands);
  const Type result = parseType(words[3]).value_or(kPredicate);
  const bool isIndexed = words[1] == "1d" && words[4] == "s32";
  const std::vector<Operand>& results = statement.operands[0].items;
  require(result.bits == 32 && (isIndexed || words[4] == "f32") && results.size() == 4 &&
          (!isGather || words[1] == "2d"));

  TexelOperand place(words[1], statement.operands[1], {words[4][0], 32}, emitter);
  if (isIndexed) place.mode.geometry = Geometry::Indexed;
  constexpr auto kNone = std::bit_cast<uint32_t>(kNoLevelOfDetail);
  RegisterId level = emitter.literal(kNone, kWord);
  if (variant == "level") level = emitter.read(statement.operands[2], kCoordinate);
  if (variant == "grad") level = decodeGradients(statement, place, emitter);
  if (isGather) {
    place.mode.operation = TextureOperation::Gather;
    place.mode.channel = static_cast<uint8_t>(channel);
  }
  const bool isPlain = operands == 2 && !place.mode.isLayered;
  Instruction& instruction =
      place.emit(emitter, isPlain ? emitter.literal(kNone, kLong) : pairOf(level, place.layer, emitter));
  instruction.type = result;
  for (uint8_t i = 0; i < 4; ++i) {
    instruction.out.at(i) = emitter.target(results[i], result);
    // The channels that the kernel goes on to read tell what it takes the texels for.
    if (emitter.isRead(results[i])) instruction.count = (isGather ? place.mode.channel : i) + 1;
  }
}

// suld.b.2d.v4.b8.trap {%rs1, %rs2, %rs3, %rs4}, [%rd1, {%r1, %r2}], and sust with the operands the other way round.
// One step finds the address, and an ordinary load or store follows, so that every check of memory applies to it.
void decodeSurfaceAccess(const Statement& statement, const Words& words, Emitter& emitter) {
  require((words.size() == 5 || words.size() == 6) && words[1] == "b" && statement.operands.size() == 2 &&
          !statement.guard);
  const bool isLoad = words[0] == "suld";
  const std::vector<Operand> values = itemsOf(statement.operands[isLoad ? 0 : 1]);
  const Type type = parseType(words[words.size() - 2]).value_or(kPredicate);
  constexpr std::array<std::string_view, 3> kBoundaries{"zero", "clamp", "trap"};
  const auto boundary = std::ranges::find(kBoundaries, words.back());
  const int count = words.size() == 6 && (words[3] == "v2" || words[3] == "v4") ? words[3][1] - '0' : 1;
  require(type.kind == 'b' && std::ssize(values) == count && type.bytes() * count <= 16 &&
          boundary != kBoundaries.end());

  TexelOperand place(words[2], statement.operands[isLoad ? 1 : 0], kWord, emitter);
  require(place.mode.geometry != Geometry::Cube);
  if (place.mode.isLayered) place.coordinates[2] = place.layer;
  place.mode.operation = isLoad ? TextureOperation::SurfaceRead : TextureOperation::SurfaceWrite;
  place.mode.boundary = static_cast<Boundary>(boundary - kBoundaries.begin());
  const RegisterId nowhere = emitter.literal(0, kLong);
  const RegisterId address = emitter.compute("mov.b64", {nowhere});
  Instruction& lookup = place.emit(emitter);
  lookup.out[0] = address;
  lookup.hasWideResult = true;
  lookup.type = type;
  lookup.count = static_cast<uint8_t>(count);

  // An access that does not take place has the address 0. A load then gives zeros.
  const bool mayBeDropped = place.mode.boundary != Boundary::Trap;
  const RegisterId takesPlace = mayBeDropped ? emitter.compute("setp.ne.b64", {address, nowhere}) : kZero;
  std::array<RegisterId, 4> registers{};
  for (size_t i = 0; i < values.size(); ++i) {
    registers.at(i) = isLoad ? emitter.target(values[i], type) : emitter.read(values[i], type);
    if (!isLoad || !mayBeDropped) continue;
    emitter.compute(type.isWide() ? "mov.b64" : "mov.b32", {emitter.literal(0, type)});
    emitter.routine().instructions.back().out[0] = registers.at(i);
  }
  Instruction& access = emitter.emit(isLoad ? Action::Load : Action::Store);
  std::copy_n(registers.begin(), count, isLoad ? access.out.data() : access.in.data());
  access.in.back() = address;
  access.guard = takesPlace;
  access.space = StateSpace::Global;
  access.isOnSurface = true;
  access.type = type;
  access.hasWideResult = type.isWide();
  access.count = static_cast<uint8_t>(count);
}

}  // namespace

bool decodeTexture(const Statement& statement, Emitter& emitter) {
  const Words words = splitAt(statement.opcode, ".");
  if (words[0] == "tex" || words[0] == "tld4") {
    decodeFetch(statement, words, emitter);
  } else if (words[0] == "suld" || words[0] == "sust") {
    decodeSurfaceAccess(statement, words, emitter);
  } else {
    return false;
  }
  return true;
}

}  // namespace pitchlab::ptx
