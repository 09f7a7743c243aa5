#include "core/base/text.hpp"
#include "core/engine/ptx/emitter.hpp"

// Decodes texture fetches.
namespace pitchlab::ptx {
namespace {

using Words = std::vector<std::string_view>;

// tex.2d.v4.f32.f32 {%f1, %f2, %f3, %f4}, [%rd1, {%f5, %f6}]
void decodeFetch(const Statement& statement, const Words& words, Emitter& emitter) {
  require(words.size() == 5 && words[2] == "v4" && statement.operands.size() == 2);
  const Type result = parseType(words[3]).value_or(kPredicate);
  const bool isIndexed = words[1] == "1d" && words[4] == "s32";
  const size_t axes = words[1].size() == 2 && words[1][1] == 'd' ? static_cast<size_t>(words[1][0] - '0') : 0;
  const std::vector<Operand>& inside = statement.operands[1].items;
  const std::vector<Operand>& results = statement.operands[0].items;
  require(result.bits == 32 && (isIndexed || words[4] == "f32") && axes >= 1 && axes <= 3 && inside.size() == 2 &&
          inside[1].items.size() >= axes && results.size() == 4);
  std::array<RegisterId, 5> in{};
  for (size_t axis = 0; axis < axes; ++axis) in.at(axis) = emitter.read(inside[1].items[axis], {words[4][0], 32});
  in.back() = emitter.read(inside[0], kLong);
  Instruction& instruction = emitter.emit(Action::Texture);
  instruction.in = in;
  instruction.type = result;
  instruction.geometry = isIndexed ? Geometry::Indexed : static_cast<Geometry>(axes);
  for (uint8_t channel = 0; channel < 4; ++channel) {
    instruction.out.at(channel) = emitter.target(results[channel], result);
    // The channels that the kernel goes on to read tell what it takes the texels for.
    if (emitter.isRead(results[channel])) instruction.count = channel + 1;
  }
}

}  // namespace

bool decodeTexture(const Statement& statement, Emitter& emitter) {
  const Words words = splitAt(statement.opcode, ".");
  if (words[0] != "tex") return false;
  decodeFetch(statement, words, emitter);
  return true;
}

}  // namespace pitchlab::ptx
