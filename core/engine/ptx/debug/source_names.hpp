#pragma once

#include <map>

#include "core/engine/ptx/syntax.hpp"

// What the debug information of a debug build's PTX says of the source. Both throw InputError if it is damaged.
namespace pitchlab::ptx {

// NVRTC says nothing of a shared variable that a function declares. It does describe a reference to it, whose name is
// this and then the variable's.
inline constexpr std::string_view kSharedReference = "pitchlabShared_";

// The types of the module's variables, by their names in the PTX.
std::map<std::string, std::shared_ptr<const SourceType>> sourceTypesIn(std::string_view ptx);

// Gives the variables of `syntax`, which was parsed from that PTX, their types, and its functions their variables.
void addSourceNames(Syntax& syntax, std::string_view ptx);

}  // namespace pitchlab::ptx
