#include "core/backends/recorder/api/device_count.hpp"

#include <algorithm>
#include <climits>
#include <cstdlib>

#include "core/base/result.hpp"
#include "core/base/text.hpp"
#include "core/engine/plan.hpp"

namespace pitchlab {
namespace {

// Asking whether a device has a peer does not count, since programs that only list the devices do that too.
bool needsPeer(const std::string& function) {
  return std::ranges::any_of(std::array{"EnablePeerAccess", "MemcpyPeer", "Memcpy3DPeer"},
                             [&](const char* part) { return function.find(part) != std::string::npos; });
}

bool choosesSecondDevice(const ProgramText& text) {
  return std::ranges::any_of(argumentOfEach(text.callsBefore("cudaSetDevice", INT_MAX), 0),
                             [](Tokens device) { return device.size() == 1 && device[0] == "1"; });
}

// As in `if (count < 2)`.
bool asksForTwoDevices(const ProgramText& text) {
  for (const char* function : {"cudaGetDeviceCount", "cuDeviceGetCount"}) {
    for (const Tokens receiver : argumentOfEach(text.callsBefore(function, INT_MAX), 0)) {
      const auto isCompared = [&](std::string_view sign, std::string_view number) {
        return !receiver.empty() && text.has({receiver.back().text, sign, number});
      };
      if (isCompared("<", "2") || isCompared(">=", "2") || isCompared("<=", "1")) return true;
    }
  }
  return false;
}

}  // namespace

int deviceCountFor(const ProgramText& text, const std::vector<std::string>& functions) {
  if (const char* chosen = std::getenv("PITCHLAB_DEVICES"); chosen != nullptr && *chosen != '\0') {
    const std::string_view count = chosen;
    if (count != "1" && count != "2") throw InputError(tr("record.bad_device_count", excerpt(count)));
    return count == "1" ? 1 : kModelDevices;
  }
  const bool wantsTwo =
      std::ranges::any_of(functions, needsPeer) || choosesSecondDevice(text) || asksForTwoDevices(text);
  return wantsTwo ? kModelDevices : 1;
}

}  // namespace pitchlab
