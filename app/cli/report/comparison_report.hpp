#pragma once

#include "core/analysis/compare/cell_comparison.hpp"
#include "core/scene/json_parser.hpp"

// What `run` says of a comparison that could be made, beside its findings.
namespace pitchlab {

Json comparisonJson(const CellComparison& comparison, const Plan& plan, const LaunchReports& launches);
std::string comparisonLine(const CellComparison& comparison);

}  // namespace pitchlab
