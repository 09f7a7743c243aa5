#pragma once

#include <set>
#include <string>
#include <string_view>

// Separate compilation: what nvlink does for machine code is done here for PTX, as text without comments.
namespace pitchlab {

// The functions and variables that one file's PTX shares with others: those that are .visible, .weak or .extern.
// Dynamic shared memory is .extern too, but each file has its own.
std::set<std::string> sharedNamesIn(std::string_view ptx);

// Makes one module of several files' PTX, in which each shared name has one definition that is declared before its
// uses. Throws InputError for a name with two definitions, and for one with none that a kernel needs.
std::string linkDeviceCode(std::string_view ptx);

}  // namespace pitchlab
