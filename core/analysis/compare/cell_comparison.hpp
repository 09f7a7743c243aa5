#pragma once

#include "core/analysis/compare/cell_values.hpp"
#include "core/engine/memory/origin.hpp"
#include "core/engine/run/trace.hpp"

namespace pitchlab {

// Wrong cells that follow each other, both among the compared cells and in some buffer.
struct WrongRun {
  int64_t firstCell = 0;
  Bytes offset;
  int64_t count = 0;
};
// Adds a cell of that size at the end.
void appendCell(std::vector<WrongRun>& runs, int64_t cell, Bytes offset, Bytes size);

// Where wrong values lie from one step to another: in the compared buffer, or in the one that they were computed in.
struct WrongCells {
  BufferId buffer = 0;
  size_t firstStep = 0;
  size_t lastStep = 0;
  // By rising offset.
  std::vector<WrongRun> runs;
};

// A step that is to blame for some of the wrong cells.
struct WrongStep {
  size_t step = 0;
  int64_t count = 0;
  // The first of them, and where it lies at that step.
  int64_t firstCell = 0;
  ByteAddress address;
  // The step should have written that cell, and has not.
  bool isLeftOut = false;
  // In a launch, if that is known.
  std::optional<Witness> writer = {};
};

// What came of comparing a buffer with what was meant.
struct CellComparison {
  Expectation expectation;
  // Why nothing was compared, or empty.
  std::string problem = {};

  BufferId buffer = 0;
  // After which the buffer had these values.
  size_t step = 0;
  Backend backend = Backend::Model;
  CellValues expected = {};
  ElementType type = {};
  Tolerance tolerance = {};

  // In cells. Those that have no expected value are skipped, and an unwritten one is among the wrong.
  int64_t compared = 0;
  int64_t skipped = 0;
  int64_t wrong = 0;
  int64_t unwritten = 0;
  // Among finite values.
  double largestError = 0;

  // Of the first wrong cell. Its value is empty if nothing wrote it.
  std::string firstName = {};
  std::string firstGot = {};
  std::vector<WrongCells> places = {};
  // The one with the first wrong cell comes first.
  std::vector<WrongStep> culprits = {};

  bool isClean() const { return problem.empty() && wrong == 0; }
  std::string expectedText(int64_t cell) const { return expected.textOf(cell * type.channels, type.channels); }
  // Those that hold for a buffer after a step.
  std::vector<const WrongCells*> placesIn(BufferId id, size_t shownStep) const;
  // The wrong cell that the bytes there are, or become.
  std::optional<int64_t> wrongCellAt(ByteAddress address, size_t shownStep) const;
};

// Fills in the tolerance and the counts, and gives the wrong cells. Throws InputError if the shapes do not go together.
std::vector<WrongRun> findWrongCells(CellComparison& comparison, const CellValues& got);
// Fills in the places and the culprits, by following the cells back through copies to where they were computed.
void traceWrongCells(CellComparison& comparison, const CellValues& got, std::vector<WrongRun> runs, const Plan& plan,
                     const LaunchReports& launches);

}  // namespace pitchlab
