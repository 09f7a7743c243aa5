#pragma once

#include "core/analysis/account/account.hpp"

namespace pitchlab {

// What a launch that has run did, in a few sentences.
std::vector<Remark> summaryOfLaunch(const Plan& plan, const Launch& launch, const LaunchReport* report);

// As a kernel would index it: "out[69]" where the rows are only those of the drawing.
std::string kernelCellName(const Plan& plan, BufferId id, const Layout& drawn, Bytes offset);
std::string kernelCellName(const Trace& trace, BufferId id, Bytes offset);

// "approximate", "may vary from run to run", both or nothing.
std::string uncertaintyText(Uncertainty uncertainty);

}  // namespace pitchlab
