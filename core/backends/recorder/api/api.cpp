// The table of all functions.
#include "core/backends/recorder/api/api.hpp"

#include <algorithm>

#include "core/base/text.hpp"
#include "core/language/old_code/old_code.hpp"

namespace pitchlab {

const ApiFunction* functionNamed(const std::string& name) {
  static const auto all = [] {
    std::map<std::string, ApiFunction, std::less<>> byName;
    for (const auto list : {allocationFunctions, copyFunctions, textureFunctions, kernelFunctions, deviceFunctions,
                            streamFunctions, launchFunctions, attributeFunctions, tuningFunctions, moduleFunctions,
                            captureFunctions, graphFunctions, graphNodeFunctions, graphExecFunctions, poolFunctions,
                            mappingFunctions, peerFunctions, referenceFunctions, cublasFunctions}) {
      for (const ApiFunction& function : list()) {
        for (const std::string_view each : splitAt(function.names, " ")) {
          byName.emplace(each, function);
          // The driver has the same calls for these.
          if (each.starts_with("cudaGraph") || each.starts_with("cudaMemPool"))
            byName.emplace("cu" + std::string(each.substr(4)), function);
        }
      }
    }
    for (const auto& [old, modern] : kRenamedCalls) {
      if (byName.contains(modern)) byName.emplace(old, byName.find(modern)->second);
    }
    return byName;
  }();
  const auto found = all.find(name);
  return found == all.end() ? nullptr : &found->second;
}

uint64_t callAs(ApiCall& call, const std::string& function, const std::vector<uint64_t>& arguments) {
  protocol::Report report = call.report;
  report.registers = {};
  report.stack = {};
  std::ranges::copy(arguments, report.registers.begin());
  ApiCall other{call.session, call.state, report, call.stack, function, call.callBack, call.evaluate};
  other.describedWork = call.describedWork;
  const uint64_t status = functionNamed(function)->run(other);
  call.isStep = call.isStep || other.isStep;
  call.concern = other.concern;
  return status;
}

}  // namespace pitchlab
