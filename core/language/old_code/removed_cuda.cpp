// The calls, warp functions and device properties that CUDA has removed or changed.
#include <algorithm>

#include "core/base/text.hpp"
#include "core/language/old_code/old_code_scan.hpp"

namespace pitchlab {
namespace {

// A call that has gained a pointer, which may be NULL.
struct LongerCall {
  std::string_view name;
  size_t oldCount;
  size_t place;
};

constexpr auto kLongerCalls = std::to_array<LongerCall>({{"cuCtxCreate", 3, 1},
                                                         {"cudaGraphAddDependencies", 4, 3},
                                                         {"cudaGraphGetEdges", 4, 3},
                                                         {"cudaGraphAddNode", 5, 3}});

// The members that cudaDeviceProp has lost, with the attributes that give them.
constexpr auto kRemovedProperties = std::to_array<std::pair<std::string_view, std::string_view>>({
    {"clockRate", "cudaDevAttrClockRate"},
    {"memoryClockRate", "cudaDevAttrMemoryClockRate"},
    {"deviceOverlap", "cudaDevAttrGpuOverlap"},
    {"kernelExecTimeoutEnabled", "cudaDevAttrKernelExecTimeout"},
    {"computeMode", "cudaDevAttrComputeMode"},
    {"maxTexture1DLinear", "cudaDevAttrMaxTexture1DLinearWidth"},
    {"singleToDoublePrecisionPerfRatio", "cudaDevAttrSingleToDoublePrecisionPerfRatio"},
    {"cooperativeMultiDeviceLaunch", "cudaDevAttrCooperativeLaunch"},
});

void findRenamedCall(OldCodeScan& scan, size_t at) {
  for (const auto& [old, modern] : kRenamedCalls) {
    if (scan.word(at) != old || !scan.isCall(at)) continue;
    scan.found.headers.insert("removed_calls.h");
    scan.note(at, tr("outdated.renamed", old, callText(modern, scan.arguments(at + 1)) + ";"));
  }
}

void findLongerCall(OldCodeScan& scan, size_t at) {
  const auto call = std::ranges::find(kLongerCalls, scan.word(at), &LongerCall::name);
  if (call == kLongerCalls.end() || !scan.isCall(at)) return;
  const std::vector<Tokens> given = argumentsAt(scan.tokens(), at + 1);
  if (given.size() != call->oldCount) return;
  scan.insertBefore(static_cast<size_t>(given[call->place].data() - scan.tokens().data()), "0, ");
  std::vector<std::string> arguments = scan.arguments(at + 1);
  arguments.insert(arguments.begin() + static_cast<ptrdiff_t>(call->place), "NULL");
  scan.note(at, tr("outdated.longer", call->name, callText(call->name, arguments)));
}

// A device's number has become a cudaMemLocation.
void findOldLocation(OldCodeScan& scan, size_t at) {
  const bool isAdvice = scan.word(at) == "cudaMemAdvise";
  if ((!isAdvice && scan.word(at) != "cudaMemPrefetchAsync") || !scan.isCall(at)) return;
  std::vector<std::string> arguments = scan.arguments(at + 1);
  const size_t place = isAdvice ? 3 : 2;
  if (arguments.size() <= place || arguments.size() > 4 || arguments[place].starts_with('{')) return;
  const bool isHost = arguments[place] == "cudaCpuDeviceId";
  const bool knowsLocations =
      std::ranges::any_of(scan.tokens(), [](const Token& token) { return token.text.starts_with("cudaMemLocation"); });
  if (knowsLocations && !isHost && arguments.size() == 4) return;
  arguments[place] = isHost ? "{cudaMemLocationTypeHost}" : "{cudaMemLocationTypeDevice, " + arguments[place] + "}";
  if (!isAdvice) arguments.insert(arguments.begin() + 3, "0");
  scan.found.headers.insert("removed_calls.h");
  scan.note(at, tr("outdated.location", scan.word(at), callText(scan.word(at), arguments)));
}

// The old functions took whichever lanes were there. Older programs bring a shuffle for doubles, which CUDA has today.
void findWarpFunctions(OldCodeScan& scan) {
  for (const std::string_view name : splitAt("__shfl __shfl_up __shfl_down __shfl_xor __ballot __any __all", " ")) {
    std::vector<size_t> places;
    for (size_t at = 0; at < scan.size(); ++at) {
      if (scan.word(at) == name && scan.word(at + 1) == "(") places.push_back(at);
    }
    const auto isOwn = [&](size_t at) { return scan.isDeclaration(at) && scan.word(at - 1) != "double"; };
    if (scan.isMacro(name) || std::ranges::any_of(places, isOwn)) continue;
    const std::string modern = std::string(name) + "_sync";
    for (const size_t at : places) {
      if (scan.isDeclaration(at)) {
        scan.insertBefore(at, "unused");
        continue;
      }
      scan.replace(at, at, modern);
      scan.replace(at + 1, at + 1, "(__activemask(), ");
      std::vector<std::string> arguments = scan.arguments(at + 1);
      arguments.insert(arguments.begin(), "0xffffffff");
      scan.note(at, tr("outdated.warp", name, callText(modern, arguments)));
    }
  }
}

// The names that are declared with cudaDeviceProp, and some others from the same declarations.
std::set<std::string_view> propertyHolders(const OldCodeScan& scan) {
  std::set<std::string_view> names;
  for (size_t at = 0; at < scan.size(); ++at) {
    if (scan.word(at) != "cudaDeviceProp") continue;
    for (; at < scan.size() && !isAmong(scan.word(at), "; ) = {"); ++at) names.insert(scan.word(at));
  }
  return names;
}

// The program then gets a longer struct in place of CUDA's.
void findRemovedProperties(OldCodeScan& scan) {
  const std::set<std::string_view> holders = propertyHolders(scan);
  std::string device = "0";
  for (size_t at = 0; at < scan.size() && !holders.empty(); ++at) {
    if (scan.word(at) == "cudaGetDeviceProperties" && scan.arguments(at + 1).size() == 2)
      device = scan.arguments(at + 1).back();
    if (!isAmong(scan.word(at - 1), ". ->")) continue;
    for (const auto& [member, attribute] : kRemovedProperties) {
      const std::string_view owner = scan.word(at - (scan.word(at - 2) == "]" ? 5 : 2));
      if (scan.word(at) != member || (scan.isOwn(member) && !holders.contains(owner))) continue;
      scan.found.headers.insert("removed_properties.h");
      const std::string name(member);
      const std::string asking = callText("cudaDeviceGetAttribute", {"&" + name, std::string(attribute), device});
      scan.note(at, tr("outdated.property", excerpt(owner), name, asking));
    }
  }
  for (size_t at = 0; at < scan.size() && scan.found.headers.contains("removed_properties.h"); ++at) {
    if (scan.word(at) == "cudaDeviceProp") scan.replace(at, at, "cudaDevicePropOfOld");
  }
}

}  // namespace

void findRemovedCuda(OldCodeScan& scan) {
  for (size_t at = 0; at < scan.size(); ++at) {
    if (!scan.word(at).starts_with("cu")) continue;
    findRenamedCall(scan, at);
    findLongerCall(scan, at);
    findOldLocation(scan, at);
    if (scan.word(at).ends_with("etSharedMemConfig") && scan.isCall(at))
      scan.note(at, tr("outdated.bank_size", excerpt(scan.word(at))));
  }
  findWarpFunctions(scan);
  findRemovedProperties(scan);
}

}  // namespace pitchlab
