#include "core/analysis/compare/cell_values.hpp"

#include <algorithm>

#include "core/base/free_memory.hpp"
#include "core/base/text.hpp"
#include "core/engine/memory/drawing_layout.hpp"
#include "core/formats/table/table.hpp"
#include "core/language/expression_tree.hpp"
#include "core/scene/host_reference.hpp"
#include "core/scene/variables.hpp"

namespace pitchlab {
namespace {

Contents contentsFrom(const std::vector<uint8_t>& bytes) {
  Contents contents{Bytes(std::ssize(bytes))};
  std::ranges::copy(bytes, contents.bytes().begin());
  contents.setWritten(Bytes(0), contents.size(), true);
  return contents;
}

// In the order in which valuesOfExpression has their values.
constexpr std::array<std::string_view, 5> kPlaceNames{"x", "y", "z", "i", "c"};

int64_t constantNamed(std::string_view name, const CellValues& like, Variables& defines) {
  if (defines.isDefine(name)) return defines.evaluate(name);
  if (name == "width") return like.columns();
  if (name == "height") return like.layout.height;
  throw InputError(tr("comparing.unknown_name", excerpt(name)));
}

}  // namespace

// The last row may be cut short.
int64_t CellValues::cells() const {
  if (layout.pitch == layout.rowBytes) return contents.size() / type.size();
  if (layout.rowBytes < type.size()) return 0;
  return contents.size() / layout.pitch * columns() + std::min(contents.size() % layout.pitch / type.size(), columns());
}

std::string CellValues::shapeText() const {
  std::string shape = std::to_string(cells());
  if (layout.rowCount() > 1 && columns() * layout.rowCount() == cells()) {
    shape = std::to_string(columns()) + " × " + std::to_string(layout.height);
    if (layout.depth > 1) shape += " × " + std::to_string(layout.depth);
  }
  return shape + " " + type.name();
}

std::string CellValues::textOf(int64_t n, int count) const {
  std::vector<std::string> parts;
  for (int channel = 0; channel < count; ++channel) {
    const Bytes at = offsetOfNumber(n + channel);
    parts.push_back(contents.isWritten(at, sizeOf(type.scalar)) ? exactScalarText(type.scalar, contents.at(at)) : "??");
  }
  return count == 1 ? parts.front() : "(" + joined(parts, ", ") + ")";
}

CellValues valuesOfBuffer(const Plan& plan, const LaunchReports& launches, BufferId id, Contents contents) {
  return {plan.buffers[id].type, std::move(contents), drawingLayout(plan, id, launches), hasStatedRows(plan, id)};
}

CellValues valuesOfTable(const Table& table) {
  const Bytes row = table.type.size() * table.width;
  return {table.type,
          contentsFrom(table.bytes),
          {row, row, table.height, table.depth},
          table.width > 1 && table.height > 1};
}

CellValues valuesOfReference(const HostReference& reference) {
  const Bytes size(std::ssize(*reference.bytes));
  CellValues values{{reference.scalar}, contentsFrom(*reference.bytes), {size, size}};
  for (int64_t n = 0, count = values.numbers(); n < count; ++n) {
    if (!isNumberWritten(reference, n)) values.contents.setWritten(values.offsetOf(n), values.type.size(), false);
  }
  return values;
}

CellValues valuesOfExpression(const std::string& text, const CellValues& like, const Scene& scene) {
  ExpressionTree tree = parseExpression(text);
  Variables defines(scene.defines);
  // Each node that names a part of the place, and which part.
  std::vector<std::pair<CNumber*, size_t>> inputs;
  for (ExpressionTree::Node& node : tree.nodes) {
    if (node.op != ExpressionTree::Operator::Name) continue;
    const auto part = static_cast<size_t>(std::ranges::find(kPlaceNames, node.text) - kPlaceNames.begin());
    if (part < kPlaceNames.size()) inputs.emplace_back(&node.value, part);
    if (part == kPlaceNames.size()) node.value = CNumber::of(constantNamed(node.text, like, defines));
  }
  if (!tree.error.empty()) throw InputError(tree.error);

  const int64_t columns = like.columns();
  const Bytes row = like.type.size() * columns;
  requireMemory(like.type.size() * like.cells());
  CellValues values{
      like.type, Contents(like.type.size() * like.cells()), {row, row, like.layout.height, like.layout.depth}};
  values.contents.setWritten(Bytes(0), values.contents.size(), true);
  for (int64_t n = 0, count = values.numbers(); n < count; ++n) {
    const int64_t cell = n / like.type.channels;
    const int64_t line = cell / columns;
    const std::array place{cell % columns, line % like.layout.height, line / like.layout.height, cell,
                           n % like.type.channels};
    for (const auto& [input, part] : inputs) input->whole = place.at(part);
    CNumber value = tree.evaluate();
    if (value.fault == nullptr && !isFloating(like.type.scalar)) value = castTo(Scalar::LongLong, value);
    if (value.fault != nullptr) throw InputError(tr("comparing.fails_at", tr(value.fault), place[0], place[1]));
    storeScalar(like.type.scalar, value.isInteger() ? static_cast<ExactNumber>(value.whole) : value.real,
                values.contents.at(values.offsetOfNumber(n)));
  }
  return values;
}

}  // namespace pitchlab
