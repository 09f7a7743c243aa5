#pragma once

#include "core/analysis/compare/expectation.hpp"
#include "core/engine/kernel/launch_report.hpp"
#include "core/engine/memory/contents.hpp"

namespace pitchlab {

// One side of a comparison: cells that count row by row from 0, without the padding between the rows. Numbers count in
// the same way, with each channel as one.
struct CellValues {
  ElementType type;
  Contents contents;
  // As they are drawn.
  Layout layout;
  // Otherwise the rows are a guess, and any others would do.
  bool hasStatedRows = false;

  int64_t columns() const { return std::max<int64_t>(layout.rowBytes / type.size(), 1); }
  int64_t cells() const;
  int64_t numbers() const { return cells() * type.channels; }
  Bytes offsetOf(int64_t cell) const {
    if (layout.pitch == layout.rowBytes) return type.size() * cell;
    return layout.pitch * (cell / columns()) + type.size() * (cell % columns());
  }
  Bytes offsetOfNumber(int64_t n) const {
    if (type.channels == 1) return offsetOf(n);
    return offsetOf(n / type.channels) + sizeOf(type.scalar) * (n % type.channels);
  }
  // "48 × 48 float"
  std::string shapeText() const;
  // That many numbers from the n-th on, as a tooltip gives a cell.
  std::string textOf(int64_t n, int count) const;
};

CellValues valuesOfBuffer(const Plan& plan, const LaunchReports& launches, BufferId id, Contents contents);
CellValues valuesOfTable(const Table& table);
CellValues valuesOfReference(const HostReference& reference);
// What assigning the expression to each cell of such a buffer would leave there. It can name the cell's place and the
// scene's defines. Throws InputError.
CellValues valuesOfExpression(const std::string& text, const CellValues& like, const Scene& scene);

}  // namespace pitchlab
