#pragma once

#include "core/analysis/compare/cell_comparison.hpp"

// A comparison in words.
namespace pitchlab {

// The array's, the buffer's or the file's name, or the expression.
std::string sourceText(const Expectation& expectation);
// "12 of 64 cells of out differ from expected.", that all agree, or why they cannot be compared.
std::string headlineOf(const CellComparison& comparison);
// The tolerance, the largest error, and the cells that are unwritten or were skipped.
std::string detailsOf(const CellComparison& comparison);
// Of the finding at that step.
std::string messageOf(const CellComparison& comparison, const WrongStep& culprit, const Plan& plan,
                      const LaunchReports& launches);
// "c[2][5]", or for flat memory "c[101] (row 2, column 5)".
std::string wrongCellName(const Plan& plan, const LaunchReports& launches, ByteAddress cell);

}  // namespace pitchlab
